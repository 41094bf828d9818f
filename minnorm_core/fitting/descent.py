"""Gradient descent and ridge regression as filters on the singular values of one matrix."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh, lapack

from ..bases import Basis
from ..linalg import Solutions
from ..linalg.probing import ROUNDING, squares
from ..support.arrays import Array, real_number, whole_number
from ..support.errors import InputError, PrecisionError
from ..support.tuning import one_thread
from ..weights import Weight
from .interpolant import TOLERANCE, Interpolant
from .samples import Samples
from .solver import EXACT_FIT, MAX_P, Design, checked_ridge, fit

MAX_STEPS = 10**100


@one_thread
def gradient_descent(
    basis: Basis,
    weight: Weight,
    X: ArrayLike,
    y: ArrayLike,
    p: float,
    steps: float,
    rate: float | None = None,
) -> Interpolant:
    """The fit after so many steps of gradient descent on ½‖Bu − y‖² from u = 0, in closed form.

    Here B = A_p·diag(ω^(−1/2)), and the coefficients are ω^(−1/2)·u. Any number of steps costs the same.

    Args:
        basis, weight, X, y, p: as for `fit`.
        steps: a whole number, or `math.inf` for the limit, which is f_p.
        rate: the size of a step. The default is 1/σ², for B's largest singular value σ.

    >>> given = mn.Legendre(), mn.Sobolev(1), [-1, 0, 1], [1, 0, 1], 9
    >>> [mn.gradient_descent(*given, steps)([1.0]).round(2) for steps in (0, 10**6)]
    [array([0.]), array([1.])]
    """
    if steps == math.inf:
        return fit(basis, weight, X, y, p)
    spectrum = Spectrum.of(basis, weight, X, y, p)
    (f,) = spectrum.fits(spectrum.after(np.array([whole_number(steps, "steps", 0, MAX_STEPS)], float), rate))
    if f is None:
        raise PrecisionError(f"float64 cannot resolve the fit after {steps:,} steps. Take fewer.")
    return f


class Spectrum:
    """K = U·diag(λ)·Uᵀ on the samples. A filter g gives the fit whose values there are U·diag(λg)·Uᵀy."""

    eigenvalues: Array

    @staticmethod
    def of(basis: Basis, weight: Weight, X: ArrayLike, y: ArrayLike, p: float) -> Spectrum:
        samples = Samples.of(basis, X, y)
        checked_ridge(weight, 0)
        if p == math.inf:
            return _OfKernel(basis, weight, samples)
        return OfDesign(Design(basis, samples, whole_number(p, "p, if finite,", 1, MAX_P)), weight)

    @property
    def default_rate(self) -> float:
        return 1 / (float(self.eigenvalues.max(initial=0)) or 1)

    def after(self, steps: Array, rate: float | None = None) -> Array:
        """The filter (1 − (1 − ηλ)^t)/λ for each t."""
        rate = self.default_rate if rate is None else real_number(rate, "rate", 0)
        if rate >= 2 * self.default_rate:
            raise InputError(f"At this rate descent diverges. It must be below {2 * self.default_rate:.6g}.")
        pull = np.maximum(rate * self.eigenvalues, np.finfo(float).tiny)
        t = steps[:, None]
        gentle = -np.expm1(t * np.log1p(-np.minimum(pull, 0.5)))  # where 1 − ηλ would round to 1
        return rate * np.where(pull < 0.5, gentle, 1 - (1 - pull) ** t) / pull

    def with_ridges(self, ridges: Array) -> Array:
        return 1 / (self.eigenvalues + ridges[:, None])

    def fits(self, filters: Array) -> Iterator[Interpolant | None]:
        """None where float64 cannot resolve one."""
        raise NotImplementedError


class OfDesign(Spectrum):
    """By Jacobi's SVD, which unlike the usual one keeps the small singular values of a graded matrix."""

    def __init__(self, design: Design, weight: Weight) -> None:
        self.design = design
        self._scale = weight.scale(design.basis, design.p)
        B = design.system.T * self._scale
        self._singular, right, left = _jacobi_svd(B.T) if len(B) else (np.empty(0), B.T, np.empty((0, 0)))
        self.eigenvalues = self._singular**2
        self._directions = right.T * self._scale
        self._data = design.system.z @ left

    def coefficients(self, filters: Array) -> tuple[Array, Array]:
        """One row for each filter, and the largest rounding error in its values; ∞ if it is withheld."""
        system = self.design.system
        gains = filters * self._singular
        c = (gains * self._data) @ self._directions
        gain = np.sqrt(gains**2 @ squares(self._directions))
        shift = ROUNDING * system.magnitude * (np.sqrt(squares(c)) + gain * system.residuals[-1])
        blocks = (
            Solutions(row[None], error[None], error[None]) for row, error in zip(c, shift * gain, strict=True)
        )
        unit = self.design.samples.unit
        return c * unit, np.concatenate([self.design.uncertainty(block) for block in blocks]) * unit

    def fits(self, filters: Array) -> Iterator[Interpolant | None]:
        design = self.design
        for c, error, each in zip(*self.coefficients(filters), filters, strict=True):
            missed = np.append((1 - each * self.eigenvalues) * self._data, design.system.residuals[-1])
            interpolates = bool(np.abs(missed).max() <= EXACT_FIT and design.samples.consistent)
            norm = float(np.linalg.norm(c / self._scale))
            f = Interpolant(design.basis, design.p, norm, interpolates, float(error), design.samples.X, c)
            yield f if error < math.inf else None


class _OfKernel(Spectrum):
    def __init__(self, basis: Basis, weight: Weight, samples: Samples) -> None:
        self._basis = basis
        self._samples = samples
        self._split = split = weight.kernel(basis).split(0)
        X = samples.X
        self._head = basis.values(X, len(split.head)) if len(split.head) else np.empty((len(X), 0))
        root = np.sqrt(samples.counts)
        gram = (self._head * split.head) @ self._head.T + split.tail_matrix(X, X)
        eigenvalues, vectors = eigh(root[:, None] * gram * root)
        self.eigenvalues = np.maximum(eigenvalues, 0)
        self._vectors = root[:, None] * vectors
        self._data = samples.y @ self._vectors

    def fits(self, filters: Array) -> Iterator[Interpolant | None]:
        unit = self._samples.unit
        noise = max(ROUNDING, self._split.accuracy) / self.default_rate
        for each in filters:
            amounts = self._vectors @ (each * self._data)
            error = noise * float(np.linalg.norm(amounts)) * len(amounts) ** 0.5
            norm = float(np.linalg.norm(np.sqrt(self.eigenvalues) * each * self._data))
            c = self._split.head * (amounts @ self._head)
            f = Interpolant(
                self._basis,
                math.inf,
                norm * unit,
                False,
                error * unit,
                self._samples.X,
                c * unit,
                self._split,
                amounts * unit,
            )
            yield f if noise * each.max() <= TOLERANCE else None


def _jacobi_svd(tall: Array) -> tuple[Array, Array, Array]:
    """The singular values, the left vectors and the right ones."""
    values, left, right, work, _, _ = lapack.dgejsv(
        tall, joba=2, jobr=0, jobp=0
    )  # 2: rows and columns may be graded
    return values * (work[0] / work[1]), left, right
