"""Real spherical harmonics in any dimension, and the subset that the NTK is built from."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import null_space

from ..domains import Grid, Sphere
from ..support.arrays import Array, Indices
from .base import Basis, BlindSpot, Modes, Synthesis, tabulated, without_subnormals


def multiplicity(d: int, degree: int) -> int:
    """N_ℓ: the number of harmonics of one degree on the sphere in R^d."""
    below = math.comb(degree + d - 3, d - 1) if degree > 1 else 0
    return math.comb(degree + d - 1, d - 1) - below


@dataclass(frozen=True)
class Harmonics(Basis):
    """Orthonormal harmonics on S^(d−1), by degree.

    Each is a harmonic of degree m on the equator times a function of the last coordinate. Within
    a degree they follow the equator's order, so on S² it is m = 0, cos φ, sin φ, cos 2φ, …
    """

    d: int = 3
    orthonormal = True
    has_transform = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", self.domain.d)

    @property
    def domain(self) -> Sphere:
        return Sphere(self.d)

    @staticmethod
    def has_degree(degree: int) -> bool:
        return True

    def modes(self, p: int) -> Modes:
        degree = self._degrees(p)
        return Modes(degree, degree * (degree + self.d - 2.0))

    def values(self, X: Array, p: int) -> Array:
        return _harmonics(X, self._degrees(p)).T

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        if not grid.axes:
            return tabulated(self, grid, p, dtype)
        degree = self._degrees(p)
        top = int(degree[-1])
        slot = _slots(degree)
        profiles, circle = _factors(grid, top, np.dtype(dtype))

        def separable(coefficients: Array) -> Array:
            table = np.zeros((len(circle), len(coefficients), top + 1), dtype)
            table[slot, :, degree] = coefficients.T
            rings = (table @ profiles).reshape(len(circle), -1)
            return (rings.T @ circle).reshape(len(coefficients), -1)

        return separable

    def _degrees(self, p: int) -> Indices:
        return _first_degrees(self.d, self.has_degree, p)


@dataclass(frozen=True)
class NTKHarmonics(Harmonics):
    """The harmonics of degree 0, 1, 2, 4, 6, …: those in the neural tangent kernel's expansion."""

    @staticmethod
    def has_degree(degree: int) -> bool:
        return degree == 1 or degree % 2 == 0

    def blind_spot(self, X: Array) -> BlindSpot | None:
        pairs, directions = self.domain.antipodal_pairs(X)
        relations = null_space(directions.T, rcond=1e-14) if len(pairs) else np.empty((0, 0))
        if not relations.shape[1]:
            return None
        unseen = np.zeros((len(X), relations.shape[1]))
        unseen[pairs[:, 0]] = relations / 2**0.5
        unseen[pairs[:, 1]] = -relations / 2**0.5
        return BlindSpot(
            unseen,
            f"The samples hold {len(pairs)} antipodal pairs whose directions are linearly "
            f"dependent: they span only {len(pairs) - relations.shape[1]} dimensions. The only odd "
            "functions in the NTK's space are linear, so it cannot match every difference "
            "f(x) − f(−x), and X is not a sampling set.",
        )


@lru_cache(maxsize=32)
def _factors(grid: Grid, top: int, dtype: np.dtype) -> tuple[Array, Array]:
    """On S², for each slot: its profiles (degree, latitude), and its wave in longitude."""
    theta, phi = grid.axes
    order = np.arange(1, 2 * top + 2) // 2
    profiles = np.zeros((len(order), top + 1, len(theta)))
    for level, rows in enumerate(_profiles(3, np.cos(theta), np.sin(theta), top)):
        profiles[: 2 * level + 1, level] = rows[order[: 2 * level + 1]]
    circle = _harmonics(np.column_stack([np.cos(phi), np.sin(phi)]), order)
    return without_subnormals(profiles, dtype), circle.astype(dtype)


@lru_cache(maxsize=256)
def _first_degrees(d: int, has_degree: Callable[[int], bool], p: int) -> Indices:
    """The degree of each of the first p harmonics."""
    degrees = filter(has_degree, itertools.count())
    out: list[int] = []
    while len(out) < p:
        degree = next(degrees)
        out += [degree] * min(multiplicity(d, degree), p - len(out))
    shared = np.array(out, np.intp)
    shared.flags.writeable = False
    return shared


def _slots(degree: Indices) -> Indices:
    """The position of each harmonic within its degree."""
    return np.arange(len(degree)) - np.searchsorted(degree, degree)


def _harmonics(X: Array, degree: Indices) -> Array:
    """Values (p, n) of the harmonics with these degrees, by recursion on the dimension."""
    d = X.shape[1]
    slot = _slots(degree)
    if d == 2:
        angle = np.outer(degree, np.arctan2(X[:, 1], X[:, 0]))
        waves = np.where(slot[:, None], np.sin(angle), np.cos(angle))
        return waves / np.sqrt(np.where(degree, np.pi, 2 * np.pi))[:, None]
    radius = np.linalg.norm(X[:, :-1], axis=1)
    order = _first_degrees(d - 1, Harmonics.has_degree, int(slot.max()) + 1)
    equator = _harmonics(X[:, :-1] / np.where(radius, radius, 1)[:, None], order)
    out = np.empty((len(degree), len(X)))
    bounds = np.searchsorted(degree, np.arange(degree[-1] + 2))
    for level, rows in enumerate(_profiles(d, X[:, -1], radius, degree[-1])):
        start, stop = bounds[level : level + 2]
        np.multiply(rows[order[: stop - start]], equator[: stop - start], out=out[start:stop])
    return out


def _profiles(d: int, height: Array, radius: Array, top: int) -> Iterator[Array]:
    """For ℓ = 0 … top, rows m of radius^m times the orthonormal Gegenbauer polynomial of degree ℓ − m.

    The three-term recurrence runs on normalised functions, so nothing overflows.
    """
    previous = current = np.full((1, len(height)), math.sqrt(math.gamma(d / 2) / math.gamma((d - 1) / 2)))
    current /= math.pi**0.25
    yield current
    for level in range(1, top + 1):
        along, back, across = _recurrence(d, level)
        following = np.empty((level + 1, len(height)))
        np.multiply(current, along * height, out=following[:level])
        following[: level - 1] -= back * previous[: level - 1]
        following[level] = across * radius * current[-1]
        previous = current
        current = following
        yield current


@lru_cache(maxsize=1024)
def _recurrence(d: int, level: int) -> tuple[Array, Array, float]:
    """The factors of the last degree and the one before, for each m, and that of the new m."""
    a = np.arange(level)[:, None] + (d - 2) / 2

    def coupling(k: Array, a: Array) -> Array:
        return np.sqrt(k * (k + 2 * a - 1) / (4 * (k + a) * (k + a - 1)))

    k = level - np.arange(level, dtype=float)[:, None]
    along = 1 / coupling(k, a)
    return along, along[:-1] * coupling(k[:-1] - 1, a[:-1]), math.sqrt((a[-1, 0] + 1) / (a[-1, 0] + 0.5))
