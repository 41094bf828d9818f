"""The fit over the target, and its pointwise error."""

import math

import numpy as np

from minnorm_core import Domain
from minnorm_core.arrays import Array
from minnorm_core.domains import Hole

from .. import chart
from ..chart import Axis, Chart, Figure, Mark
from ..markup import number
from ..pictures import Graph, Images, Snapshot
from ..store import Layout
from ..surfaces import Globe, Surface


def figure(now: Snapshot) -> Figure:
    p, picture = now.experiment.p, now.picture
    symbol = r"f_\infty" if p == math.inf else "f_p"
    charts = _graphs(now, picture, symbol) if isinstance(picture, Graph) else _images(now, picture)
    summary = f"The fit with p = {p:g} to {len(now.scene.y)} samples has error {number(now.fit.error)}."
    note = slice_note(picture.surface) if isinstance(picture, Images) else ""
    return Figure(f"The fit ${symbol}$ and the target $f$", charts, now.fit.reason or summary, True, note)


def line_limits(domain: Domain) -> tuple[float, float]:
    half = float(np.abs(domain.grid(16).points).max())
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


def _graphs(now: Snapshot, graph: Graph, symbol: str) -> tuple[Chart, ...]:
    layout, domain = now.scene.layout, now.experiment.problem.basis.domain
    x, hole = Axis("x", line_limits(domain)), hole_intervals(layout.hole, domain)
    # The limits follow the target and the data alone, so a fit that blows up leaves the picture.
    y = chart.padded(np.append(graph.target, now.scene.y), 0.3)
    fit = graph.fit.clip(*chart.padded(y, 1e3))
    errors = [np.abs(values - graph.target) for values in (graph.fit, graph.limit)]
    # Errors vanish at the samples, so the axis starts from their typical size, not their least.
    known = [e for e in errors if not np.isnan(e).all()]
    low, high = chart.log_limits([np.median(e) / 30 for e in known] or [np.nan], *(e.max() for e in known))
    limit_label = r"limit $f_\infty$" if now.scene.limit.f else ""
    values = (
        chart.spans(hole, y, "hole", "largest hole"),
        chart.line(graph.x, graph.target, "faint", "target $f$", 6, alpha=0.6),
        chart.line(graph.x, graph.limit, "limit", limit_label, 2, "dashed"),
        chart.line(graph.x, fit, "fit", f"fit ${symbol}$", 2.25),
        chart.dots(layout.X[:, 0], now.scene.y, "ink", "samples", 8 if len(layout.X) <= 120 else 5),
    )
    pointwise = (
        chart.spans(hole, (low, high), "hole"),
        chart.line(graph.x, errors[1], "limit", width=1.5, dash="dashed"),
        chart.line(graph.x, errors[0], "fit", width=1.75),
    )
    return (
        Chart(values, x, Axis("value", y), share=3),
        Chart(pointwise, x, Axis("pointwise error", (low, high), log=True), share=2),
    )


def _images(now: Snapshot, images: Images) -> tuple[Chart, ...]:
    surface, layout = images.surface, now.scene.layout
    limits = chart.padded(images.target[np.isfinite(images.target)], 0.1)
    worst = max(float(np.nan_to_num(images.error).max()), chart.FLOOR)
    panels = (
        ("target", images.target, "viridis", limits, "value"),
        ("fit", images.fit, "viridis", limits, ""),
        ("pointwise error", images.error, "magma", (0, worst), "error"),
    )
    over = (
        sample_dots(surface, layout, "samples"),
        hole_outline(surface, layout.hole, "largest hole"),
        frame(surface),
    )
    return tuple(
        Chart(
            (chart.image(values, surface.projection.box, *colours), *over),
            caption=caption,
            gesture="turn" if isinstance(surface.projection, Globe) else "",
        )
        for caption, values, *colours in panels
    )
