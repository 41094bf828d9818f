"""The real line with Lebesgue measure."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Array
from .grid import Grid
from .straight import Straight

STRETCH = 12.0


@dataclass(frozen=True)
class Line(Straight):
    """ℝ. Points may lie anywhere, and E_q covers all of it, on grids that are even in arctan(x/12).

    Finitely many samples always leave an infinite hole, so samplers and h_X keep to [−6, 6].
    """

    half = 6.0

    @property
    def name(self) -> str:
        return "the real line"

    def smooth_coordinates(self, X: Array) -> Array:
        """A wave that dies away, so that the targets are integrable."""
        return X / 2 * np.exp((1 - (X / 2) ** 2) / 2)

    def gaps_per_turn(self, n: int) -> float:
        return 3.0 * n

    def _admit(self, X: Array, name: str) -> Array:
        return X

    def _tensor_grid(self, size: int) -> Grid:
        angles = np.pi * ((np.arange(size) + 0.5) / size - 0.5)
        weights = np.pi / size * STRETCH / np.cos(angles) ** 2
        return Grid(_chart(angles[:, None]), weights, (angles,), _chart, size)


def _chart(angles: Array) -> Array:
    return STRETCH * np.tan(angles)
