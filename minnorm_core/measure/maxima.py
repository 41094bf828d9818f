"""E_∞: a grid shows where each error is largest, and a closer look there gives its value."""

import math
from collections.abc import Iterator

import numpy as np

from ..fitting.interpolant import Interpolant
from ..linalg.probing import squares
from ..support.arrays import Array, Indices, chunks
from . import search
from .grids import Grids
from .quadrature import spacing
from .rule import Rule, call

FAINT = 1e-4  # an error this far below its fit is lost in single precision
SUSPECTS = 48  # nodes that stand in for the grid once the fits hardly change
CLOSER_LOOKS = 8  # nodes round which a kernel interpolant's error is examined
FITS_AT_ONCE = 256
MANY_FITS = 16


def largest_errors(grids: Grids, c: Array, p: Indices) -> Array:
    """For rows of coefficients, in increasing p."""
    degrees = grids.degrees(p)
    if all(rule.grid.axes for _, rule in grids.runs(degrees)):
        return np.maximum(_on_tensor_grids(grids, c, p), _at_corners(grids, c, p))
    rule = grids.rule(degrees[-1])
    points = np.vstack([rule.grid.points, rule.extra])
    worst = []
    off_grid = grids.basis.evaluate(c, rule.extra) - rule.extra_values
    done = 0
    for on_grid in grids.errors(c, rule.values, rule):
        errors = np.abs(np.hstack([on_grid, off_grid[done : done + len(on_grid)]]))
        worst.append(search.highest(errors, search.starts_for(len(c))))
        done += len(on_grid)
    step = spacing(grids.basis.domain, rule.grid)
    return search.largest_errors(grids.basis, grids.target, c, p, points[np.vstack(worst)], step)


def between_nodes(grids: Grids, f: Interpolant, rule: Rule, errors: Array) -> float:
    """The largest error near the worst nodes, and at the samples, where a rough kernel has cusps."""
    domain = grids.basis.domain

    def error_at(points: Array) -> Array:
        values = f(points.reshape(-1, domain.d)).reshape(points.shape[:-1])
        return np.abs(values - call(grids.target, points))

    if rule.grid.axes:
        worst = np.argpartition(errors[: len(rule.values)], -CLOSER_LOOKS)[-CLOSER_LOOKS:]
        return error_at(np.vstack([*rule.grid.around(worst), f.X])).max()
    starts = np.vstack([rule.grid.points, rule.extra])[np.argsort(errors)[-2 * CLOSER_LOOKS :]]
    climbers = search.Climbers.at(starts, error_at, spacing(domain, rule.grid))
    return max(climbers.climb(error_at, domain.confine, rounds=6).heights.max(), error_at(f.X).max())


def _at_corners(grids: Grids, c: Array, p: Indices) -> Array:
    """The largest error at the kinks and jumps of the basis. Early fits have few modes, so few of them."""
    largest = np.zeros(len(c))
    for rows in chunks(len(c), 1, FITS_AT_ONCE):
        used = p[rows][-1]
        if len(corners := grids.basis.corners(used)):
            corners = np.unique(corners, axis=0)
            errors = grids.basis.evaluate(c[rows, :used], corners) - call(grids.target, corners)
            largest[rows] = np.abs(errors).max(axis=1)
    return largest


def _on_tensor_grids(grids: Grids, c: Array, p: Indices, precision: type[np.floating] = np.float32) -> Array:
    """Find the worst node in single precision, which is twice as fast; measure round it in double."""
    unit = grids.magnitude or 1
    rough = np.empty(c.shape, precision)
    with np.errstate(over="ignore", invalid="ignore"):  # such a row is measured again below
        np.multiply(c, 1 / unit, out=rough)
        sizes = unit * np.sqrt(1.0 + squares(rough), dtype=float)
        runs, places = zip(*_worst_places(grids, rough, p, unit), strict=True)
    near = np.vstack(places)
    design = grids.basis.values(near, c.shape[1])
    target = call(grids.target, near)
    largest = np.empty(len(c))
    start = 0
    for rows, place in zip(runs, places, strict=True):
        own = slice(start, start + len(place))
        start = own.stop
        used = p[rows][-1]
        errors = design[own, :used] @ c[rows, :used].T - target[own, None]
        largest[rows] = np.abs(errors).max(axis=0)
    if precision is np.float32 and (faint := largest < FAINT * sizes).any():
        largest[faint] = _on_tensor_grids(grids, c[faint, : p[faint][-1]], p[faint], np.float64)
    return largest


def _worst_places(grids: Grids, c: Array, p: Indices, unit: float) -> Iterator[tuple[slice, Array]]:
    """Runs of fits, each with points among which their errors are largest. c is in this unit."""
    runs = list(grids.runs(_felt_degrees(grids, c, p, unit)))
    finest = runs[-1][1]
    settled, suspects = _settled(grids, c, finest, unit)
    points = np.vstack([finest.grid.points[suspects], finest.extra])
    values = (np.append(finest.values[suspects], finest.extra_values) / unit).astype(c.dtype)
    off_grid = np.abs(grids.basis.evaluate(c, points) - values)

    def places(rule: Rule, nodes: Indices, rows: slice) -> tuple[slice, Array]:
        near = rule.grid.around(np.unique(nodes)).reshape(-1, points.shape[1])
        worst = np.unique(off_grid[rows].argmax(axis=1)) if len(points) else slice(0)
        return rows, np.vstack([near, points[worst]])

    for run, rule in runs:
        if (rows := slice(run.start, min(run.stop, settled))).start < settled:
            batches = _sizes(grids, c[rows, : p[rows][-1]], rule, unit)
            yield places(rule, np.concatenate([each.argmax(axis=1) for each in batches]), rows)
    if settled < len(c):
        rows = slice(settled, None)
        yield places(finest, suspects[off_grid[rows, :SUSPECTS].argmax(axis=1)], rows)


def _sizes(grids: Grids, c: Array, rule: Rule, unit: float) -> Iterator[Array]:
    """|error| at each node, a few fits at a time."""
    return (np.abs(each, out=each) for each in grids.errors(c, (rule.values / unit).astype(c.dtype), rule))


def _felt_degrees(grids: Grids, c: Array, p: Indices, unit: float) -> Indices:
    """On a surface, the degree D that each fit's grid must resolve.

    The parts of higher degree ℓ are left to it if their heights, times (ℓ/D)², add up to less than the
    error. They then bend it no more than a wave of degree D and of its own height would.
    """
    basis = grids.basis
    degrees = grids.degrees(p)
    is_surface = len(grids.rule().grid.axes) == 2  # and the coarsest grid keeps up with the target
    if not is_surface or not basis.orthonormal or len(c) < MANY_FITS:
        return degrees
    least = np.concatenate([each.max(axis=1) for each in _sizes(grids, c, grids.glance, unit)])
    levels, starts, counts = np.unique(basis.modes(c.shape[1]).degree, return_index=True, return_counts=True)
    heights = np.sqrt(np.add.reduceat(np.square(c), starts, axis=1) * counts / basis.domain.measure)
    bends = heights * levels**2
    beyond = bends.sum(axis=1, keepdims=True) - np.cumsum(bends, axis=1)
    too_low = np.count_nonzero(~(beyond <= least[:, None] * levels**2), axis=1)
    return np.maximum.accumulate(np.minimum(degrees, levels.take(too_low, mode="clip")))


def _settled(grids: Grids, c: Array, rule: Rule, unit: float) -> tuple[int, Indices]:
    """The first of the fits so close to the last that their largest error lies at one of a few
    nodes, and those nodes. On the plateau this spares most transforms."""
    if len(c) < SUSPECTS or grids.basis.bound == math.inf:
        return len(c), np.empty(0, np.intp)
    (errors,) = next(_sizes(grids, c[-1:], rule, unit))
    suspects = np.argpartition(errors, -SUSPECTS)[-SUSPECTS:]
    change = c - c[-1]
    moved = grids.basis.bound * np.einsum("ij->i", np.abs(change, out=change))
    far = np.flatnonzero(~(2 * moved <= np.ptp(errors[suspects])))
    return int(far[-1]) + 1 if len(far) else 0, suspects
