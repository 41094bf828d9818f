"""Householder QR of a matrix whose rows differ in size by many orders of magnitude."""

import numpy as np
from scipy.linalg import blas, lapack

from ..arrays import Array

PANEL = 32  # columns per block reflector
GENTLE = 1e3  # the most by which new rows may raise BᵀB for a Cholesky update to lose few digits
GROWTH = 64  # the most cancellation allowed in solving for them


class GradedQR:
    """B[:, columns] = QR, with an error in each row that is small relative to that row.

    This needs the rows in order of decreasing size, and columns in an order that eliminates the
    large rows first. Pass `pivot=False` only if the columns already are.
    """

    def __init__(self, B: Array, pivot: bool = True) -> None:
        self.rank = rank = B.shape[1]
        self._rows = np.argsort(-np.einsum("ij,ij->i", B, B), kind="stable")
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


class GrowingQR:
    """The QR of a matrix that gains rows, and now and then a column that is zero in the old rows.

    Of Q it keeps only `to_c`: its first columns as rows, each entry times its mode's scale.
    """

    def __init__(self, square: Array, to_c: Array, pivot: bool) -> None:
        self.to_c, self._R, self._pivot = to_c, square, pivot
        self._columns = np.arange(len(square))
        self._triangular = False

    def append(self, rows: Array, scale: Array) -> tuple[Array, Array]:
        """Add the rows of new modes. Returns the null vectors that they bring, in the form of `to_c`.

        The j-th avoids the last j modes. Their entries there, last mode first and without `scale`,
        are also returned, in the upper triangle of a square.
        """
        if nested := self._append_gently(rows, scale):
            return nested
        null = self._reflect(rows, scale)
        if not (k := len(null)):
            return null, np.empty((0, 0))
        final = slice(None, -k - 1, -1)
        factors, blocks, _ = lapack.dgeqrt(min(PANEL // 2, k), null[:, final] / scale[final])
        rotation = lapack.dgemqrt(factors, blocks, np.eye(k).T, overwrite_c=1)[0]
        return rotation.T @ null, factors

    def coordinates(self, rhs: Array) -> Array:
        """t = R⁻ᵀ rhs, so that tᵀ·to_c is the solution of smallest weighted norm."""
        return blas.dtrsm(1.0, self._R, rhs[self._columns], trans_a=1) if len(rhs) else rhs

    def _append_gently(self, rows: Array, scale: Array) -> tuple[Array, Array] | None:
        """Far from the peak the new rows are VᵀR with a modest V, and Cholesky does the work of QR."""
        (count, rank), (old, modes) = rows.shape, self.to_c.shape
        if not self._triangular or rank != old or self._pivot:
            return None
        with np.errstate(all="ignore"):
            V = self.coordinates(rows.T)
            cancelled = (np.abs(V.T) @ np.abs(self._R)).max(axis=1) / np.abs(rows).max(axis=1)
            if not (np.einsum("ij,ij", V, V) <= GENTLE and cancelled.max() <= GROWTH):
                return None
        by_mode, by_column = (_inverse_root(V.T @ V), _inverse_root(V @ V.T))
        triangle = by_mode.T[::-1]
        null, kept = np.empty((count, modes + count)), np.empty((rank, modes + count))
        np.matmul(triangle @ -V.T, self.to_c, out=null[:, :modes])
        np.multiply(triangle, scale, out=null[:, modes:])
        kept[:, :modes], kept[:, modes:] = self.to_c, V * scale
        self.to_c = blas.dtrmm(1.0, by_column, kept.T, side=1, overwrite_b=1).T
        self._R = blas.dtrsm(1.0, by_column, self._R, overwrite_b=1)
        return null, triangle[:, ::-1]

    def _reflect(self, rows: Array, scale: Array) -> Array:
        (count, rank), (old, modes) = rows.shape, self.to_c.shape
        if not rank:
            self.to_c = np.empty((0, modes + count))
            return np.hstack([np.zeros((count, modes)), np.diag(scale)])
        if self._triangular and rank == old and not self._pivot:
            return self._append_smaller(rows, scale)
        B = np.zeros((old + count, rank))
        B[:old, self._columns], B[old:] = self._R, rows
        factor = GradedQR(B, self._pivot)
        Q = factor.times(np.eye(len(B)))
        directions = np.hstack([Q[:old].T @ self.to_c, Q[old:].T * scale])
        self._R, self._columns, self._triangular = factor.R, factor.columns, True
        self.to_c = directions[:rank]
        return directions[rank:]

    def _append_smaller(self, rows: Array, scale: Array) -> Array:
        """Rows that need no sorting leave R's zeros alone, which saves two thirds of the work."""
        (count, rank), modes = rows.shape, self.to_c.shape[1]
        self._R, reflectors, blocks, _ = lapack.dtpqrt(0, min(PANEL, rank), self._R, rows)
        kept, null = np.empty((rank, modes + count)), np.zeros((count, modes + count))
        kept[:, :modes], kept[:, modes:] = self.to_c, 0
        np.fill_diagonal(null[:, modes:], scale)
        lapack.dtpmqrt(0, reflectors, blocks, kept.T, null.T, side="R", overwrite_a=1, overwrite_b=1)
        self.to_c = kept
        return null


def _inverse_root(gram: Array) -> Array:
    """U⁻¹, where UᵀU = I + gram."""
    gram.flat[:: len(gram) + 1] += 1
    return lapack.dtrtri(lapack.dpotrf(gram.T, overwrite_a=1)[0], overwrite_c=1)[0]
