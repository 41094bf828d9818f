"""Extra nodes for a target's creases, edges and thin features on a surface."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter, maximum_filter1d, minimum_filter

from ..domains import Domain, Grid
from ..domains.grid import product
from ..support.arrays import Array, Indices
from .rule import Function, Rule, call, patch_in

NOTICEABLE = 1e-3  # as a share of the target's size
MOST_ROUGH = 2048  # cells that get nodes of their own
CREASE_BUDGET = 1536  # points for the integral over all rough cells
THIN_BUDGET = 2**16  # the same, if something falls between the nodes
PROBES = 2**16
PROBE_GRID = 96
MOST_SURPRISES = 256
PADDING = 4  # half the order of the difference that finds creases


@dataclass(frozen=True, eq=False)
class Creases:
    """Scattered probes of one target, which show what the nodes of any grid would miss."""

    target: Function
    places: Array  # in grid coordinates
    values: Array

    @classmethod
    def of(cls, domain: Domain, target: Function) -> Creases:
        grid = domain.grid(PROBE_GRID)
        nodes = np.arange(len(grid.points))
        places = grid.scattered_in(nodes, PROBES // len(nodes)).reshape(-1, 2)
        return cls(target, places, call(target, grid.chart(places)))

    def added_to(self, plain: Rule, for_maximum: bool) -> Rule:
        grid = plain.grid
        padded = _padded_values(grid, self.target)
        surprised, worst = self._surprises(grid, padded)
        cells = np.union1d(_creased(padded), surprised)
        if for_maximum:
            rough = _rough_among(grid, self.target, cells)
            rule = plain.with_nodes(rough.extremes, rough.values)
            return rule.with_nodes(grid.chart(self.places[worst]), self.values[worst])
        if len(surprised):  # a thin feature also crosses cells where nothing has met it
            return _with_scatter(plain, self.target, _with_neighbours(grid, cells), THIN_BUDGET)
        return _with_scatter(plain, self.target, _rough_among(grid, self.target, cells).cells, CREASE_BUDGET)

    def _surprises(self, grid: Grid, padded: Array) -> tuple[Indices, Indices]:
        """Cells in which a probe leaves the range of the nodes round it, and the worst such probes."""
        nearest = np.rint((self.places - grid.coordinates[0]) / grid.steps).astype(np.intp).T
        around = np.ravel_multi_index(tuple(nearest + PADDING), padded.shape, mode="clip")
        high = maximum_filter(padded, 3).take(around)
        low = minimum_filter(padded, 3).take(around)
        excess = np.abs(self.values - (high + low) / 2) - (high - low)
        probes = np.flatnonzero(excess > NOTICEABLE * np.abs(self.values).max())
        cells = np.ravel_multi_index(tuple(nearest[:, probes]), grid.shape, mode="clip")
        return np.unique(cells), probes[np.argsort(excess[probes])[-MOST_SURPRISES:]]


class _Rough(NamedTuple):
    """A crease crosses hundreds of cells, so each keeps only what sticks out most from its plane."""

    cells: Indices
    extremes: Array  # (cells, 2, d)
    values: Array


def _with_scatter(plain: Rule, target: Function, cells: Indices, budget: int) -> Rule:
    """The nodes of these cells give way to scattered points."""
    count = int(np.clip(budget // max(len(cells), 1), 4, 64))
    points = plain.grid.chart(plain.grid.scattered_in(cells, count))
    rest = plain.weights.copy()
    rest[cells] = 0
    shares = plain.weights[cells, None] / count
    return replace(plain, weights=rest).with_nodes(points, call(target, points), shares)


def _padded_values(grid: Grid, target: Function) -> Array:
    """On the grid and a margin round it."""
    axes = [
        axis[0] + step * np.arange(-PADDING, len(axis) + PADDING)
        for axis, step in zip(grid.axes, grid.steps, strict=True)
    ]
    return call(target, grid.chart(product(*axes))).reshape(len(axes[0]), -1)


def _creased(padded: Array) -> Indices:
    """Nodes at which a high difference of the target peaks."""
    inner = slice(PADDING, -PADDING)
    creased = np.zeros(padded[inner, inner].shape, bool)
    for axis, strip in enumerate([padded[:, inner], padded[inner]]):
        size = np.abs(np.diff(strip, 2 * PADDING, axis=axis))
        peaks = size >= 0.7 * maximum_filter1d(size, 2 * PADDING + 1, axis=axis)
        creased |= peaks & (size > NOTICEABLE * np.abs(padded).max())
    return np.flatnonzero(creased)


def _with_neighbours(grid: Grid, cells: Indices) -> Indices:
    chosen = np.zeros(grid.shape, bool)
    chosen.flat[cells] = True
    return np.flatnonzero(maximum_filter(chosen, 5, mode="wrap"))


def _rough_among(grid: Grid, target: Function, cells: Indices) -> _Rough:
    patch = patch_in(2)
    points = patch.across(grid, grid.coordinates[cells], grid.steps)
    values = call(target, points)
    roughness = np.abs(values @ patch.unexplained).max(axis=1)
    rough = np.argsort(roughness)[-MOST_ROUGH:]
    rough = rough[roughness[rough] > NOTICEABLE * roughness.max(initial=0)]
    bulge = values[rough] @ patch.nonlinear
    picks = rough[:, None], np.column_stack([bulge.argmin(axis=1), bulge.argmax(axis=1)])
    return _Rough(cells[rough], points[picks], values[picks])
