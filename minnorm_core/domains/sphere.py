"""The unit sphere in R^d with its unnormalised surface measure and geodesic distance."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial import ConvexHull, QhullError
from scipy.special import betaincinv

from ..support.arrays import EPS, Array, Indices, whole_number
from ..support.errors import InputError
from .base import COINCIDENT, Domain
from .grid import Grid, polar_axis, tensor_grid

MAX_DIMENSION = 64
RADIUS_TOLERANCE = 1e-3  # admits coordinates typed to three decimals


def surface_area(d: int) -> float:
    return 2 * math.pi ** (d / 2) / math.gamma(d / 2)


def from_angles(angles: Array) -> Array:
    """Points of S² from rows (colatitude, longitude)."""
    theta, phi = angles[..., 0], angles[..., 1]
    return np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], -1)


def normalised(X: Array) -> Array:
    return X / np.linalg.norm(X, axis=-1, keepdims=True)


@dataclass(frozen=True)
class Sphere(Domain):
    """S^(d−1). The last coordinate points north."""

    d: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", whole_number(self.d, "d", 3, MAX_DIMENSION))

    @property
    def name(self) -> str:
        return f"the unit sphere in {self.d} dimensions"

    @property
    def dim(self) -> int:
        return self.d - 1

    @property
    def measure(self) -> float:
        return surface_area(self.d)

    def from_cube(self, U: Array) -> Array:
        longitude = 2 * np.pi * (U[:, -1] - 0.5)
        X = np.column_stack([np.cos(longitude), np.sin(longitude)])
        for dim, u in enumerate(U.T[-2::-1], start=2):
            height = 2 * betaincinv(dim / 2, dim / 2, u) - 1
            X = np.column_stack([X * np.sqrt(1 - height**2)[:, None], height])
        return X

    def distance(self, X: Array, Z: Array) -> Array:
        # Unlike arccos, this keeps its digits at equal and at antipodal points.
        return 2 * np.arctan2(np.linalg.norm(X - Z, axis=-1), np.linalg.norm(X + Z, axis=-1))

    def smooth_coordinates(self, X: Array) -> Array:
        return X

    def confine(self, X: Array) -> Array:
        return normalised(X)

    def gaps_per_turn(self, n: int) -> float:
        return float(2 * math.pi * (n / self.measure) ** (1 / self.dim))

    def antipodal_pairs(self, X: Array) -> tuple[Indices, Array]:
        """Rows (i, j) of distinct X with x_i = −x_j, and the direction x_i of each."""
        opposite = self.nearest(X, -X)
        paired = np.linalg.norm(X + X[opposite], axis=1) <= COINCIDENT
        first = np.flatnonzero(paired & (np.arange(len(X)) < opposite))
        return np.column_stack([first, opposite[first]]), X[first]

    def voronoi_edges(self, X: Array) -> Array:
        """Arcs (m, 2, 3), each shorter than π, that bound the cells of distinct X on S²."""
        if hull := _hull(X):
            vertices = hull.equations[:, :3]
            facet, side = np.nonzero(hull.neighbors > np.arange(len(vertices))[:, None])
            start = vertices[facet]
            end = vertices[hull.neighbors[facet, side]]
            middle = start + end  # the normals of neighbouring facets are less than π apart
        elif len(X) > 1:  # points on one circle: the cells are lunes about its axis
            *plane, axis = np.linalg.svd(X - X[0])[2]
            angles = np.sort(np.arctan2(X @ plane[1], X @ plane[0]))
            angles += np.diff(angles, append=angles[0] + 2 * np.pi) / 2
            middle = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.array(plane)
            start, end = np.tile(axis, (len(X), 1)), np.tile(-axis, (len(X), 1))
        else:
            return np.empty((0, 2, 3))
        middle = normalised(middle)
        return np.vstack([np.stack([start, middle], axis=1), np.stack([middle, end], axis=1)])

    def _admit(self, X: Array, name: str) -> Array:
        with np.errstate(over="ignore"):
            lengths = np.linalg.norm(X, axis=1, keepdims=True)
        off = np.flatnonzero(np.abs(lengths - 1) > RADIUS_TOLERANCE)
        if len(off):
            raise InputError(
                f"{name} must lie on {self.name}, but row {off[0]} has length "
                f"{lengths[off[0], 0]:.6g}. Divide each row by its length."
            )
        return np.where(np.abs(lengths - 1) <= 4 * EPS, X, X / lengths)

    def _snapped(self, X: Array, slack: Array) -> Array:
        """Opposite points are made exactly opposite too, since the NTK cannot fit every such pair."""
        both = np.stack([X, -X], axis=1).reshape(-1, self.d)
        return super()._snapped(both, np.repeat(slack, 2))[::2]

    def _hole_candidates(self, X: Array) -> Array:
        # Facet normals are the Voronoi vertices; points on one circle have its axis instead.
        axis = np.linalg.svd(np.vstack([X - X[0], np.zeros((2, 3))]), full_matrices=False)[2][-1]
        candidates = [axis, -axis]
        if hull := _hull(X):
            candidates.extend(hull.equations[:, :3])
        # Within one hemisphere, the hole is opposite the point of the hull nearest the origin.
        from scipy.optimize import nnls  # slow to import, and only S² needs it

        closest = nnls(np.vstack([X.T, np.ones(len(X))]), np.array([0.0, 0, 0, 1]))[0] @ X
        if closest.any():
            candidates.append(-normalised(closest))
        return np.array(candidates)

    def _tensor_grid(self, size: int) -> Grid:
        angles, density = polar_axis(size // 2)
        longitudes = 2 * np.pi * (np.arange(size) / size - 0.5)
        return tensor_grid(size, (angles, longitudes), from_angles, density, self.measure)


def _hull(X: Array) -> ConvexHull | None:
    """None if the points lie in one plane."""
    try:
        return ConvexHull(X)
    except QhullError:
        return None
