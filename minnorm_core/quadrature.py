"""Quadrature that follows a target: a plain grid, plus nodes wherever the target is rough."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike
from scipy.ndimage import maximum_filter1d

from .arrays import Array, Indices, finite_vector
from .domains import Domain, Grid
from .domains.grid import product
from .errors import InputError

Function = Callable[[Array], ArrayLike]
SPLIT = {1: 16, 2: 8}  # steps along each axis of a rough cell, by dimension
MAX_ROUGH_CELLS = {1: 48, 2: 2048}
LINE_CELLS = 1024  # in which a line is searched for roughness
MAX_LINE_CELLS = 2**14  # to which that is doubled for a target that is rough all over


@dataclass(frozen=True, eq=False)
class Rule:
    """A grid and some extra nodes, each with their weights and the target's values."""

    grid: Grid
    weights: Array
    values: Array
    extra: Array
    extra_weights: Array = field(default_factory=lambda: np.empty(0))
    extra_values: Array = field(default_factory=lambda: np.empty(0))


def call(target: Function, points: Array) -> Array:
    if not callable(target):
        raise InputError(f"target must be a function of an (m, d) array, not {target!r}.")
    return finite_vector(target(points.copy()), len(points), "The target's result")


class Quadrature:
    """Rules of any size for one target, which also see its kinks, jumps and spikes between nodes."""

    def __init__(self, domain: Domain, target: Function) -> None:
        self.domain, self.target = domain, target
        self._rules: dict[int, Rule] = {}

    def rule(self, size: int) -> Rule:
        if size not in self._rules:
            on_line = self.domain.dim == 1
            grid = self.domain.grid(max(size, self._rough.least_size) if on_line else size)
            rule = Rule(grid, grid.weights, call(self.target, grid.points), grid.points[:0])
            if grid.axes:
                rule = self._rough.added_to(rule) if on_line else self._along_creases(rule, grid.steps)
            self._rules[size] = rule
        return self._rules[size]

    def _patches(self, grid: Grid, centres: Array, steps: Array) -> tuple[Array, Array]:
        """Points across each cell, shape (cells, k, d), and the target there, shape (cells, k)."""
        offsets = _patch(len(steps)).offsets
        points = grid.chart((centres[:, None] + offsets * steps).reshape(-1, len(steps)))
        values = call(self.target, points) if len(points) else np.empty(0)
        shape = (len(centres), len(offsets))
        return points.reshape(*shape, self.domain.d), values.reshape(shape)

    @cached_property
    def _rough(self) -> _RoughCells:
        """Search a line once for every size of grid, and split twice where the target bends most."""
        patch, limit = _patch(1), MAX_ROUGH_CELLS[1]
        size = round(LINE_CELLS * self.domain.gaps_per_turn(1))
        while True:
            grid = self.domain.grid(size)
            (axis,), step = grid.axes, np.diff(grid.axes[0][:2])
            points, values = self._patches(grid, axis[:, None], step)
            roughness, scale = np.abs(values @ patch.unexplained).max(axis=1), np.abs(values).max()
            bend = np.abs(values[:, 0] + values[:, -1] - 2 * values[:, SPLIT[1] // 2])
            widespread = np.count_nonzero((roughness > 1e-6 * scale) | (bend > 0.003 * scale)) > limit
            if not widespread or len(axis) >= MAX_LINE_CELLS:
                break
            size *= 2
        cells = np.argsort(np.maximum(roughness, bend - 0.003 * scale))[-limit:]
        needed = roughness[cells] > max(1e-5 * roughness.max(), 1e-11 * scale)
        cells = cells[needed | (bend[cells] > 0.003 * scale)]
        weights = grid.weights[cells, None] * patch.shares
        centres = (axis[cells, None] + patch.offsets.T * step).reshape(-1, 1)
        inner_points, inner = self._patches(grid, centres, step / SPLIT[1])
        bulge = np.abs(inner @ patch.nonlinear).max(axis=1)
        sharp = np.argsort(bulge)[-limit // 4 :]
        sharp = sharp[bulge[sharp] > 0.3 * bulge.max(initial=0)]
        inner_weights = weights.flat[sharp][:, None] * patch.shares
        weights.flat[sharp] = 0
        return _RoughCells(
            size,
            np.append(axis - step / 2, axis[-1] + step / 2),
            np.cumsum(np.append(0, np.isin(np.arange(len(axis)), cells))) * step,
            np.append(points[cells], inner_points[sharp]).reshape(-1, 1),
            np.append(weights, inner_weights),
            np.append(values[cells], inner[sharp]),
        )

    def _along_creases(self, plain: Rule, steps: Array) -> Rule:
        """A crease crosses hundreds of cells, so each keeps five points: those that stick out most
        from its plane, for the maximum, and three quantiles between them, for the integral."""
        grid, patch = plain.grid, _patch(2)
        cells = self._suspects(grid, steps, np.abs(plain.values).max())
        points, values = self._patches(grid, product(*grid.axes)[cells], steps)
        roughness = np.abs(values @ patch.unexplained).max(axis=1)
        rough = np.argsort(roughness)[-MAX_ROUGH_CELLS[2] :]
        rough = rough[roughness[rough] > 1e-3 * roughness.max(initial=0)]
        bulge = values[rough] @ patch.nonlinear
        order = np.argsort(bulge, axis=1)
        reached = np.cumsum(patch.shares[order], axis=1)[..., None]
        quantiles = (reached < [0, 1 / 6, 1 / 2, 5 / 6, 1 - 1e-9]).sum(axis=1)
        picks = rough[:, None], np.take_along_axis(order, quantiles, axis=1)
        weights = grid.weights[cells[rough], None] * [0, 1 / 3, 1 / 3, 1 / 3, 0]
        extra = points[picks].reshape(-1, self.domain.d)
        rest = grid.weights.copy()
        rest[cells[rough]] = 0
        return Rule(grid, rest, plain.values, extra, weights.ravel(), values[picks].ravel())

    def _suspects(self, grid: Grid, steps: Array, scale: float) -> Indices:
        """Nodes of a two-dimensional grid at which an eighth difference of the target peaks."""
        padded = [a[0] + h * np.arange(-4, len(a) + 4) for a, h in zip(grid.axes, steps, strict=True)]
        values = call(self.target, grid.chart(product(*padded))).reshape(len(padded[0]), -1)
        suspect = np.zeros(grid.shape, bool)
        for axis, strip in enumerate([values[:, 4:-4], values[4:-4]]):
            size = np.abs(np.diff(strip, 8, axis=axis))
            suspect |= (size > 1e-3 * scale) & (size >= 0.7 * maximum_filter1d(size, 9, axis=axis))
        return np.flatnonzero(suspect)


@dataclass(frozen=True, eq=False)
class _RoughCells:
    """The stretches of a line that have nodes of their own."""

    least_size: int
    edges: Array  # of all cells, in the grid's coordinate
    covered: Array  # the length of the rough cells before each edge
    points: Array
    weights: Array
    values: Array

    def added_to(self, plain: Rule) -> Rule:
        (axis,) = plain.grid.axes
        step, turn = axis[1] - axis[0], (axis[1] - axis[0]) * plain.grid.size
        bounds = np.append(axis - step / 2, axis[-1] + step / 2)
        # On a circle, the first cell also covers the last nodes.
        taken = sum(np.diff(np.interp(bounds - lap, self.edges, self.covered)) for lap in (0, turn))
        rest = plain.weights * np.maximum(1 - taken / step, 0)
        return Rule(plain.grid, rest, plain.values, self.points, self.weights, self.values)


@dataclass(frozen=True, eq=False)
class _Patch:
    """Points across a unit cell, edges included."""

    offsets: Array
    shares: Array  # trapezoidal weights
    unexplained: Array  # maps values to what a smooth fit leaves over
    nonlinear: Array  # and to what a linear fit leaves over


@cache
def _patch(dim: int) -> _Patch:
    axis = np.linspace(-0.5, 0.5, SPLIT[dim] + 1)
    offsets = product(*[axis] * dim)
    shares = np.where(np.abs(offsets) == 0.5, 0.5, 1).prod(axis=1)
    smooth = legvander(2 * axis, min(SPLIT[dim] // 2 - 1, 9))
    fits = (smooth if dim == 1 else np.kron(smooth, smooth), np.insert(offsets, 0, 1, axis=1))
    unexplained, nonlinear = (np.eye(len(offsets)) - A @ np.linalg.pinv(A) for A in fits)
    return _Patch(offsets, shares / shares.sum(), unexplained, nonlinear)
