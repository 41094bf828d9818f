"""Solutions of smallest weighted norm, from any solutions and orthonormal null vectors.

The ill conditioning of the design is spent in finding those, so float64 is enough here.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from ..support.arrays import EPS, Array, Indices
from .graded import PANEL

MARGIN = 32  # over the change that one more rounding happens to make


class Weighted(NamedTuple):
    """One row for each p that was asked for."""

    coefficients: Array  # (sides, count, modes)
    norms: Array  # (count,): weighted, of the first side
    uncertainty: Array  # (count,): the ℓ² size of its rounding error


class NullChain(NamedTuple):
    """A solution with n + k modes is `last` plus Σ amounts_i·nulls_i over i ≥ k."""

    nulls: Array  # (m, n + m), orthonormal rows; row k ends with mode n + k
    amounts: Array  # (m, sides)
    last: Array  # (sides, n + m)

    def until(self, p: int) -> NullChain:
        m = p - self.nulls.shape[1] + len(self.nulls)
        last = self.last + self.amounts[m:].T @ self.nulls[m:]
        return NullChain(self.nulls[:m, :p], self.amounts[:m], last[:, :p])

    @np.errstate(over="ignore", invalid="ignore")
    def weighted(self, scale: Array, p: Indices) -> Weighted:
        """The smallest solutions under this weight. A second pass, rounded otherwise, shows their error."""
        c, norms = self._smallest(scale, p)
        generator = np.random.Generator(np.random.PCG64(0))
        first_side = self.nulls, self.amounts[:, :1], self.last[:1]
        shaken = NullChain(*(part * (1 + generator.uniform(-EPS, EPS, part.shape)) for part in first_side))
        changes = shaken._smallest(scale, p)[0][0] - c[0]
        return Weighted(c, norms, MARGIN * np.array(list(map(blas.dnrm2, changes))))

    def _smallest(self, scale: Array, p: Indices) -> tuple[Array, Array]:
        """The same sum gives them, once the null vectors are orthonormal in the weighted norm."""
        m, size = self.nulls.shape
        n = size - m
        least = scale[:size].min()
        root = least / scale[:size]
        heavy = (self.nulls * root).T
        end = (self.last * root).T
        # With each vector's own last mode as its pivot, every row keeps an error relative to its weight.
        R, reflectors, blocks, _ = lapack.dtpqrt(0, min(PANEL, m), heavy[n:], heavy[:n])
        along, across, _ = lapack.dtpmqrt(0, reflectors, blocks, end[n:], end[:n], trans="T")
        directions = blas.dtrsm(1.0, R, self.nulls.T, side=1).T
        amounts = along + blas.dtrmm(1.0, R, self.amounts)
        rows = p - n
        c = np.empty((len(self.last), len(p), size))
        for side, last in enumerate(self.last - along.T @ directions):
            steps = np.vstack([amounts[:, side, None] * directions, last])
            c[side] = np.where(np.arange(size) < p[:, None], np.cumsum(steps[::-1], axis=0)[m - rows], 0)
        norms = np.hypot.accumulate(np.append(amounts[:, 0], blas.dnrm2(across[:, 0]))[::-1])[m - rows]
        return c, norms / least
