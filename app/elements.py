"""Charts as HoloViews overlays. Each kind of chart is rendered once per process."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
import numpy as np
from bokeh import models
from bokeh.core.properties import value
from bokeh.core.serialization import Serializer

from .chart import Chart, Style
from .theme import DASHES, FONT, Look, ramp

hv.Store.set_current_backend("bokeh")
hv.renderer("bokeh").webgl = False  # twice as slow as the canvas where there is no GPU
# The events that each gesture reports.
GESTURES = {"": [], "tap": ["tap"], "turn": ["panstart", "pan"], "edit": ["tap", "panstart", "pan"]}
# Bokeh's own ticks turn linear within two decades.
LOG_TICKS = """
    const [low, high] = [cb_data.start, cb_data.end].map(Math.log10), stride = Math.ceil((high - low) / 6)
    const steps = high - low > 1.9 ? [1] : high - low > 0.7 ? [1, 2, 5] : [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8]
    const ticks = []
    for (let k = Math.floor(low / stride) * stride; k <= high; k += stride)
      for (const step of steps) ticks.push(Number(`${step}e${k}`))
    return ticks.filter((tick) => tick >= cb_data.start && tick <= cb_data.end)
"""
READING = """
    if (Number.isNaN(value)) return "withheld"
    return Number.isInteger(value) && value < 1e6 ? `${value}` : value.toPrecision(3)
"""


@dataclass(frozen=True)
class Layout:
    """All of a chart that cannot change without a new plot."""

    styles: tuple[Style, ...]
    readings: tuple[str, ...]
    log: tuple[bool, ...]  # of x and y; empty for a map
    gesture: str
    look: Look

    @classmethod
    def of(cls, chart: Chart, look: Look) -> Layout:
        read = (name for m in chart.marks if m.style.kind == "readings" for name in list(m.data)[2:])
        log = tuple(axis.log for axis in (chart.x, chart.y) if axis)
        return cls(tuple(m.style for m in chart.marks), tuple(read), log, chart.gesture, look)


@lru_cache(maxsize=256)
def template(layout: Layout) -> str:
    """An empty plot with one renderer for each mark, as Bokeh's JSON."""
    look, (logx, logy) = layout.look, layout.log or (False, False)
    overlay = hv.Overlay([_element(style, look) for style in layout.styles]).opts(
        backend="bokeh",
        responsive=True,
        logx=logx,
        logy=logy,
        xlim=(1, 2),
        ylim=(1, 2),
        show_legend=False,
        show_grid=True,
        default_tools=[],
        title="",
        **({} if layout.log else {"xaxis": None, "yaxis": None}),
    )
    plot = hv.render(overlay, backend="bokeh")
    for renderer, style in zip(plot.renderers, layout.styles, strict=True):
        renderer.level = "overlay" if style.floating else renderer.level
        renderer.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
        if isinstance(renderer.glyph, models.Text):
            renderer.glyph.text_font = value(FONT)
    _add_tools(plot, layout)
    _dress(plot, layout)
    plot.tags = GESTURES[layout.gesture]
    return json.dumps(Serializer(deferred=False).encode(plot))


def _element(style: Style, look: Look) -> hv.Element:
    point, size = [(1.0, 1.0)], style.size * look.font_size / 15
    if style.kind == "image":
        blank = hv.Image(np.ones((2, 2)), bounds=(1, 1, 2, 2))
        return blank.opts(cmap=ramp(style.colour), clipping_colors={"NaN": "transparent"})
    colour = look.colour(style.colour)
    paint = {"color": colour, "alpha": style.alpha}
    match style.kind:
        case "line":
            return hv.Curve(point).opts(
                line_width=size, line_dash=list(DASHES[style.shape]) or "solid", line_join="round", **paint
            )
        case "dots":
            return hv.Scatter(point).opts(
                size=size, marker=style.shape, line_color=look.colour("card"), **paint
            )
        case "band":
            return hv.Area(point).opts(line_color=None, **paint)
        case "text":
            words = hv.Labels([(1.0, 1.0, "")], vdims="text")
            return words.opts(text_color=colour, text_align=style.shape, text_font_size=f"{look.font_size}px")
        case _:
            return hv.Curve(point).opts(line_alpha=0)


def _add_tools(plot: models.Plot, layout: Layout) -> None:
    zoom, wheel = models.BoxZoomTool(match_aspect=not layout.log), models.WheelZoomTool()
    tools: list[Any] = [zoom, models.PanTool(), wheel, models.ResetTool()]
    for renderer, style in zip(plot.renderers, layout.styles, strict=True):
        if style.kind == "readings":
            fields = [f"@{{{name}}}" for name in layout.readings]
            hover = models.HoverTool(
                renderers=[renderer],
                tooltips=[(name, f + "{x}") for name, f in zip(layout.readings, fields, strict=True)],
                formatters=dict.fromkeys(fields, models.CustomJSHover(code=READING)),
                mode="vline",
                line_policy="nearest",
                limit=1,
                visible=False,
            )
            tools.append(hover)
    drag = None if "pan" in GESTURES[layout.gesture] else zoom
    plot.toolbar = models.Toolbar(tools=tools, logo=None, autohide=True, active_drag=drag)
    plot.update(toolbar_location="above", toolbar_inner=True)


def _dress(plot: models.Plot, layout: Layout) -> None:
    look, size = layout.look, f"{layout.look.font_size}px"
    plot.update(
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=None,
        margin=0,
        **{f"min_border_{side}": 6 if layout.log else 0 for side in ("left", "right", "top", "bottom")},
        sizing_mode="stretch_both",
    )
    plot.title.update(align="center", standoff=2, text_font=FONT, text_font_size=size)
    plot.title.update(text_font_style="normal", text_color=look.colour("muted"))
    plot.center = plot.center if layout.log else []
    plot.grid.grid_line_color = look.colour("rule")
    for axis in plot.axis:
        axis.update(axis_line_color=look.colour("faint"), major_tick_line_color=look.colour("faint"))
        axis.update(minor_tick_line_color=None, major_tick_in=0, major_tick_out=4, axis_label_standoff=2)
        axis.ticker.desired_num_ticks = 3 if look.large else 5
        for part in ("major_label", "axis_label"):
            text = {"font": FONT, "font_size": size, "font_style": "normal", "color": look.colour("muted")}
            axis.update(**{f"{part}_text_{name}": setting for name, setting in text.items()})
    for axis, grid, log in zip(plot.axis, plot.grid, layout.log, strict=False):
        if log:
            axis.ticker = grid.ticker = models.CustomJSTicker(major_code=LOG_TICKS)
    if layout.log and layout.log[0]:
        plot.xaxis[0].formatter.min_exponent = 4
    if layout.log:
        plot.update(x_range=models.Range1d(1, 2), y_range=models.Range1d(1, 2))
    else:
        ranges = (models.DataRange1d(renderers=plot.renderers[-1:], range_padding=0.02) for _ in "xy")
        plot.update(x_range=next(ranges), y_range=next(ranges), match_aspect=True)
