"""Products of cosines on a box."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import DTypeLike
from scipy import fft

from ..domains import Box, Grid
from ..domains.grid import round_up
from ..support.arrays import Array, Indices
from .base import Basis, Modes, Synthesis, tabulated
from .fourier import waves


@dataclass(frozen=True)
class Cosine(Basis):
    """∏_j c(k_j, x_j), where c(0, x) = 1 and c(k, x) = √2 cos πk(x + 1/2).

    They are ordered by their largest k_j, and then by the sum.

    >>> mn.Cosine(2).modes(4).frequency.tolist()
    [[0, 0], [1, 0], [0, 1], [1, 1]]
    """

    d: int = 1
    orthonormal = True
    has_transform = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", self.domain.d)

    @cached_property
    def domain(self) -> Box:
        return Box(self.d)

    def modes(self, p: int) -> Modes:
        k = self._frequencies(p)
        return Modes(k.max(axis=1), np.pi**2 * np.square(k).sum(axis=1), k)

    def values(self, X: Array, p: int) -> Array:
        out = np.ones((len(X), p))
        for x, k in zip(X.T, self._frequencies(p).T, strict=True):
            if k.any():
                out *= cosines(x, k.max() + 1).take(k, axis=1)
        return out

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        if not grid.axes:
            return tabulated(self, grid, p, dtype)
        if self.d == 1 and p < len(grid.points):
            halves = np.append(1, np.full(p - 1, 0.5**0.5)).astype(dtype)  # the DCT counts these modes twice
            return lambda c: fft.dct(c * halves, type=1, n=len(grid.points))
        if self.d == 1:
            return super().synthesis(grid, p, dtype)
        k = self._frequencies(p)
        count = int(k.max()) + 1
        along = cosines(grid.axes[0], count).astype(dtype)

        def separable(coefficients: Array) -> Array:
            table = np.zeros((len(coefficients), count, count), dtype)
            table[:, k[:, 0], k[:, 1]] = coefficients
            return (along @ table @ along.T).reshape(len(table), -1)

        return separable

    def independent_modes(self, X: Array) -> Indices | None:
        """On a line they are polynomials in cos π(x + 1/2)."""
        return np.arange(len(X)) if self.d == 1 else None

    def _frequencies(self, p: int) -> Indices:
        return _first_frequencies(self.d, round_up(p, 64))[:p]


def cosines(x: Array, count: int) -> Array:
    """c(k, x) for k < count, shape (len(x), count)."""
    quarter_turns = np.resize([1, 1j, -1, -1j], count)  # adding 1/2 to x would round it
    out = math.sqrt(2) * (waves(x / 2, count) * quarter_turns).real
    out[:, 0] = 1
    return out


@lru_cache(maxsize=32)
def _first_frequencies(d: int, count: int) -> Indices:
    shells = ((top, total) for top in itertools.count() for total in range(top, d * top + 1))
    rows = (row for top, total in shells for row in _rows(d, total, top, needs_top=True))
    return np.array(list(itertools.islice(rows, count)), np.intp)


def _rows(d: int, total: int, top: int, needs_top: bool) -> Iterator[tuple[int, ...]]:
    """Those of d entries up to `top` with this sum. With `needs_top`, one of them is `top`."""
    if d == 1:
        yield (total,)
        return
    least = max(total - (d - 1) * top, 0)
    most = min(top, total)
    firsts = (
        [top, *range(min(total - top, top - 1), least - 1, -1)] if needs_top else range(most, least - 1, -1)
    )
    for k in firsts:
        for rest in _rows(d - 1, total - k, top, needs_top and k < top):
            yield k, *rest
