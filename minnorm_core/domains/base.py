"""What every domain provides, and the geometry that follows from its metric."""

import math
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from ..support.arrays import EPS, Array, Indices, finite_array
from ..support.errors import InputError
from .grid import Grid, kronecker

COINCIDENT = 2e-15  # points this close differ only by the rounding of their coordinates
SCATTERED_POINTS = 4096


class Hole(NamedTuple):
    """The largest ball without a sample. Unless `exact`, its radius is a lower estimate of h_X."""

    centre: Array
    radius: float
    exact: bool


class Pair(NamedTuple):
    """The two closest distinct samples, shape (2, d), and q_X: half their distance."""

    points: Array
    radius: float


class Domain(ABC):
    """A metric measure space whose points have `d` coordinates.

    >>> mn.Torus(1).mesh_norm([0, 0.25]), mn.Torus(1).separation_radius([0, 0.25])
    (0.375, 0.125)
    """

    d: int

    @property
    @abstractmethod
    def name(self) -> str:
        """Its name within a sentence."""

    @property
    def dim(self) -> int:
        """The number of independent directions."""
        return self.d

    @property
    @abstractmethod
    def measure(self) -> float:
        """μ of the part that `from_cube` fills: all of the domain, if it is compact."""

    @abstractmethod
    def from_cube(self, U: Array) -> Array:
        """Map [0, 1]^dim onto the domain so that uniform points stay uniform."""

    @abstractmethod
    def distance(self, X: Array, Z: Array) -> Array:
        """Distances between points on the last axis, broadcast over the others."""

    @abstractmethod
    def smooth_coordinates(self, X: Array) -> Array:
        """`d` analytic functions of lowest degree with range [−1, 1], to build targets from."""

    @abstractmethod
    def _admit(self, X: Array, name: str) -> Array:
        """The canonical form of each row. Refuses points that are off the domain."""

    @abstractmethod
    def _hole_candidates(self, X: Array) -> Array:
        """Points among which the one farthest from X must be. Called for dim ≤ 2 only."""

    @abstractmethod
    def _tensor_grid(self, size: int) -> Grid:
        """A grid with `size` nodes round a full turn. Called for dim ≤ 2 only."""

    def points(self, X: ArrayLike, name: str = "X") -> Array:
        """X as an (n, d) array of points of the domain."""
        array = finite_array(X, name)
        if array.ndim <= 1 and self.d == 1:
            array = array.reshape(-1, 1)
        if array.ndim != 2 or array.shape[1] != self.d:
            raise InputError(f"{name} must have shape (n, {self.d}) on {self.name}, not {array.shape}.")
        return self._admit(array, name)

    def sites(self, X: ArrayLike, name: str = "X") -> Array:
        """`points`, with those that differ only by the rounding of X as given made equal.

        That rounding is coarse in float32, and far along a period.
        """
        points = self.points(X, name)
        given = np.asarray(X)
        precision = float(np.finfo(given.dtype).eps) if given.dtype.kind == "f" else EPS
        slack = 2 * precision * np.abs(given.astype(float).reshape(points.shape)).max(axis=1)
        return self._snapped(points, slack) if slack.max(initial=0) > COINCIDENT else points

    def confine(self, X: Array) -> Array:
        """The nearest points of the domain. X has any shape that ends in d."""
        return X

    def mesh_norm(self, X: ArrayLike) -> float:
        """h_X = max_y min_x dist(x, y). Exact up to two dimensions, a lower estimate beyond."""
        return self.largest_hole(X).radius

    def separation_radius(self, X: ArrayLike) -> float:
        """q_X: half the smallest distance between distinct points, or ∞ for a single point."""
        return self.closest_pair(X).radius

    def largest_hole(self, X: ArrayLike) -> Hole:
        return self._hole(self.distinct(self.sites(X))[0])

    def closest_pair(self, X: ArrayLike) -> Pair:
        return self._pair(self.distinct(self.sites(X))[0])

    def geometry(self, X: ArrayLike) -> tuple[Hole, Pair]:
        X = self.distinct(self.sites(X))[0]
        return self._hole(X), self._pair(X)

    def nearest(self, X: Array, Z: Array) -> Indices:
        """For each row of Z, the index of the closest row of X."""
        return np.asarray(self._tree(X).query(Z)[1])

    def distinct(self, X: Array) -> tuple[Array, Indices]:
        """The distinct points of X in order of appearance, and which of them each row is."""
        if not len(X):
            raise InputError("X is empty: at least one sample is needed.")
        first, group = np.unique(self._leaders(X, np.full(len(X), COINCIDENT / 2)), return_inverse=True)
        return X[first], group

    def spread(self, count: int) -> Array:
        """`count` evenly spread points, the same each time, led by the two extreme ones."""
        return self.from_cube(self.spread_in_cube(count))

    def spread_in_cube(self, count: int) -> Array:
        corners = np.repeat([[0.0], [1.0]], self.dim, axis=1)
        return np.vstack([corners, kronecker(count - 2, self.dim)])

    def grid(self, size: int) -> Grid:
        """A quadrature rule with `size` nodes round a full turn; scattered beyond two dimensions."""
        return _grid(self, size if self.dim <= 2 else 0)

    def gaps_per_turn(self, n: int) -> float:
        """How many gaps between n even samples a full turn crosses."""
        return float(n ** (1 / self.dim))

    def _snapped(self, X: Array, slack: Array) -> Array:
        return X[self._leaders(X, slack)]

    def _leaders(self, X: Array, slack: Array) -> Indices:
        """For each row, the first row that is the same point, if each may be off by its slack."""
        # The usual case, told quickly: all points differ in their first coordinate, even across a period.
        first = np.sort(X[:, 0] % 1)
        if np.diff(first, append=first[0] + 1).min() > 8 * slack.max():
            return np.arange(len(X))
        # Exact repeats go first, since m copies of one point would make m² close pairs.
        unique, kept, labels = np.unique(X, axis=0, return_index=True, return_inverse=True)
        slack = slack[kept]
        i, j = self._tree(unique).query_pairs(2 * slack.max(), output_type="ndarray").T
        close = self.distance(unique[i], unique[j]) <= slack[i] + slack[j]
        if close.any():
            graph = coo_array((np.ones(close.sum()), (i[close], j[close])), shape=(len(unique),) * 2)
            labels = connected_components(graph, directed=False)[1][labels]
        return np.unique(labels, return_index=True)[1][labels]

    def _hole(self, X: Array) -> Hole:
        exact = self.dim <= 2
        candidates = self._hole_candidates(X) if exact else self._climb_away(X)
        radii = self.distance(candidates, X[self.nearest(X, candidates)])
        return Hole(candidates[radii.argmax()], float(radii.max()), exact)

    def _pair(self, X: Array) -> Pair:
        if len(X) == 1:
            return Pair(X[[0, 0]], math.inf)
        tree = self._tree(X)
        neighbours = np.asarray(tree.query(tree.data, k=2)[1])[:, 1]
        gaps = self.distance(X, X[neighbours])
        first = gaps.argmin()
        return Pair(X[[first, neighbours[first]]], float(gaps[first] / 2))

    def _tree(self, X: Array) -> KDTree:
        """A search tree whose distances are ordered like the domain's."""
        return KDTree(X)

    def _climb_away(self, X: Array) -> Array:
        """Local maxima of the distance to X, by random search from the best of a coarse sample."""
        tree = self._tree(X)
        rng = np.random.Generator(np.random.PCG64(0))
        U = kronecker(1024, self.dim)
        for step in np.geomspace(0.25, 1e-3, 16):
            best = U[np.argsort(tree.query(self.from_cube(U))[0])[-8:]]
            trials = best + step * rng.uniform(-1, 1, (16, *best.shape))
            U = np.vstack([best, trials.reshape(-1, self.dim) % 1])
        return self.from_cube(U)


@lru_cache(maxsize=32)
def _grid(domain: Domain, size: int) -> Grid:
    if size:
        return domain._tensor_grid(size)
    weights = np.full(SCATTERED_POINTS, domain.measure / SCATTERED_POINTS)
    return Grid(domain.spread(SCATTERED_POINTS), weights)
