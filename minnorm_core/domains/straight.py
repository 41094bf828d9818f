"""What the interval and the real line share."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from ..support.arrays import Array
from .base import Domain


@dataclass(frozen=True)
class Straight(Domain):
    """Part of ℝ with Lebesgue measure, whose samplers and h_X cover [−half, half]."""

    d: int = field(default=1, init=False, repr=False)
    half: ClassVar[float]

    @property
    def measure(self) -> float:
        return 2 * self.half

    def from_cube(self, U: Array) -> Array:
        return self.half * (2 * U - 1)

    def distance(self, X: Array, Z: Array) -> Array:
        return np.abs(X - Z)[..., 0]

    def _hole_candidates(self, X: Array) -> Array:
        x = np.sort(X, axis=0)
        return np.vstack([(x[1:] + x[:-1]) / 2, [[-self.half], [self.half]]]).clip(-self.half, self.half)
