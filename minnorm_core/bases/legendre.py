"""Legendre polynomials on [−1, 1]."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial.legendre import legval
from numpy.typing import DTypeLike
from scipy import fft
from scipy.special import legendre_p_all

from ..domains import Grid, Interval
from ..support.arrays import Array, Indices, chunks
from .base import Basis, Modes, Synthesis

MANY_POINTS = 2048  # from here on, Clenshaw's recurrence is quicker than a design matrix


@dataclass(frozen=True)
class Legendre(Basis):
    """√(k + 1/2) P_k(x) for k = 0, 1, 2, …"""

    orthonormal = True

    @property
    def domain(self) -> Interval:
        return Interval()

    def modes(self, p: int) -> Modes:
        k = np.arange(p)
        return Modes(k, k * (k + 1.0))

    def values(self, X: Array, p: int) -> Array:
        return legendre_p_all(p - 1, X[:, 0])[0].T * np.sqrt(np.arange(p) + 0.5)

    def evaluate(self, coefficients: Array, X: Array) -> Array:
        if len(coefficients) != 1 or len(X) < MANY_POINTS or not coefficients.size:
            return super().evaluate(coefficients, X)
        series = coefficients[0] * np.sqrt(np.arange(coefficients.shape[1]) + 0.5)
        return np.hstack([legval(X[part, 0], series) for part in chunks(len(X), 1, 4 * MANY_POINTS)])[None]

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        if not grid.axes:
            return super().synthesis(grid, p, dtype)
        scale = np.sqrt(np.arange(p) + 0.5, dtype=dtype)
        return lambda c: fft.dct(_cosine_series(c * scale), type=1, n=grid.shape[0])

    def independent_modes(self, X: Array) -> Indices:
        return np.arange(len(X))


def _cosine_series(c: Array) -> Array:
    """The a_j for which Σ c_k P_k(cos θ) = a_0 + 2 Σ a_j cos jθ.

    P_k(cos θ) = Σ_i g_i g_(k−i) cos (k − 2i)θ with g_i = C(2i, i)/4^i. Within one parity of k the
    map is a Toeplitz matrix times a Hankel one, entry by entry, so it is never stored whole.
    """
    p = c.shape[1]
    g = np.cumprod(np.concatenate([[1], 1 - 0.5 / np.arange(1, p + 1)])).astype(c.dtype)
    out = np.empty_like(c)
    for parity in range(min(p, 2)):
        source = np.ascontiguousarray(c[:, parity::2])
        m = source.shape[1]
        toeplitz = sliding_window_view(np.concatenate([np.zeros(m - 1, c.dtype), g[:m]]), m)[::-1]
        hankel = sliding_window_view(g[parity:], m)
        for part in chunks(m, m, 2**16):
            block = toeplitz[part, part.start :] * hankel[part, part.start :]
            out[:, parity::2][:, part] = source[:, part.start :] @ block.T
    return out
