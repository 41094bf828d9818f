"""A chart's HoloViews overlay, rendered for the page. Charts of one shape share one rendering."""

import hashlib
import json
import threading
from typing import Any, NamedTuple

lazy import holoviews as hv
lazy from bokeh import models
lazy from bokeh.core.properties import value
lazy from bokeh.core.serialization import Serializer

from minnorm_core.drawing import Chart, Figure
from minnorm_core.drawing.parts import Gesture, Style
from minnorm_core.drawing.theme import FONT, Look
lazy from minnorm_core.drawing.elements import overlay

from ..compute.cache import Cache
from ..hosting.config import MEGABYTE

EVENTS = {"": [], "tap": ["tap"], "turn": ["panstart", "pan"], "edit": ["tap", "panstart", "pan"]}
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
_RENDERED = Cache(16 * MEGABYTE)
_RENDERING = threading.Lock()  # HoloViews keeps options in one global table


class Shape(NamedTuple):
    """All of a chart that cannot change without a new plot."""

    marks: tuple[tuple[str, Style], ...]
    readings: tuple[str, ...]
    log: tuple[bool, bool]
    is_map: bool
    gesture: Gesture
    look: Look

    @classmethod
    def of(cls, chart: Chart, look: Look) -> Shape:
        read = (name for mark in chart.marks if mark.style.kind == "readings" for name in mark.data)
        return cls(
            tuple((mark.name, mark.style) for mark in chart.marks),
            tuple(name for name in read if name not in ("x", "y")),
            (chart.x.log, chart.y.log),
            chart.is_map,
            chart.gesture,
            look,
        )


def digest(figure: Figure, look: Look) -> str:
    """Equal for figures that can be drawn on the same plots."""
    shapes = [Shape.of(chart, look) for chart in figure.charts]
    return hashlib.sha256(repr(shapes).encode()).hexdigest()[:12]


def template(shape: Shape, chart: Chart) -> str:
    """Bokeh's JSON for a plot with one renderer for each mark. It holds none of this chart's data."""
    if (known := _RENDERED.get(shape)) is None:
        with _RENDERING:
            plot = _render(chart, shape.look)
        _empty(plot, shape)
        _add_tools(plot, shape)
        _dress(plot, shape)
        _RENDERED.put(shape, known := json.dumps(Serializer(deferred=False).encode(plot)))
    return known


def _render(chart: Chart, look: Look) -> Any:
    described = overlay(chart, look, "bokeh").opts(
        backend="bokeh", responsive=True, show_legend=False, default_tools=[]
    )
    plot = hv.render(described, backend="bokeh")
    plot.output_backend = "canvas"  # WebGL is twice as slow where there is no GPU
    return plot


def _empty(plot: Any, shape: Shape) -> None:
    """Other visitors get the same template, so nothing of this one's may stay."""
    for renderer, (name, style) in zip(plot.renderers, shape.marks, strict=True):
        renderer.update(name=name, data_source=models.ColumnDataSource(), tags=[])
        renderer.update(selection_glyph=None, nonselection_glyph=None, muted_glyph=None)
        renderer.glyph.tags = []
        if style.floating:
            renderer.level = "overlay"
        if style.kind == "text":
            renderer.glyph.text_font = value(FONT)
        if style.kind == "image":
            renderer.glyph.color_mapper.update(low=0, high=1, tags=[])
    plot.title.text = ""
    plot.axis.axis_label = ""
    if shape.is_map:
        frame = plot.renderers[-1:]
        plot.x_range, plot.y_range = (models.DataRange1d(renderers=frame, range_padding=0.02) for _ in "xy")
        plot.update(match_aspect=True, center=[])
    else:
        plot.update(x_range=models.Range1d(start=1, end=2), y_range=models.Range1d(start=1, end=2))


def _add_tools(plot: Any, shape: Shape) -> None:
    """There is no toolbar, which would cover the data: a drag zooms, and the card has a button to undo it."""
    plot.tags = EVENTS[shape.gesture]
    zoom = models.BoxZoomTool(match_aspect=shape.is_map)
    tools: list[Any] = [zoom]
    if shape.readings:
        fields = {name: f"@{{{name}}}" for name in shape.readings}
        hover = models.HoverTool(
            renderers=plot.select(name="readings"),
            tooltips=[(name, field + "{x}") for name, field in fields.items()],
            formatters=dict.fromkeys(fields.values(), models.CustomJSHover(code=READING)),
            mode="vline",
            line_policy="nearest",
            limit=1,
        )
        tools.append(hover)
    plot.toolbar = models.Toolbar(tools=tools, active_drag=None if "pan" in plot.tags else zoom)
    plot.toolbar_location = None


def _dress(plot: Any, shape: Shape) -> None:
    look = shape.look
    text = {
        "font": FONT,
        "font_size": f"{look.font_size}px",
        "font_style": "normal",
        "color": look.colour("muted"),
    }
    plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    plot.update(margin=0, sizing_mode="stretch_both")
    for side in ("left", "right", "top", "bottom"):
        setattr(plot, f"min_border_{side}", 0 if shape.is_map else 6)
    plot.title.update(align="center", standoff=2, **{f"text_{name}": each for name, each in text.items()})
    if shape.is_map:
        return
    for axis, grid, is_log in zip(plot.axis, plot.grid, shape.log, strict=True):
        grid.grid_line_color = look.colour("rule")
        axis.update(axis_line_color=look.colour("faint"), major_tick_line_color=look.colour("faint"))
        axis.update(minor_tick_line_color=None, major_tick_in=0, major_tick_out=4, axis_label_standoff=2)
        axis.ticker.desired_num_ticks = 3 if look.large else 5
        for part in ("major_label", "axis_label"):
            axis.update(**{f"{part}_text_{name}": each for name, each in text.items()})
        if is_log:
            axis.ticker = grid.ticker = models.CustomJSTicker(major_code=LOG_TICKS)
    if shape.log[0]:
        plot.xaxis[0].formatter.min_exponent = 4
