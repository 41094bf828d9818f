"""The interval [−1, 1] with Lebesgue measure."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import EPS, Array
from ..errors import InputError
from .base import Domain
from .grid import Grid, polar_axis, tensor_grid


@dataclass(frozen=True)
class Interval(Domain):
    """[−1, 1]. Its grids are even in θ, where x = cos θ, since polynomials oscillate evenly there."""

    d: int = field(default=1, init=False, repr=False)

    @property
    def name(self) -> str:
        return "the interval [−1, 1]"

    @property
    def measure(self) -> float:
        return 2.0

    def from_cube(self, U: Array) -> Array:
        return 2 * U - 1

    def distance(self, X: Array, Z: Array) -> Array:
        return np.abs(X - Z)[..., 0]

    def smooth_coordinates(self, X: Array) -> Array:
        return X

    def gaps_per_turn(self, n: int) -> float:
        return 2.0 * n

    def _admit(self, X: Array, name: str) -> Array:
        outside = np.flatnonzero(np.abs(X) > 1 + 4 * EPS)
        if len(outside):
            row = outside[0]
            raise InputError(f"{name} must lie in {self.name}, but row {row} is {X[row, 0]}.")
        return X.clip(-1, 1)

    def _hole_candidates(self, X: Array) -> Array:
        x = np.sort(X, axis=0)
        return np.vstack([(x[1:] + x[:-1]) / 2, [[-1.0], [1.0]]])

    def _tensor_grid(self, size: int) -> Grid:
        angles, density = polar_axis(size // 2)
        return tensor_grid(size, (angles,), np.cos, density, self.measure)
