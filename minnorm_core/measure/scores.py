"""The leave-one-out error over many ridges, from one eigendecomposition for each weight."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from ..bases import Basis
from ..kernels import Kernel, Truncated
from ..support.arrays import Array, whole_number
from ..support.tuning import one_thread
from ..weights import Weight
from .left_out import LeftOut, Rows

RESOLUTION = 1e-13  # a smaller eigenvalue of K + ρ, relative to the largest, is not known to 1%
MAX_P = 20_000


@dataclass(frozen=True, eq=False)
class Gram:
    """K = first ⊗ first + rest. The constant mode can dwarf the others, so it is kept apart."""

    first: Array
    rest: Array

    @classmethod
    def of(cls, basis: Basis, kernel: Kernel, X: Array) -> Gram:
        split = kernel.split(1)
        rest = split.tail_matrix(X, X)
        if not len(split.head):
            return cls(np.zeros(len(X)), rest)
        features = basis.values(X, len(split.head)) * np.sqrt(split.head)
        return cls(features[:, 0], rest + features[:, 1:] @ features[:, 1:].T)


class RidgePath:
    """(K + ρ)⁻¹ for every ρ."""

    def __init__(self, gram: Gram, rows: Rows) -> None:
        self._rows = rows
        self._root = root = np.sqrt(rows.samples.counts)
        weighted = gram.rest if rows.samples.consistent else root[:, None] * gram.rest * root
        self._values, self._vectors, _ = lapack.dsyevd(weighted.T)
        self._first = (root * gram.first) @ self._vectors
        self._y = (root * rows.samples.y) @ self._vectors

    @property
    def top(self) -> float:
        """The largest eigenvalue, apart from the constant's."""
        return max(float(self._values[-1]), 0.0) or 1.0

    def residuals(self, ridges: Array) -> Array:
        """Shape (ridges, rows); NaN for a ridge that is lost in rounding."""
        shifted = self._values + ridges[:, None]
        inverse = 1 / np.where(shifted[:, :1] > RESOLUTION * self.top, shifted, np.nan)
        # The constant comes back by the formula of Sherman and Morrison.
        along = inverse * self._first
        share = 1 / (1 + along @ self._first)[:, None]
        column = along @ self._vectors.T
        times_y = (inverse * self._y) @ self._vectors.T - share * column * (along @ self._y)[:, None]
        diagonal = inverse @ np.square(self._vectors.T) - share * column**2
        diagonal = np.where(diagonal > 0, diagonal, np.nan)
        return self._rows.residuals(LeftOut(times_y / diagonal / self._root, ridges[:, None] * diagonal))

    def scores(self, ridges: Array) -> Array:
        """The root mean square of each row of `residuals`."""
        unit = self._rows.samples.unit
        return unit * np.sqrt(np.square(self.residuals(ridges) / unit).mean(axis=1))


def kernel_of(basis: Basis, weight: Weight, p: float) -> Kernel:
    """K_p."""
    if p == math.inf:
        return weight.kernel(basis)
    return Truncated(weight.scale(basis, whole_number(p, "p, if finite,", 1, MAX_P)) ** 2)


@one_thread
def leave_one_out_scores(
    basis: Basis, weights: Sequence[Weight], X: ArrayLike, y: ArrayLike, p: float, ridges: ArrayLike
) -> Array:
    """The root mean square of `leave_one_out`, shape (weights, ridges).

    It is NaN for a weight that has no kernel at p = ∞, and for a ridge that is lost in rounding.

    >>> mn.leave_one_out_scores(mn.Legendre(), [mn.Sobolev(0)], [-1, 0, 1], [1, 0, 1], 2, [1e-9]).round(3)
    array([[1.732]])
    """
    rows = Rows.of(basis, X, y)
    ridges = np.asarray(ridges, float)
    table = np.full((len(weights), len(ridges)), np.nan)
    for scores, weight in zip(table, weights, strict=True):
        if p < math.inf or weight.has_kernel(basis):
            gram = Gram.of(basis, kernel_of(basis, weight, p), rows.samples.X)
            scores[:] = RidgePath(gram, rows).scores(ridges)
    return table
