"""The largest hole and the closest pair, and how both shrink as n grows."""

import numpy as np

from minnorm_core import Domain
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure
from ..markup import number
from ..store import Growth, Layout
from ..surfaces import Globe, Surface
from .interpolant import frame, hole_intervals, hole_outline, line_limits, sample_dots


def figure(domain: Domain, layout: Layout, growth: Growth, surface: Surface | None) -> Figure:
    h, q = layout.hole.radius, layout.pair.radius
    sign = "=" if layout.hole.exact else r"\approx"
    labels = (
        f"$h_X{sign}$ {number(h)}" + ("" if layout.hole.exact else " (estimate)"),
        f"$q_X=$ {number(q)}",
    )
    places = _cells(layout, surface) if surface else _distances(domain, layout)
    ratio = np.where(np.isfinite(growth.q), growth.h / growth.q, np.nan)
    y = chart.log_limits(growth.h, growth.q, ratio)
    series = (
        chart.line(growth.n, growth.h, "hole", labels[0], 2.5),
        chart.line(
            growth.n, np.where(np.isfinite(growth.q), growth.q, np.nan), "pair", labels[1], 2.5, "dashed"
        ),
        chart.line(growth.n, ratio, "ink", f"$h_X/q_X{sign}$ {number(h / q)}", 2, "dotted"),
        chart.dots([len(layout.X)] * 3, [h, q, h / q], "ink", size=7),
        chart.readings(growth.n, growth.h, {"n": growth.n, "h": growth.h, "q": growth.q, "h/q": ratio}),
    )
    x = Axis("samples n", (1, growth.n[-1] * 1.2), log=True)
    return Figure(
        "Largest hole and closest pair",
        (places, Chart(series, x, Axis("", y, log=True))),
        f"The largest hole has radius {number(h)}, and the closest pair is {number(2 * q)} apart.",
    )


def _distances(domain: Domain, layout: Layout) -> Chart:
    """The distance to the nearest sample, whose highest peak is h_X."""
    limits, X, h = line_limits(domain), np.sort(layout.X, axis=0), layout.hole.radius
    across = X[-1:] + (limits[1] - limits[0] - np.ptp(X)) / 2 - [[0], [limits[1] - limits[0]]]
    x = np.sort(np.vstack([X, (X[1:] + X[:-1]) / 2, across.clip(*limits), np.c_[list(limits)]]), axis=0)
    distance, y = domain.distance(x, X[domain.nearest(X, x)]), (-0.12 * h, 1.15 * h)
    marks = (
        chart.spans(hole_intervals(layout.hole, domain), y, "hole"),
        chart.line(x[:, 0], distance, "muted", width=1.25),
        chart.dots(X[:, 0], np.zeros(len(X)), "ink", size=6),
        chart.dots(layout.hole.centre, [h], "hole", size=13, marker="diamond"),
        chart.dots(layout.pair.points[:, 0], [-0.05 * h] * 2, "pair", size=14, marker="triangle"),
    )
    return Chart(marks, Axis("x", chart.padded(limits, 0.04)), Axis("distance to a sample", y))


def _cells(layout: Layout, surface: Surface) -> Chart:
    projection = surface.projection
    edges: Array = np.empty((0, 2))
    if not surface.is_slice:
        distinct = projection.domain.distinct(layout.X)[0]
        edges = projection.path(projection.along(projection.domain.voronoi_edges(distinct)))
    marks = (
        chart.path(edges, "faint", width=1),
        sample_dots(surface, layout),
        hole_outline(surface, layout.hole),
        chart.points(surface.position(layout.pair.points), "pair", size=12, marker="triangle"),
        frame(surface),
    )
    caption = "samples, projected" if surface.is_slice else "Voronoi cells"
    return Chart(marks, caption=caption, gesture="turn" if isinstance(projection, Globe) else "")
