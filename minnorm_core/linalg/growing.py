"""The shortest u with Bᵀu = z after each row that B gains, a run of rows at a time."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from ..support.arrays import Array
from .graded import PANEL, GradedQR
from .probing import PROBES, probes, squares

GENTLE = 1e3  # the most by which new rows may raise BᵀB for a Cholesky update to lose few digits
GROWTH = 64  # the most cancellation allowed in solving for them
LONGEST_RUN = 384


class Run(NamedTuple):
    """Each new mode brings a null vector, and these lead back from the last solution to the others."""

    coefficients: Array  # (count, modes): the solution for the first right-hand side, after each mode
    last: Array  # (sides, modes): the last solution for every right-hand side
    gram: Array  # (sides, sides): their weighted inner products
    amounts: Array  # (vectors, sides): of each null vector on the way back
    sizes: Array  # (vectors,): the squared length of its coefficients


class GrowingQR:
    """The QR of a matrix that gains rows, and now and then a column that is zero in the old rows.

    Of Q it keeps only `to_c`: its first columns as rows, each entry times its mode's scale.
    """

    def __init__(self, square: Array, to_c: Array, pivot: bool) -> None:
        self._to_c = to_c
        self._R = square
        self._pivot = pivot
        self._columns = np.arange(len(square))
        self._in_order = False  # whether R is triangular, and smaller rows can go straight under it
        self._unabsorbed: Array | None = None  # V, while the last run's rows VᵀR are not yet in R

    def extend(self, rows: Array, scale: Array, rhs: Array) -> Run:
        """Add as many of these rows as suits one run."""
        self._absorb()
        rank = rows.shape[1]
        if self._in_order and rank == len(self._R):
            V = self._gentle_part(rows[: max(rank, 176)])  # a longer run costs more than absorbing it
            if V.shape[1] >= min(PANEL, len(rows)):
                return self._by_cholesky(V, scale[: V.shape[1]], rhs)
        count = 64 if rank < 80 else 112
        return self._by_reflections(rows[:count], scale[:count], rhs)

    def _coordinates(self, rhs: Array) -> Array:
        """t = R⁻ᵀ rhs, so that tᵀ·to_c is the solution of smallest weighted norm."""
        return blas.dtrsm(1.0, self._R, rhs[self._columns], trans_a=1) if len(rhs) else rhs

    def _gentle_part(self, rows: Array) -> Array:
        """V, where VᵀR are the first rows, for as long as V stays modest. Far from the peak it does."""
        V = self._coordinates(rows.T)
        V = V[:, : np.count_nonzero(np.cumsum(squares(V.T)) <= GENTLE)]
        cancelled = (np.abs(V.T) @ np.abs(self._R)).max(axis=1) / np.abs(rows[: V.shape[1]]).max(axis=1)
        return V[:, : np.count_nonzero(np.maximum.accumulate(cancelled) <= GROWTH)]

    def _by_cholesky(self, V: Array, scale: Array, rhs: Array) -> Run:
        """The solutions are λᵀ[to_c, V·scale] with λ = (I + VVᵀ)⁻¹t, for ever more columns of V.

        With UᵀU = I + VᵀV and Z = VU⁻¹, each of those inverses is I minus a partial sum of ZZᵀ.
        """
        (rank, count) = V.shape
        old = self._to_c.shape[1]
        t = self._coordinates(rhs)
        test = probes(old + count)  # shows the sizes of the null vectors without forming them
        tested = scale[:, None] * test[old:] - V.T @ (self._to_c @ test[:old])
        solved = blas.dtrsm(1.0, _root(V.T @ V), np.hstack([V.T, tested]), trans_a=1)
        Zt = solved[:, :rank]
        sizes = squares(solved[:, rank:]) / PROBES
        amounts = Zt @ t
        self._to_c = np.hstack([self._to_c, V * scale])
        self._unabsorbed = V
        c = (t[:, 0] - np.cumsum(amounts[:, :1] * Zt, axis=0)) @ self._to_c
        c[:, old:] *= np.tri(count)  # each solution has only the modes up to its own
        last = t - Zt.T @ amounts
        return Run(c, last.T @ self._to_c, last.T @ t, amounts[::-1], sizes[::-1])

    def _absorb(self) -> None:
        if (V := self._unabsorbed) is not None:
            inverse = lapack.dtrtri(_root(V @ V.T), overwrite_c=1)[0]
            self._to_c = blas.dtrmm(1.0, inverse, self._to_c.T, side=1, overwrite_b=1).T
            self._R = blas.dtrsm(1.0, inverse, self._R, overwrite_b=1)
            self._unabsorbed = None

    def _by_reflections(self, rows: Array, scale: Array, rhs: Array) -> Run:
        """An earlier solution is the last plus the shortest null vector that cancels its later
        coefficients. Those conditions are nested, so one small QR gives them all as partial sums."""
        count = len(rows)
        old = self._to_c.shape[1]
        null = self._append_smaller(rows, scale) if self._in_order else self._append(rows, scale)
        t = self._coordinates(rhs)
        last = t.T @ self._to_c
        amounts = np.empty((0, rhs.shape[1]))
        if k := len(null):
            final = slice(None, -k - 1, -1)
            triangle, blocks, _ = lapack.dgeqrt(min(PANEL // 2, k), null[:, final] / scale[final])
            null = lapack.dgemqrt(triangle, blocks, np.eye(k).T, overwrite_c=1)[0].T @ null
            amounts = blas.dtrsm(-1.0, triangle, (last[:, final] / scale[final]).T, trans_a=1)
            amounts[count - 1 :] = 0  # that step would lead back to the run before
        c = (steps_back(count, k) * amounts[:, 0]) @ null
        c += last[0]
        c[:, old:] *= np.tri(count)  # each solution has only the modes up to its own
        return Run(c, last, t.T @ t, amounts, squares(null))

    def _append(self, rows: Array, scale: Array) -> Array:
        """Factor anew. Returns the null vectors that the rows bring, in the form of `to_c`."""
        (count, rank) = rows.shape
        (old, modes) = self._to_c.shape
        if not rank:
            self._to_c = np.empty((0, modes + count))
            return np.hstack([np.zeros((count, modes)), np.diag(scale)])
        B = np.zeros((old + count, rank))
        B[:old, self._columns] = self._R
        B[old:] = rows
        factor = GradedQR(B, self._pivot)
        Q = factor.times(np.eye(len(B)))
        directions = np.hstack([Q[:old].T @ self._to_c, Q[old:].T * scale])
        self._R = factor.R
        self._columns = factor.columns
        self._in_order = not self._pivot
        self._to_c = directions[:rank]
        return directions[rank:]

    def _append_smaller(self, rows: Array, scale: Array) -> Array:
        """Rows that need no sorting leave R's zeros alone, which saves two thirds of the work."""
        if rows.shape[1] == len(self._R):
            return self._rotate_in(rows, scale)
        # A row that raises the rank goes under a row of zeros, and the null vector is only that row's.
        self._R = np.pad(self._R, (0, 1))
        self._to_c = np.pad(self._to_c, ((0, 1), (0, 0)))
        self._columns = np.arange(len(self._R))
        null = self._rotate_in(rows[:1], scale[:1])
        return self._rotate_in(rows[1:], scale[1:]) if len(rows) > 1 else null[:0]

    def _rotate_in(self, rows: Array, scale: Array) -> Array:
        (count, rank) = rows.shape
        modes = self._to_c.shape[1]
        self._R, reflectors, blocks, _ = lapack.dtpqrt(0, min(PANEL, rank), self._R, rows)
        kept, null = np.empty((rank, modes + count)), np.zeros((count, modes + count))
        kept[:, :modes] = self._to_c
        kept[:, modes:] = 0
        np.fill_diagonal(null[:, modes:], scale)
        lapack.dtpmqrt(0, reflectors, blocks, kept.T, null.T, side="R", overwrite_a=1, overwrite_b=1)
        self._to_c = kept
        return null


@lru_cache(maxsize=32)
def steps_back(count: int, vectors: int) -> Array:
    """Row i marks the null vectors that lead back from the last solution of a run to its i-th."""
    return np.tri(count, vectors, -1)[::-1].copy()


def _root(gram: Array) -> Array:
    """U, where UᵀU = I + gram."""
    gram.flat[:: len(gram) + 1] += 1
    return lapack.dpotrf(gram.T, overwrite_a=1)[0]
