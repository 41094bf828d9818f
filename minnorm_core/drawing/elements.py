"""Charts as HoloViews objects. The page, the exported files and notebooks all draw these."""

import importlib
from collections.abc import Sequence
from typing import Any

import holoviews as hv
import numpy as np

from .parts import Chart, Mark
from .scales import FLOOR
from .text import plain
from .theme import BASE_FONT_SIZE, DASHES, Look, ramp

MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle": "^"}
POINTS_PER_PIXEL = 0.7
PIXELS = {"frame_width": 460, "frame_height": 300}


def layout(title: str, charts: Sequence[Chart], linked: bool, look: Look, backend: str) -> Any:
    overlays = [overlay(chart, look, backend) for chart in charts]
    options: dict[str, Any] = {"title": plain(title)}
    if backend == "bokeh":
        options["shared_axes"] = linked
        for each, chart in zip(overlays, charts, strict=True):
            size = {"frame_height": 240, "data_aspect": 1} if chart.is_map else PIXELS
            each.opts(backend=backend, legend_position="right", **size)
    whole = overlays[0] if len(overlays) == 1 else hv.Layout(overlays).cols(1)
    return whole.opts(backend=backend, **options)


def overlay(chart: Chart, look: Look, backend: str) -> Any:
    importlib.import_module(f"holoviews.plotting.{'mpl' if backend == 'matplotlib' else backend}")
    if hv.Store.current_backend not in hv.Store.loaded_backends():
        hv.Store.set_current_backend(backend)
    options = bokeh_options if backend == "bokeh" else matplotlib_options
    elements = [_element(mark, chart).opts(backend=backend, **options(mark, look)) for mark in chart.marks]
    hidden = {"xaxis": None, "yaxis": None} if chart.is_map else {}
    return hv.Overlay(elements).opts(
        backend=backend,
        title=chart.caption,
        logx=chart.x.log,
        logy=chart.y.log,
        xlim=chart.x.limits,
        ylim=chart.y.limits,
        show_grid=not chart.is_map,
        **hidden,
    )


def _element(mark: Mark, chart: Chart) -> Any:
    x = hv.Dimension("x", label=chart.x.label or "x")
    y = hv.Dimension("y", label=chart.y.label or "y")
    names = {"group": mark.name, "label": plain(mark.label) if mark.is_drawn else ""}
    data = dict(mark.data)
    if chart.y.log:
        data["y"] = np.where(data["y"] <= 0, FLOOR, data["y"])
    match mark.style.kind:
        case "image":
            (left,) = data["x"]
            (bottom,) = data["y"]
            bounds = left, bottom, left + data["dw"][0], bottom + data["dh"][0]
            return hv.Image(data["image"][::-1], [x, y], bounds=bounds, group=mark.name)
        case "dots":
            return hv.Scatter(data, x, y, **names)
        case "band":
            return hv.Area(data, x, [y, "high"], **names)
        case "text":
            return hv.Labels(data, [x, y], "text", **names)
        case _:
            return hv.Curve((data["x"], data["y"]), x, y, **names)


def _outline(mark: Mark, look: Look) -> str:
    """Dots stand out by a rim, which would wipe out a dense row of faint ones."""
    return look.colour("faint" if mark.style.colour == "faint" else "card")


def bokeh_options(mark: Mark, look: Look) -> dict[str, Any]:
    style = mark.style
    if style.kind == "image":
        return {"cmap": ramp(style.colour), "clim": mark.limits, "clipping_colors": {"NaN": "transparent"}}
    paint = {"color": look.colour(style.colour), "alpha": style.alpha}
    size = style.size * look.font_size / BASE_FONT_SIZE
    match style.kind:
        case "line":
            dash = list(DASHES[style.shape]) or "solid"
            return paint | {"line_width": size, "line_dash": dash, "line_join": "round"}
        case "dots":
            return paint | {"size": size, "marker": style.shape, "line_color": _outline(mark, look)}
        case "band":
            return paint | {"line_color": None}
        case "text":
            font_size = f"{look.font_size}px"
            return {"text_color": paint["color"], "text_align": style.shape, "text_font_size": font_size}
        case _:
            return {"line_alpha": 0}


def matplotlib_options(mark: Mark, look: Look) -> dict[str, Any]:
    style = mark.style
    if style.kind == "image":
        return {"cmap": ramp(style.colour), "clim": mark.limits}
    paint = {"color": look.colour(style.colour), "alpha": style.alpha}
    size = style.size * POINTS_PER_PIXEL
    match style.kind:
        case "line":
            dash = tuple(part / 2 for part in DASHES[style.shape])
            return paint | {"linewidth": size, "linestyle": (0, dash) if dash else "-"}
        case "dots":
            edge = {"edgecolors": _outline(mark, look), "linewidth": 0.5}
            return paint | edge | {"s": size**2, "marker": MARKERS[style.shape]}
        case "band":
            return paint | {"facecolor": paint["color"], "linewidth": 0}
        case "text":
            return paint | {"horizontalalignment": style.shape, "size": 9}
        case _:
            return {"visible": False}
