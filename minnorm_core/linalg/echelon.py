"""Rotate Ac ≈ y into a staircase, which shows the rank of every leading block of columns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.linalg import lapack

from ..support.arrays import EPS, Array, Indices
from .graded import PANEL
from .probing import squares

# Exact dependence makes the smallest singular value fall to rounding level in one step. Ill
# conditioning gets there gradually, and must not be mistaken for it: that would change the answer.
RANK_GAP = 1e-6
ROUNDING_PER_MODE = 32 * EPS
NEAR_GAP = 1e-5  # a fall by this factor that stops short of rounding level is near dependence


@dataclass(frozen=True, eq=False)
class Echelon:
    """T = QᵀA and z = Qᵀy, where row i of T starts at column pivots[i].

    With r pivots below p, the least-squares solutions on the first p columns of A are exactly the
    solutions of T[:r, :p] c = z[:r].
    """

    T: Array  # (rank, P)
    z: Array  # (rank,)
    pivots: Indices  # (rank,)
    residuals: Array  # (rank + 1,): min ‖Ac − y‖ at rank 0, 1, …
    magnitude: float  # of the largest entry of A
    rotate: Callable[[Array], Array] = field(repr=False)  # multiplies by Qᵀ

    @classmethod
    def of(cls, A: Array, y: Array, pivots: Indices | None = None) -> Echelon:
        """Factor A. The `pivots` are measured unless they are given."""
        n, P = A.shape
        measured = pivots is None
        pivots = np.arange(min(n, P)) if pivots is None else pivots[pivots < P]
        both = np.column_stack([A, y])
        rotate = _rotation(A[:, pivots])
        rotated = rotate(both)
        if measured and _has_sudden_drop(rotated[: len(pivots), pivots], np.abs(A).max()):
            pivots = _measure_pivots(A)
            rotate = _rotation(A[:, pivots])
            rotated = rotate(both)
        rank = len(pivots)
        z = rotated[:, -1]
        T = np.where(np.arange(P) >= pivots[:, None], rotated[:rank, :-1], 0)
        residuals = np.sqrt(np.cumsum(np.append(z, 0)[::-1] ** 2))[::-1]
        return cls(T, z[:rank], pivots, residuals[: rank + 1], float(np.abs(A).max()), rotate)

    @property
    def size(self) -> int:
        return self.T.shape[1]

    @property
    def unique_until(self) -> int:
        """The largest p with independent columns: up to it, the weight plays no part."""
        return int(np.count_nonzero(self.pivots == np.arange(len(self.pivots))))

    def rank(self, p: int) -> int:
        return int(np.searchsorted(self.pivots, p))


def inverse_of_upper(R: Array) -> Array:
    """R⁻¹. If R is singular, the columns before its first zero pivot are still right."""
    R = np.triu(R)
    diagonal = R.diagonal()
    np.fill_diagonal(R, np.where(diagonal, diagonal, EPS**2))
    return lapack.dtrtri(R)[0]


def has_near_dependence(A: Array) -> bool:
    """Whether some column depends almost, but not quite, on those before it."""
    pivots = _measure_pivots(A)
    if not len(pivots):
        return False
    triangle = lapack.dgeqrt(min(PANEL, len(pivots)), A[:, pivots])[0][: len(pivots)]
    singular, before = _falls(triangle, np.abs(A).max())
    return bool((singular < NEAR_GAP * before).any())


def _rotation(columns: Array) -> Callable[[Array], Array]:
    """Multiplication by Qᵀ, where Q triangularises these columns."""
    if not columns.shape[1]:
        return np.asarray
    factors, blocks, _ = lapack.dgeqrt(min(PANEL, columns.shape[1]), columns)
    return lambda B: lapack.dgemqrt(factors, blocks, B, trans="T")[0]


def _is_dependent(singular: Any, before: Any, column: Any) -> Any:
    """Whether a column took the smallest relative singular value from `before` to nothing."""
    return (singular < ROUNDING_PER_MODE * (column + 8)) & (singular < RANK_GAP * before)


def _has_sudden_drop(R: Array, magnitude: float) -> bool:
    return bool(_is_dependent(*_falls(R, magnitude), np.arange(len(R))).any())


def _falls(R: Array, magnitude: float) -> tuple[Array, Array]:
    """The relative singular value that each column brings, and the smallest one before it."""
    with np.errstate(over="ignore", invalid="ignore"):
        growth = np.linalg.norm(inverse_of_upper(R), axis=0)
        singular = 1 / (growth * max(magnitude * len(R) ** 0.5, EPS))
    return singular, np.minimum.accumulate(np.append(1, singular[:-1]))


def _measure_pivots(A: Array) -> Indices:
    """Gram–Schmidt, passing over each column that depends on those before it."""
    n = len(A)
    largest = np.abs(A).max()
    A = A / (largest or 1)  # so that no square overflows
    size = min(A.shape) ** 0.5
    Q, inverse = np.zeros((2, min(A.shape), n))  # row i of `inverse` is column i of R⁻¹
    pivots: list[int] = []
    before = np.float64(1)
    start = 0
    while largest and start < A.shape[1] and len(pivots) < n:
        r = len(pivots)
        # Where columns have been passed over, more will be, so several are tried at once.
        tried = A.T[start : start + min(1 + start - r, PANEL // 2)]
        first = tried @ Q[:r].T
        rest = tried - first @ Q[:r]
        second = rest @ Q[:r].T
        rest -= second @ Q[:r]
        lengths = np.sqrt(squares(rest))
        directions = -(first + second) @ inverse[:r, :r]
        singular = lengths / (np.sqrt(1 + squares(directions)) * size)
        is_dependent = _is_dependent(singular, before, start + np.arange(len(tried)))
        if is_dependent.all():
            start += len(tried)
            continue
        i = int(is_dependent.argmin())
        if singular[i] < EPS**2:  # nothing can be told from here on; the solutions will be withheld
            return np.concatenate([pivots, np.arange(start + i, A.shape[1])[: n - r]]).astype(np.intp)
        Q[r] = rest[i] / lengths[i]
        inverse[r, :r] = directions[i] / lengths[i]
        inverse[r, r] = 1 / lengths[i]
        pivots.append(start + i)
        before = min(before, singular[i])
        start += i + 1
    return np.array(pivots, np.intp)
