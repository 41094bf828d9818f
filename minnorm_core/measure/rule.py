"""A quadrature rule with a target's values on it, and the patch with which cells are inspected."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike

from ..domains import Grid
from ..domains.grid import product
from ..support.arrays import Array, finite_vector
from ..support.errors import InputError

type Function = Callable[[Array], ArrayLike]
SPLIT = {1: 16, 2: 8}  # steps along each axis of a patch, by dimension


@dataclass(frozen=True, eq=False)
class Rule:
    """A grid and some extra nodes, each with their weights and the target's values."""

    grid: Grid
    weights: Array
    values: Array
    extra: Array
    extra_weights: Array = field(default_factory=lambda: np.empty(0))
    extra_values: Array = field(default_factory=lambda: np.empty(0))

    @classmethod
    def plain(cls, grid: Grid, target: Function) -> Rule:
        return cls(grid, grid.weights, call(target, grid.points), grid.points[:0])

    def with_nodes(self, points: Array, values: Array, weights: Array | float = 0.0) -> Rule:
        """Nodes without weight count only for the maximum."""
        return replace(
            self,
            extra=np.vstack([self.extra, points.reshape(-1, self.extra.shape[1])]),
            extra_weights=np.append(self.extra_weights, np.broadcast_to(weights, values.shape)),
            extra_values=np.append(self.extra_values, values),
        )


def call(target: Function, points: Array) -> Array:
    """The target's values at points whose last axis holds their coordinates."""
    if not callable(target):
        raise InputError(f"target must be a function of an (m, d) array, not {target!r}.")
    rows = points.reshape(-1, points.shape[-1])
    if not len(rows):
        return np.empty(points.shape[:-1])
    result: Any = target(rows.copy())
    try:
        return finite_vector(result, len(rows), "The target's result").reshape(points.shape[:-1])
    except InputError:
        if np.size(result) == len(rows) and np.asarray(result).dtype.kind == "f" and np.isinf(result).any():
            raise pole_at(rows[np.isinf(result).argmax()]) from None
        raise


def pole_at(point: Array) -> InputError:
    place = ", ".join(f"{round(value, 9) + 0:.4g}" for value in point)
    return InputError(f"The target has a pole at ({place}): it is unbounded there, and so is every error.")


@dataclass(frozen=True, eq=False)
class Patch:
    """Points across a unit cell, edges included."""

    offsets: Array
    shares: Array  # trapezoidal weights
    unexplained: Array  # maps values to what a smooth fit leaves over
    nonlinear: Array  # and to what a linear fit leaves over

    def across(self, grid: Grid, centres: Array, steps: Array) -> Array:
        """Its points in the cells with these centres and sides, shape (cells, k, d)."""
        return grid.chart(centres[:, None] + self.offsets * steps)


@cache
def patch_in(dim: int) -> Patch:
    axis = np.linspace(-0.5, 0.5, SPLIT[dim] + 1)
    offsets = product(*[axis] * dim)
    shares = np.where(np.abs(offsets) == 0.5, 0.5, 1).prod(axis=1)
    polynomials = legvander(2 * axis, SPLIT[dim] // 2 - 1)
    smooth = polynomials if dim == 1 else np.kron(polynomials, polynomials)
    linear = np.insert(offsets, 0, 1, axis=1)
    return Patch(offsets, shares / shares.sum(), _residual_map(smooth), _residual_map(linear))


def _residual_map(A: Array) -> Array:
    return np.eye(len(A)) - A @ np.linalg.pinv(A)
