"""The bases of one dimension as polynomials in disguise, in FLINT's working precision.

Each has a variable t such that t·φ_k is a combination of φ_k's near neighbours, and the samples are
the roots of a polynomial N. That gives in closed form what a dense solver finds in n³ steps.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import singledispatch
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from flint import acb, acb_poly, arb, arb_poly

from ...bases import Basis, Cosine, Fourier, Hermite, Legendre
from ...support.arrays import Array

type Vector = NDArray[np.object_]  # of arb


class Family(ABC):
    """A basis at n samples. Functions are vectors of coefficients, and modes count from 0."""

    width: int  # multiplying by t adds this many modes

    @abstractmethod
    def times_t(self, c: Vector) -> Vector: ...

    @abstractmethod
    def null(self, mode: int) -> Vector:
        """A function that vanishes at the samples and ends with this mode, from n to n + width − 1."""

    @abstractmethod
    def annihilator(self, mode: int) -> Vector:
        """Values that are orthogonal on the samples to all before this mode, from n − width to n − 1."""

    @abstractmethod
    def interpolants(self, data: Sequence[Vector]) -> list[Vector]:
        """A function through each set of values, with at most n + width modes."""


class Polynomials(Family):
    """φ_k = φ_0·π_k(t), where t·π_k = b_k π_(k−1) + b_(k+1) π_(k+1)."""

    width = 1

    def __init__(self, t: Vector, first: Vector, coupling: Callable[[int], arb], size: int) -> None:
        self._t = t
        self._first = first
        self._couplings = vector(coupling(k) for k in range(1, size + 1))
        self._nodal = _combined(arb_poly, t, [])[0]
        self._slopes = vector(self._nodal.derivative().evaluate(t.tolist(), "iter"))

    def times_t(self, c: Vector) -> Vector:
        b = self._couplings
        product = np.append(vector([arb(0)]), b[: len(c)] * c)
        product[:-2] += b[: len(c) - 1] * c[1:]
        return product

    def null(self, mode: int) -> Vector:
        return self._series(self._nodal)

    def annihilator(self, mode: int) -> Vector:
        return 1 / (self._slopes * self._first)

    def interpolants(self, data: Sequence[Vector]) -> list[Vector]:
        amounts = [values / (self._slopes * self._first) for values in data]
        return [
            padded(self._series(each), len(self._t)) for each in _combined(arb_poly, self._t, amounts)[1:]
        ]

    def _series(self, polynomial: arb_poly) -> Vector:
        """The coefficients of φ_0 times it, by Horner's rule."""
        *lower, leading = polynomial.coeffs() or [arb(0)]
        c = vector([leading])
        for term in reversed(lower):
            c = self.times_t(c)
            c[0] += term
        return c


class Waves(Family):
    """The circle's modes are real parts of powers of z = e^(2πix), and t = 2 cos 2πx."""

    width = 2

    def __init__(self, x: Vector) -> None:
        self._x = x
        self._z = self._powers(1)
        self._nodal = _combined(acb_poly, self._z, [])[0]
        self._slopes = vector(self._nodal.derivative().evaluate(self._z.tolist(), "iter"))
        self._root_two = arb(2).sqrt()

    def times_t(self, c: Vector) -> Vector:
        product = np.append([arb(0), self._root_two * c[0], arb(0)], c[1:])
        product[0] = self._root_two * c[1]
        product[1:-4] += c[3:]
        return product

    def null(self, mode: int) -> Vector:
        return self._series(self._nodal * _phase(mode), len(self._x) - _frequency(mode))[: mode + 1]

    def annihilator(self, mode: int) -> Vector:
        powers = self._powers(len(self._x) - 1 - _frequency(mode))
        return vector(value.real for value in powers / (self._slopes * _phase(mode)))

    def interpolants(self, data: Sequence[Vector]) -> list[Vector]:
        shift = len(self._x) // 2
        factors = self._powers(shift) / self._slopes
        polynomials = _combined(acb_poly, self._z, [factors * values for values in data])[1:]
        return [self._series(each, shift)[: 2 * shift + 1] for each in polynomials]

    def _powers(self, k: int) -> Vector:
        return vector(acb(2 * k * x).exp_pi_i() for x in self._x)

    def _series(self, polynomial: acb_poly, shift: int) -> Vector:
        """The coefficients of the real part of z^(−shift) times it."""
        top = len(self._x) // 2 + 1
        c = [polynomial[shift].real]
        for k in range(1, top + 1):
            amplitude = (polynomial[shift + k].conjugate() + polynomial[shift - k]) / self._root_two
            c += [amplitude.real, amplitude.imag]
        return vector(c)


@singledispatch
def family(basis: Basis, x: Vector, size: int) -> Family:
    """The basis at the points x, for use with up to `size` modes."""
    raise NotImplementedError


@family.register(Fourier)
def _(basis: Fourier, x: Vector, size: int) -> Family:
    return Waves(x)


@family.register(Cosine)
def _(basis: Cosine, x: Vector, size: int) -> Family:
    t = vector(-2 * each.sin_pi() for each in x)
    return Polynomials(t, vector(arb(1) for _ in x), lambda k: arb(2 if k == 1 else 1).sqrt(), size)


@family.register(Legendre)
def _(basis: Legendre, x: Vector, size: int) -> Family:
    return Polynomials(x, vector(arb(2).rsqrt() for _ in x), lambda k: k * arb(4 * k * k - 1).rsqrt(), size)


@family.register(Hermite)
def _(basis: Hermite, x: Vector, size: int) -> Family:
    gaussian = vector((-(each**2) / 2).exp() / arb.pi().root(4) for each in x)
    return Polynomials(x, gaussian, lambda k: arb(k / 2).sqrt(), size)


def vector(numbers: Any) -> Vector:
    return np.fromiter(numbers, object)


def exactly(values: Array) -> Vector:
    return vector(map(arb, values.tolist()))


def padded(c: Vector, size: int) -> Vector:
    return np.append(c, [arb(0)] * (size - len(c)))


def _frequency(mode: int) -> int:
    return (mode + 1) // 2


def _phase(mode: int) -> acb:
    """The factor that makes the real part of a power of z this mode's cosine or sine."""
    return acb(1) if mode % 2 else acb(0, -1)


def _combined(polynomial: Any, roots: Vector, amounts: list[Vector]) -> list[Any]:
    """N = ∏(t − root), and Σ amount·N/(t − root) for each set of amounts.

    Taking alternate roots, when they are in order, keeps every partial product well spread.
    """
    if len(roots) == 1:
        return [polynomial([-roots[0], 1]), *(polynomial([each[0]]) for each in amounts)]
    even, *of_even = _combined(polynomial, roots[::2], [each[::2] for each in amounts])
    odd, *of_odd = _combined(polynomial, roots[1::2], [each[1::2] for each in amounts])
    return [even * odd, *(a * odd + b * even for a, b in zip(of_even, of_odd, strict=True))]
