"""The real trigonometric basis on T^d."""

import math
import operator
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import fft

from ..domains import Grid, Torus
from ..support.arrays import EPS, Array, Indices
from .base import Basis, Modes, Synthesis, tabulated

type Complex = NDArray[np.complex128]


@dataclass(frozen=True)
class Fourier(Basis):
    """1, √2 cos 2πk·x, √2 sin 2πk·x, …, by ℓ∞ shell of k and then lexicographically."""

    d: int = 1
    bound = math.sqrt(2)
    orthonormal = True
    has_transform = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", self.domain.d)

    @cached_property
    def domain(self) -> Torus:
        return Torus(self.d)

    def modes(self, p: int) -> Modes:
        k = np.repeat(_frequencies(self.d, p // 2), 2, axis=0)[1 : p + 1]
        return Modes(np.abs(k).max(axis=1), 4 * np.pi**2 * np.square(k).sum(axis=1), k)

    def values(self, X: Array, p: int) -> Array:
        k = _frequencies(self.d, p // 2)
        if self.d == 1:
            products = waves(X[:, 0], len(k))
        else:
            factors = (
                _signed_waves(x, np.abs(j).max()).take(j, axis=1) for x, j in zip(X.T, k.T, strict=True)
            )
            products = reduce(operator.imul, factors)
        out = math.sqrt(2) * products.view(float)[:, 1 : p + 1]
        out[:, 0] = 1
        return out

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        if not grid.axes:
            return tabulated(self, grid, p, dtype)
        k = _frequencies(self.d, p // 2)
        size = grid.size
        pair = np.result_type(dtype, 1j)
        # A circle's grid starts at −1/2, and irfft counts every frequency but 0 twice.
        signs = [-0.5, 0.5, 0.5, -0.5] if self.d == 1 else [1, -1, 1, -1]
        factor = np.tile(2**0.5 * np.array(signs), p // 4 + 1)[: p - 1].astype(dtype)

        def amplitudes(coefficients: Array, count: int) -> Complex:
            """The a_k for which Σ c φ = Re Σ a_k e^(2πik·x), padded to `count`."""
            parts = np.zeros((len(coefficients), 2 * count), dtype)
            parts[:, 0] = coefficients[:, 0]
            np.multiply(coefficients[:, 1:], factor, out=parts[:, 2 : p + 1])
            return parts.view(pair)

        if self.d == 1:
            return lambda c: fft.irfft(amplitudes(c, size // 2 + 1), norm="forward")
        top = int(np.abs(k).max())
        rows = waves(grid.axes[0], top + 1).conj().view(float).astype(dtype)
        columns = _signed_waves(grid.axes[1], top).T.astype(pair)

        def separable(coefficients: Array) -> Array:
            table = np.zeros((len(coefficients), top + 1, 2 * top + 1), pair)
            table[:, k[:, 0], k[:, 1]] = amplitudes(coefficients, len(k))
            half = (table.reshape(-1, 2 * top + 1) @ columns).reshape(len(table), top + 1, size)
            parts = np.stack([half.real, half.imag], axis=2).reshape(len(table), -1, size)
            return (rows @ parts).reshape(len(table), -1)

        return separable

    def independent_modes(self, X: Array) -> Indices | None:
        if self.d > 1:
            return None
        n = len(X)
        total = math.fsum(X[:, 0])
        modes = np.arange(n)
        # Then ∏ sin π(x − x_j), which vanishes on X, ends in a cosine and lies in the first n modes.
        if n % 2 == 0 and abs(total - round(total)) <= n * EPS:
            modes[-1] = n
        return modes


@lru_cache(maxsize=64)
def _frequencies(d: int, count: int) -> Indices:
    """0, then the first `count` frequencies whose leading non-zero entry is positive."""
    shell = max(1, math.floor(((2 * count + 1) ** (1 / d) - 1) / 2))
    while (2 * shell + 1) ** d < 2 * count + 1:
        shell += 1
    inner = _lexicographic(d, shell - 1, count)
    inner = inner[np.argsort(np.abs(inner).max(axis=1), kind="stable")]
    outer = _lexicographic(d, shell, count)
    return np.vstack([inner, outer[np.abs(outer).max(axis=1) == shell]])[: count + 1]


def _lexicographic(d: int, shell: int, count: int) -> Indices:
    """At most count + 1 points of the cube from 0 upward: 0, 1, 2, … in balanced digits."""
    base = 2 * shell + 1
    number = np.arange(min(count, base**d // 2) + 1)
    digits = np.empty((len(number), d), np.intp)
    for axis in reversed(range(d)):
        number, digit = np.divmod(number + shell, base)
        digits[:, axis] = digit - shell
    return digits


def waves(x: Array, count: int) -> Complex:
    """e^(2πikx) for k < count, to a few ulps however large k is, at one product per entry."""
    step = math.isqrt(count) + 1
    k = np.concatenate([np.arange(step), np.arange(0, count, step)])
    coarse = np.rint(x * 2.0**26) / 2.0**26  # k times this is exact, and so is its fraction
    turns = np.outer(coarse, k)
    table = np.exp(2j * np.pi * (turns - np.rint(turns) + np.outer(x - coarse, k)))
    return (table[:, step:, None] * table[:, None, :step]).reshape(len(x), -1)[:, :count]


def _signed_waves(x: Array, top: int) -> Complex:
    """e^(2πikx) for |k| ≤ top, laid out so that a negative k indexes its own column."""
    upper = waves(x, top + 1)
    return np.hstack([upper, upper[:, :0:-1].conj()])
