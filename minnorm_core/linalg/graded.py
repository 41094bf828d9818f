"""Householder QR of a matrix whose rows differ in size by many orders of magnitude."""

import numpy as np
from scipy.linalg import blas, lapack

from ..support.arrays import Array
from .probing import squares

PANEL = 32  # columns per block reflector


class GradedQR:
    """B[:, columns] = QR, with an error in each row that is small relative to that row.

    This needs the rows in order of decreasing size, and columns in an order that eliminates the
    large rows first. Pass `pivot=False` only if the columns already are.
    """

    def __init__(self, B: Array, pivot: bool = True) -> None:
        self.rank = rank = B.shape[1]
        self._rows = np.argsort(-squares(B), kind="stable")
        self.columns = np.arange(rank)
        if pivot:  # the small rows cannot change the choice, and pivoted QR is slow
            top = B[self._rows[: 2 * rank]]
            self.columns = lapack.dgeqp3(top, lwork=(rank + 1) * (PANEL + 2))[1] - 1
        ordered = B.T[np.ix_(self.columns, self._rows)].T if pivot else B[self._rows]
        self._factors, self._blocks, _ = lapack.dgeqrt(min(PANEL, rank), ordered, overwrite_a=1)

    @property
    def R(self) -> Array:
        return np.triu(self._factors[: self.rank])

    def coordinates(self, rhs: Array) -> Array:
        """t = R⁻ᵀ rhs, so that Qt is the shortest u with Bᵀu = rhs."""
        return blas.dtrsm(1.0, self._factors[: self.rank], rhs[self.columns], trans_a=1)

    def times(self, t: Array) -> Array:
        """Q[t; 0]."""
        padded = np.zeros((len(self._rows), t.shape[1]), order="F")
        padded[: len(t)] = t
        product = lapack.dgemqrt(self._factors, self._blocks, padded, overwrite_c=1)[0]
        return product[np.argsort(self._rows)]

    def null_part(self, u: Array) -> Array:
        """The projection of u on the null space of Bᵀ."""
        t = lapack.dgemqrt(self._factors, self._blocks, u[self._rows], trans="T")[0]
        t[: self.rank] = 0
        return self.times(t)
