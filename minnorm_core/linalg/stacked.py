"""The shortest u with Bᵀu = z, where B stacks large rows Φ on the Cholesky factor U of a small matrix."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.linalg import blas, lapack

from ..support.arrays import Array, chunks
from ..support.errors import InputError
from .graded import PANEL, GradedQR

ATTEMPTS = 8


class Cholesky:
    """UᵀU = G + diag(ridge + jitter), in the memory of G, whose upper triangle must be given.

    U takes that triangle and G keeps the other, so a factorisation that fails can be repeated.
    """

    def __init__(self, gram: Array, ridge: Array, noise: Array) -> None:
        self._both = gram
        self._diagonal = gram.diagonal().copy()
        self.jitter = np.zeros(len(gram))
        _mirror(gram)
        for _ in range(ATTEMPTS):
            np.fill_diagonal(gram, self._diagonal + ridge + self.jitter)
            if not lapack.dpotrf(gram, overwrite_a=1, clean=0)[1]:
                return
            _mirror(gram.T)
            self.jitter = np.maximum(8 * self.jitter, noise)
        raise InputError("The kernel is not positive definite on these samples.")

    @property
    def U(self) -> Array:
        return np.triu(self._both)

    def forward(self, rhs: Array) -> Array:
        """U⁻ᵀ rhs."""
        return blas.dtrsm(1.0, self._both, rhs, trans_a=1)

    def backward(self, rhs: Array) -> Array:
        """U⁻¹ rhs."""
        return blas.dtrsm(1.0, self._both, rhs)

    def energy(self, a: Array) -> float:
        """aᵀGa."""
        pivots = self._both.diagonal().copy()
        np.fill_diagonal(self._both, self._diagonal)
        product = blas.dsymv(1.0, self._both, a, lower=1)
        np.fill_diagonal(self._both, pivots)
        return float(a @ product)


class Stacked(ABC):
    @staticmethod
    def of(features: Array, cholesky: Cholesky) -> Stacked:
        """By factoring the range of B or the null space of Bᵀ, whichever is smaller."""
        count, n = features.shape
        if not count:
            return _Triangular(cholesky)
        return _ByNullSpace(features, cholesky) if count < n else _ByRange(features, cholesky)

    @abstractmethod
    def coordinates(self, rhs: Array) -> Array:
        """The shortest u in an orthonormal basis: n entries, whose squares add to rhsᵀ(BᵀB)⁻¹rhs."""

    @abstractmethod
    def shortest(self, rhs: Array) -> Array: ...

    @abstractmethod
    def null_part(self, u: Array) -> Array:
        """The projection of u on the null space of Bᵀ."""


class _Triangular(Stacked):
    def __init__(self, cholesky: Cholesky) -> None:
        self._cholesky = cholesky

    def coordinates(self, rhs: Array) -> Array:
        return self._cholesky.forward(rhs)

    def shortest(self, rhs: Array) -> Array:
        return self._cholesky.forward(rhs)

    def null_part(self, u: Array) -> Array:
        return np.zeros_like(u)


class _ByRange(Stacked):
    def __init__(self, features: Array, cholesky: Cholesky) -> None:
        self._factor = GradedQR(np.vstack([features, cholesky.U]))

    def coordinates(self, rhs: Array) -> Array:
        return self._factor.coordinates(rhs)

    def shortest(self, rhs: Array) -> Array:
        return self._factor.times(self._factor.coordinates(rhs))

    def null_part(self, u: Array) -> Array:
        return self._factor.null_part(u)


class _ByNullSpace(Stacked):
    """The null vectors are the columns of [I; −U⁻ᵀΦᵀ], and [0; U⁻ᵀz] is a solution to take them from."""

    def __init__(self, features: Array, cholesky: Cholesky) -> None:
        self._count = count = len(features)
        self._cholesky = cholesky
        # The identity is far the smaller block, so its rows go last.
        null = np.vstack([cholesky.forward(-features.T), np.eye(count)])
        self._factors, self._blocks, _ = lapack.dgeqrt(min(PANEL, count), null)

    def coordinates(self, rhs: Array) -> Array:
        return self._particular(rhs)[self._count :]

    def shortest(self, rhs: Array) -> Array:
        t = self._particular(rhs)
        first = -blas.dtrsm(1.0, self._factors[: self._count], t[: self._count])
        t[: self._count] = 0
        return np.vstack([first, self._rotated(t, "N")[: -self._count]])

    def null_part(self, u: Array) -> Array:
        t = self._rotated(np.roll(u, -self._count, axis=0), "T")
        first = blas.dtrsm(1.0, self._factors[: self._count], t[: self._count])
        t[self._count :] = 0
        return np.vstack([first, self._rotated(t, "N")[: -self._count]])

    def _particular(self, rhs: Array) -> Array:
        return self._rotated(np.pad(self._cholesky.forward(rhs), ((0, self._count), (0, 0))), "T")

    def _rotated(self, u: Array, transpose: str) -> Array:
        return lapack.dgemqrt(self._factors, self._blocks, u, trans=transpose)[0]


def _mirror(matrix: Array) -> None:
    """Copy the upper triangle to the lower."""
    for part in chunks(len(matrix), 1, 256):
        square = matrix[part, part]
        square[:] = np.where(np.tri(len(square), dtype=bool), square.T, square)
        matrix[part.stop :, part] = matrix[part, part.stop :].T
