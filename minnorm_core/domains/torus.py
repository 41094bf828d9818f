"""The torus [−1/2, 1/2)^d with its probability measure."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree, Voronoi

from ..support.arrays import Array, whole_number
from .base import Domain
from .grid import Grid, product, tensor_grid

MAX_DIMENSION = 64


def wrap(X: Array) -> Array:
    """The representative in [−1/2, 1/2), without rounding error."""
    wrapped = X - np.rint(X)
    return np.where(wrapped == 0.5, -0.5, wrapped)


@dataclass(frozen=True)
class Torus(Domain):
    """T^d, of period 1 in each coordinate. T¹ is the circle."""

    d: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", whole_number(self.d, "d", 1, MAX_DIMENSION))

    @property
    def name(self) -> str:
        return "the circle" if self.d == 1 else f"the {self.d}-dimensional torus"

    @property
    def measure(self) -> float:
        return 1.0

    def from_cube(self, U: Array) -> Array:
        return wrap(U - 0.5)

    def distance(self, X: Array, Z: Array) -> Array:
        return np.sqrt(self.squared_distance(X, Z))

    def squared_distance(self, X: Array, Z: Array) -> Array:
        steps = (X[..., axis] - Z[..., axis] for axis in range(self.d))
        return np.asarray(sum(np.square(step - np.rint(step)) for step in steps))

    def smooth_coordinates(self, X: Array) -> Array:
        return np.sin(2 * np.pi * X)

    def confine(self, X: Array) -> Array:
        return wrap(X)

    def voronoi_edges(self, X: Array) -> Array:
        """Segments (m, 2, 2) that bound the cells of X on T². Some reach beyond the unit square."""
        diagram = self._periodic_voronoi(X)
        ridges = np.array(diagram.ridge_vertices)
        segments = diagram.vertices[ridges[(ridges >= 0).all(axis=1)]]
        return segments[((segments.min(axis=1) < 0.5) & (segments.max(axis=1) > -0.5)).all(axis=1)]

    def _admit(self, X: Array, name: str) -> Array:
        return wrap(X)

    def _tree(self, X: Array) -> KDTree:
        return KDTree(X % 1 % 1, boxsize=1)  # twice, since −1e-20 % 1 rounds to 1

    def _hole_candidates(self, X: Array) -> Array:
        if self.d == 2:
            return wrap(self._periodic_voronoi(X).vertices)
        x = np.sort(X, axis=0)
        return wrap(x + np.diff(x, axis=0, append=x[:1] + 1) / 2)

    def _periodic_voronoi(self, X: Array) -> Voronoi:
        """The diagram of X and of those periodic copies whose cells can touch the unit square."""
        coarse = self.grid(16).points
        reach = self.distance(coarse, X[self.nearest(X, coarse)]).max() + 1 / 16
        shifts = np.arange(-2.0, 3.0)
        copies = (product(shifts, shifts)[:, None] + X).reshape(-1, 2)
        return Voronoi(copies[(np.abs(copies) <= 0.5 + 2 * reach).all(axis=1)])

    def _tensor_grid(self, size: int) -> Grid:
        axis = np.arange(size) / size - 0.5
        return tensor_grid(size, (axis,) * self.d, wrap, np.ones(size), self.measure)
