"""Real spherical harmonics in any dimension, and the subset that the NTK is built from."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy.linalg import null_space

from ..domains import Grid, Sphere
from ..support.arrays import Array, Indices
from .base import Basis, BlindSpot, Modes, Synthesis, tabulated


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
    least_batch = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", self.domain.d)

    @property
    def domain(self) -> Sphere:
        return Sphere(self.d)

    def has_degree(self, degree: int) -> bool:
        return True

    def modes(self, p: int) -> Modes:
        degree = self._degrees(p)
        return Modes(degree, degree * (degree + self.d - 2.0))

    def values(self, X: Array, p: int) -> Array:
        return _harmonics(X, self._degrees(p)).T

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        if not grid.axes:
            return tabulated(self, grid, p, dtype)
        (theta, phi) = grid.axes
        degree = self._degrees(p)
        top = degree[-1]
        slot = _slots(degree)
        order = np.arange(1, 2 * top + 2) // 2
        circle = _harmonics(np.column_stack([np.cos(phi), np.sin(phi)]), order).astype(dtype)
        profiles = np.stack(
            [rows[order] for rows in _profiles(3, np.cos(theta), np.sin(theta), top)], axis=1
        ).astype(dtype)

        def separable(coefficients: Array) -> Array:
            table = np.zeros((len(order), len(coefficients), top + 1), dtype)
            table[slot, :, degree] = coefficients.T
            rings = (table @ profiles).reshape(len(order), -1)
            return (rings.T @ circle).reshape(len(coefficients), -1)

        return separable

    def _degrees(self, p: int) -> Indices:
        return _first_degrees(self.d, filter(self.has_degree, itertools.count()), p)


@dataclass(frozen=True)
class NTKHarmonics(Harmonics):
    """The harmonics of degree 0, 1, 2, 4, 6, …: those in the neural tangent kernel's expansion."""

    def has_degree(self, degree: int) -> bool:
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


def _first_degrees(d: int, degrees: Iterator[int], p: int) -> Indices:
    """The degree of each of the first p harmonics."""
    out: list[int] = []
    while len(out) < p:
        degree = next(degrees)
        out += [degree] * min(multiplicity(d, degree), p - len(out))
    return np.array(out, np.intp)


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
    order = _first_degrees(d - 1, itertools.count(), int(slot.max()) + 1)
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
    index = np.arange(top + 1)[:, None] + (d - 2) / 2
    previous, current = np.zeros((2, top + 1, len(height)))
    current[0] = math.sqrt(math.gamma(d / 2) / math.gamma((d - 1) / 2) / math.sqrt(math.pi))
    old = np.zeros((top + 1, 1))
    yield current
    for level in range(1, top + 1):
        k = level - np.arange(level)[:, None]
        a = index[:level]
        new = np.sqrt(k * (k + 2 * a - 1) / (4 * (k + a) * (k + a - 1)))
        following = np.zeros_like(current)
        following[:level] = (height * current[:level] - old[:level] * previous[:level]) / new
        following[level] = current[level - 1] * radius * np.sqrt((a[-1] + 1) / (a[-1] + 0.5))
        previous = current
        current = following
        old[:level] = new
        yield current
