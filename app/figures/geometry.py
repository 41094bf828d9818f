"""The largest hole and the closest pair, and how both shrink as n grows."""

import numpy as np

from minnorm_core import Domain
from minnorm_core.domains import Hole
from minnorm_core.drawing import Axis, Chart, Figure, Mark, marks
from minnorm_core.drawing.scales import log_limits, padded
from minnorm_core.drawing.surfaces import Surface, line_limits
from minnorm_core.drawing.text import number
from minnorm_core.support.arrays import Array

from ..compute.results import Cells, Growth, Layout

CROWDED = 120  # samples


def figure(cells: Cells, growth: Growth, surface: Surface | None) -> Figure:
    layout = cells.layout
    h, q = layout.hole.radius, layout.pair.radius
    return Figure(
        "How even the samples are",
        (_cells(cells, surface) if surface else _distances(cells.domain, layout), _shrinking(layout, growth)),
        summary=f"The largest hole has radius {number(h)}, and the closest pair is {number(2 * q)} apart.",
    )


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
        return surface.dots("hole", hole.centre[None], "hole", label, size=13, marker="diamond")
    rim = surface.projection.circle(hole.centre, hole.radius)
    return surface.lines("hole", rim[None], "hole", label, width=2.5).with_rows(
        *surface.projection.coordinates(rim).T
    )


def sample_size(layout: Layout) -> int:
    return 6 if len(layout.X) <= CROWDED else 4


def sample_dots(surface: Surface, layout: Layout, label: str = "") -> Mark:
    alpha = 0.55 if surface.is_slice else 1
    return surface.dots("samples", layout.X, "ink", label, size=sample_size(layout), alpha=alpha)


def _shrinking(layout: Layout, growth: Growth) -> Chart:
    h = layout.hole.radius
    q = layout.pair.radius
    count = len(layout.X)
    others = growth.n != count
    table = np.column_stack([np.array([growth.n, growth.h, growth.q])[:, others], [count, h, q]])
    n, holes, separations = table[:, table[0].argsort()]
    separations[np.isinf(separations)] = np.nan  # one point has no pair
    ratios = holes / separations
    sign = "=" if layout.hole.exact else r"\approx"
    estimate = "" if layout.hole.exact else " (estimate)"
    y = log_limits(holes, separations, ratios)
    now = np.array([holes, separations, ratios])[:, n == count].ravel()
    drawn = (
        marks.line("hole", n, holes, "hole", f"largest hole $h_X{sign}$ {number(h)}{estimate}", width=2.5),
        marks.line(
            "separation", n, separations, "pair", f"separation $q_X=$ {number(q)}", width=2.5, dash="dashed"
        ),
        marks.line("ratio", n, ratios, "ink", f"$h_X/q_X{sign}$ {number(h / q)}", width=2, dash="dotted"),
        marks.dots("now", [count] * 3, now, "ink").as_decoration(),
        marks.readings(
            n, {"samples n": n, "largest hole": holes, "separation": separations, "ratio": ratios}, y
        ),
    )
    return Chart(drawn, Axis("samples n", (1, 1.2 * n[-1]), log=True), Axis("", y, log=True))


def _distances(domain: Domain, layout: Layout) -> Chart:
    """The distance to the nearest sample, whose highest peak is h_X."""
    low, high = line_limits(domain)
    X = np.sort(layout.X, axis=0)
    h = layout.hole.radius
    round_the_back = (X[-1] + X[0] + [[high - low], [low - high]]) / 2
    corners = np.vstack([X, (X[1:] + X[:-1]) / 2, round_the_back.clip(low, high), [[low], [high]]])
    x = np.sort(corners, axis=0)
    y = -0.12 * h, 1.15 * h
    drawn = (
        marks.spans("hole", hole_intervals(layout.hole, domain), y, "hole"),
        marks.line("distance", x[:, 0], domain.distance(x, X[domain.nearest(X, x)]), "muted", width=1.25),
        marks.dots("samples", X[:, 0], np.zeros(len(X)), "ink", size=6),
        marks.dots("largest hole", layout.hole.centre, [h], "hole", size=13, marker="diamond"),
        marks.dots(
            "closest pair", layout.pair.points[:, 0], [-0.05 * h] * 2, "pair", size=14, marker="triangle"
        ).with_rows(layout.pair.points[:, 0], [0, 0]),
    )
    return Chart(drawn, Axis("x", padded((low, high), 0.04)), Axis("distance to a sample", y))


def _cells(cells: Cells, surface: Surface) -> Chart:
    layout = cells.layout
    edges = (
        []
        if cells.edges is None
        else [surface.lines("cells", surface.projection.along(cells.edges), "faint")]
    )
    return surface.chart(
        "samples, projected" if surface.is_slice else "Voronoi cells",
        *edges,
        sample_dots(surface, layout),
        hole_outline(surface, layout.hole),
        surface.dots("closest pair", layout.pair.points, "pair", size=12, marker="triangle"),
    )
