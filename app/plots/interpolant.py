"""The fit over the target, and its pointwise error."""

import math
from dataclasses import replace

import numpy as np

from minnorm_core import Domain, Experiment
from minnorm_core.domains import Hole
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure, Mark
from ..markup import number
from ..pictures import Graph, Images, Snapshot
from ..store import Layout
from ..surfaces import Globe, Surface

EDITING = "Click to add a sample, drag one to move it, and click one to delete it."


def figure(
    now: Snapshot, pinned: Snapshot | None = None, editing: bool = False, alone: bool = False
) -> Figure:
    """If `alone`, the fit is drawn without its limit."""
    p, picture, data = now.experiment.p, now.picture, now.experiment.data
    symbol = r"f_\infty" if p == math.inf else "f_p"
    if isinstance(picture, Graph):
        if alone:
            picture = replace(picture, limit=picture.limit * np.nan)
        charts = _graphs(now, picture, symbol, pinned, "before" if alone else "pinned", editing)
        note = EDITING if editing else ""
    else:
        charts, note = _images(now, picture), slice_note(picture.surface)
    summary = f"The fit with p = {p:g} to {len(now.scene.y)} samples has error {number(now.fit.error)}."
    title = f"The fit ${symbol}$ and " + ("the table" if data else "the target $f$")
    return Figure(title, charts, now.fit.reason or summary, True, f"{note} {now.note}".strip())


def units(experiment: Experiment) -> tuple[float, float]:
    """The x on the screen is units[0] + units[1]·X."""
    return experiment.data.units if experiment.data else (0, 1)


def line_limits(domain: Domain) -> tuple[float, float]:
    half = -float(domain.from_cube(np.zeros((1, 1)))[0, 0])
    return -half, half


def hole_intervals(hole: Hole, domain: Domain) -> Array:
    """The hole on a line; in two pieces where it crosses the period."""
    low, high = line_limits(domain)
    periodic = domain.distance(np.array([low]), np.array([high])) == 0
    centres = hole.centre[0] + (high - low) * np.array([-1, 0, 1] if periodic else [0])
    pieces = np.clip(centres[:, None] + [-hole.radius, hole.radius], low, high)
    return pieces[pieces[:, 1] > pieces[:, 0]]


def hole_outline(surface: Surface, hole: Hole, label: str = "") -> Mark:
    """Its rim; on a slice, where no rim can be drawn, its centre."""
    if surface.is_slice:
        return chart.points(surface.position(hole.centre[None]), "hole", label, 13, "diamond")
    rim = surface.projection.path(surface.projection.circle(hole.centre, hole.radius)[None])
    return chart.path(rim, "hole", label, 2.5)


def sample_dots(surface: Surface, layout: Layout, label: str = "") -> Mark:
    size = 6 if len(layout.X) <= 120 else 4
    return chart.points(surface.position(layout.X), "ink", label, size, alpha=0.55 if surface.is_slice else 1)


def frame(surface: Surface) -> Mark:
    return chart.path(surface.projection.outline, "faint", width=2)


def slice_note(surface: Surface) -> str:
    if not surface.is_slice:
        return ""
    names = ", ".join(f"x_{axis + 1}" for axis in surface.axes)
    return f"Slice along ${names}$, the rest at {number(surface.offset)}. Samples are projected onto it."


def _graphs(
    now: Snapshot, graph: Graph, symbol: str, pinned: Snapshot | None, pin_label: str, editing: bool
) -> tuple[Chart, ...]:
    layout, domain, data = now.scene.layout, now.experiment.problem.basis.domain, now.experiment.data
    (offset, scale), (across, up) = units(now.experiment), data.labels if data else ("x", "value")
    x, hole = offset + scale * graph.x, offset + scale * hole_intervals(layout.hole, domain)
    # Where the domain goes on beyond the samples' range, some of that is shown too.
    half = min(1.5 * line_limits(domain)[1], float(np.abs(graph.x).max()))
    x_axis = Axis(across, (offset - scale * half, offset + scale * half))
    # The limits follow the target and the data alone, so a fit that blows up leaves the picture.
    seen = np.abs(graph.x) <= half
    known = np.isfinite(graph.target) & seen
    y = chart.padded(np.append(graph.target[known], now.scene.y), 0.3)
    far = chart.padded(y, 1e3)
    errors = [np.abs(values - graph.target)[known] for values in (graph.fit, graph.limit)]
    sizes = [
        each
        for each in (*errors, None if graph.band is None else graph.band[seen])
        if each is not None and not np.isnan(each).all()
    ]
    # Errors vanish at the samples, so the axis starts from their typical size, not their least.
    span = chart.log_limits([np.median(each) / 30 for each in sizes], [each.max() for each in sizes])
    values, pointwise = [chart.spans(hole, y, "hole", "largest hole")], [chart.spans(hole, span, "hole")]
    if graph.band is not None:
        low, high = ((graph.limit + sign * graph.band).clip(*far) for sign in (-1, 1))
        values.append(chart.band(x, low, high, "limit", "guaranteed band"))
        pointwise.append(chart.band(x, span[0], graph.band, "limit"))
    if pinned and isinstance(pinned.picture, Graph) and pinned.experiment.problem.basis.domain == domain:
        old, at = pinned.picture, offset + scale * pinned.picture.x
        values.append(chart.line(at, old.fit.clip(*far), "s1", pin_label, 1.5, "dashdot", 0.65))
    if data:
        values.append(chart.dots(x[known], graph.target[known], "faint", "rows of the table", 5))
        pointwise.append(chart.dots(x[known], errors[0], "fit", size=5))
    else:
        values.append(chart.line(x, graph.target, "faint", "target $f$", 6, alpha=0.6))
        pointwise.append(chart.line(x, np.abs(graph.limit - graph.target), "limit", width=1.5, dash="dashed"))
        pointwise.append(chart.line(x, np.abs(graph.fit - graph.target), "fit", width=1.75))
    values += [
        chart.line(
            x,
            graph.limit.clip(*far),
            "limit",
            "" if np.isnan(graph.limit[0]) else r"limit $f_\infty$",
            2,
            "dashed",
        ),
        chart.line(x, graph.fit.clip(*far), "fit", f"fit ${symbol}$", 2.25),
        chart.dots(
            offset + scale * layout.X[:, 0], now.scene.y, "ink", "samples", 8 if len(layout.X) <= 120 else 5
        ),
    ]
    return (
        Chart(tuple(values), x_axis, Axis(up, y), share=3, gesture="edit" if editing else ""),
        Chart(tuple(pointwise), x_axis, Axis("pointwise error", span, log=True), share=2),
    )


def _images(now: Snapshot, images: Images) -> tuple[Chart, ...]:
    surface, layout = images.surface, now.scene.layout
    limits = chart.padded(images.target[np.isfinite(images.target)], 0.1)
    worst = max(float(np.nan_to_num(images.error).max()), chart.FLOOR)
    panels: list[tuple[str, Array, str, tuple[float, float], str]] = [
        ("nearest row" if now.experiment.data else "target", images.target, "viridis", limits, "value"),
        ("fit" if now.fit.f else "no fit", images.fit, "viridis", limits, ""),
        ("pointwise error", images.error, "magma", (0, worst), "error" if now.fit.f else ""),
    ]
    if images.band is not None:
        panels.append(
            (
                "bound on the limit's error",
                images.band,
                "cividis",
                (0, float(np.nanmax(images.band))),
                "bound",
            )
        )
    over = (
        sample_dots(surface, layout, "samples"),
        hole_outline(surface, layout.hole, "largest hole"),
        frame(surface),
    )
    return tuple(
        Chart(
            (chart.image(values, surface.projection.box, colours, span, label), *over),
            caption=caption,
            gesture="turn" if isinstance(surface.projection, Globe) else "",
        )
        for caption, values, colours, span, label in panels
    )
