"""ℝ^d under the standard Gaussian measure."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ..support.arrays import Array, whole_number
from ..support.errors import InputError
from .base import Domain, Hole
from .grid import Grid

MAX_DIMENSION = 100_000
EDGE = 2.0**-54  # keeps the corners of the cube finite


@dataclass(frozen=True)
class Gaussian(Domain):
    """Points whose d coordinates are independent and standard normal."""

    d: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", whole_number(self.d, "d", 1, MAX_DIMENSION))

    @property
    def name(self) -> str:
        return f"the standard Gaussian in {self.d} dimensions"

    @property
    def measure(self) -> float:
        return 1.0

    def from_cube(self, U: Array) -> Array:
        return ndtri(U.clip(EDGE, 1 - 2 * EDGE))

    def distance(self, X: Array, Z: Array) -> Array:
        return np.linalg.norm(X - Z, axis=-1)

    def smooth_coordinates(self, X: Array) -> Array:
        return np.tanh(X)

    def spread_in_cube(self, count: int) -> Array:
        """Random, since even sequences are correlated in so many dimensions."""
        return np.random.Generator(np.random.PCG64(0)).random((count, self.d))

    def _admit(self, X: Array, name: str) -> Array:
        return X

    def _hole(self, X: Array) -> Hole:
        return Hole(np.full(self.d, np.inf), np.inf, exact=True)

    def _hole_candidates(self, X: Array) -> Array:
        raise InputError("Any finite set leaves an infinite hole in ℝ^d.")

    def _tensor_grid(self, size: int) -> Grid:
        points = self.spread(size**self.d)
        return Grid(points, np.full(len(points), 1 / len(points)))
