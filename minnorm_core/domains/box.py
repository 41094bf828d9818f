"""The box [−1/2, 1/2]^d with Lebesgue measure. Unlike the torus, it joins no edges."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.spatial import Voronoi

from ..support.arrays import Array, whole_number
from ..support.errors import InputError
from .base import Domain
from .grid import Grid, product

MAX_DIMENSION = 256
OVERSHOOT = 3e-7  # what rescaling to the box can leave, even in float32
MIRROR = 0.5 + 1e-7  # just outside, so that a point on an edge is not its own image


def fold(X: Array) -> Array:
    """Reflected in the faces until it lies inside."""
    return np.where(np.abs(X) <= 0.5, X, np.abs((X - 0.5) % 2 - 1) - 0.5)


@dataclass(frozen=True)
class Box(Domain):
    """[−1/2, 1/2]^d. A full turn runs across it and back."""

    d: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", whole_number(self.d, "d", 1, MAX_DIMENSION))

    @property
    def name(self) -> str:
        return f"the {self.d}-dimensional box with sides [−1/2, 1/2]"

    @property
    def measure(self) -> float:
        return 1.0

    def from_cube(self, U: Array) -> Array:
        return U - 0.5

    def distance(self, X: Array, Z: Array) -> Array:
        return np.linalg.norm(X - Z, axis=-1)

    def smooth_coordinates(self, X: Array) -> Array:
        return np.sin(np.pi * X)

    def confine(self, X: Array) -> Array:
        return X.clip(-0.5, 0.5)

    def gaps_per_turn(self, n: int) -> float:
        return 2 * super().gaps_per_turn(n)

    def voronoi_edges(self, X: Array) -> Array:
        """Segments (m, 2, 2) that bound the cells of distinct X in the square."""
        diagram = _mirrored_voronoi(X)
        inner = (diagram.ridge_points < len(X)).all(axis=1)
        return self.confine(diagram.vertices[np.array(diagram.ridge_vertices)[inner]])

    def _admit(self, X: Array, name: str) -> Array:
        outside = np.flatnonzero((np.abs(X) > 0.5 + OVERSHOOT).any(axis=1))
        if len(outside):
            raise InputError(f"{name} must lie in {self.name}, but row {outside[0]} is {X[outside[0]]}.")
        return self.confine(X)

    def _hole_candidates(self, X: Array) -> Array:
        if self.d == 2:
            return self.confine(_mirrored_voronoi(X).vertices)
        x = np.sort(X, axis=0)
        return np.vstack([(x[1:] + x[:-1]) / 2, [[-0.5], [0.5]]])

    def _tensor_grid(self, size: int) -> Grid:
        axis = np.linspace(-0.5, 0.5, size // 2 + 1)
        shares = np.where(np.abs(axis) == 0.5, 0.5, 1) / (len(axis) - 1)
        weights = reduce(np.kron, [shares] * self.d)
        return Grid(product(*[axis] * self.d), weights, (axis,) * self.d, fold, size)


def _mirrored_voronoi(X: Array) -> Voronoi:
    """With its image in each edge, every point's cell ends at the square."""
    images = [
        np.where(np.arange(2) == axis, 2 * side - X, X) for axis in (0, 1) for side in (-MIRROR, MIRROR)
    ]
    return Voronoi(np.vstack([X, *images]))
