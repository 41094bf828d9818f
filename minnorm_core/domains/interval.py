"""The interval [−1, 1] with Lebesgue measure."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Array
from ..support.errors import InputError
from .grid import Grid, polar_axis, tensor_grid
from .straight import Straight

OVERSHOOT = 3e-7  # what rescaling to the interval can leave, even in float32


@dataclass(frozen=True)
class Interval(Straight):
    """[−1, 1]. Its grids are even in θ, where x = cos θ, since polynomials oscillate evenly there."""

    half = 1.0

    @property
    def name(self) -> str:
        return "the interval [−1, 1]"

    def smooth_coordinates(self, X: Array) -> Array:
        return X

    def confine(self, X: Array) -> Array:
        return X.clip(-1, 1)

    def gaps_per_turn(self, n: int) -> float:
        return 2.0 * n

    def _admit(self, X: Array, name: str) -> Array:
        outside = np.flatnonzero(np.abs(X) > 1 + OVERSHOOT)
        if len(outside):
            row = outside[0]
            raise InputError(f"{name} must lie in {self.name}, but row {row} is {X[row, 0]}.")
        return X.clip(-1, 1)

    def _tensor_grid(self, size: int) -> Grid:
        angles, density = polar_axis(size // 2)
        return tensor_grid(size, (angles,), np.cos, density, self.measure)
