"""Functions to learn, each with known smoothness, on any domain.

Most are built from the domain's smooth coordinates w: sin 2πx_j on a torus, sin πx_j on a box,
x_j itself on the interval and on spheres, and one damped wave on the real line.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .domains import Box, Domain, Line, Torus
from .support.arrays import Array


@dataclass(frozen=True)
class Target:
    """A callable on (m, d) arrays that lies in the Sobolev space W^s exactly for s < `smoothness`."""

    formula: Callable[[Domain, Array, float], Array]
    domain: Domain
    smoothness: float = math.inf
    r: float = 0
    in_ntk_space: bool = False  # on a sphere: whether its odd part is linear

    def __call__(self, X: Array) -> Array:
        return self.formula(self.domain, X, self.r)


def runge(domain: Domain, r: float = 0) -> Target:
    """1/(1 + 100x²) on the circle, where it has a kink at ±1/2, as it has for cosines.

    On the real line it is smooth, but its slow decay costs as much as that kink.
    """
    return Target(_runge, domain, 1.5 if isinstance(domain, Torus | Line | Box) else math.inf)


def analytic(domain: Domain, r: float = 0) -> Target:
    """exp(Σw_j / √d) − 1."""
    return Target(_analytic, domain)


def polynomial(domain: Domain, r: float = 0) -> Target:
    """4w₁⁴ − 3w₁² + w_d/2: a finite sum of modes of degree at most 4."""
    return Target(_polynomial, domain, in_ntk_space=True)


def kink(domain: Domain, r: float = 0) -> Target:
    """|w_d|."""
    return Target(_kink, domain, 1.5, in_ntk_space=True)


def jump(domain: Domain, r: float = 0) -> Target:
    """1 where w_d > 0.3, and 0 elsewhere."""
    return Target(_jump, domain, 0.5)


def power(domain: Domain, r: float) -> Target:
    """max(w_d, 0)^r, which has r derivatives and no more."""
    return Target(_power, domain, r + 0.5, r)


def product(domain: Domain, r: float) -> Target:
    """∏_j (1 + max(w_j, 0)^r)/2, which has r derivatives in every variable at once."""
    return Target(_product, domain, r + 0.5, r)


def odd(domain: Domain, r: float = 0) -> Target:
    """3√3·w₁w₂w₃: on a sphere, a harmonic of degree 3, which the NTK cannot learn."""
    return Target(_odd, domain)


@dataclass(frozen=True, eq=False)
class Linear:
    """β·x, on the first len(β) coordinates."""

    beta: Array

    def __call__(self, X: Array) -> Array:
        return X[:, : len(self.beta)] @ self.beta


def _runge(domain: Domain, X: Array, r: float) -> Array:
    centre, corner = domain.from_cube(np.repeat([[0.5], [0.0]], domain.dim, axis=1))
    farthest = np.linalg.norm(centre) + np.linalg.norm(corner)
    return 1 / (1 + 25 * np.square((X - centre) / farthest).sum(axis=1))


def _analytic(domain: Domain, X: Array, r: float) -> Array:
    return np.expm1(domain.smooth_coordinates(X).sum(axis=1) / domain.d**0.5)


def _polynomial(domain: Domain, X: Array, r: float) -> Array:
    w = domain.smooth_coordinates(X)
    return w[:, 0] ** 2 * (4 * w[:, 0] ** 2 - 3) + w[:, -1] / 2


def _kink(domain: Domain, X: Array, r: float) -> Array:
    return np.abs(domain.smooth_coordinates(X)[:, -1])


def _jump(domain: Domain, X: Array, r: float) -> Array:
    return (domain.smooth_coordinates(X)[:, -1] > 0.3).astype(float)


def _power(domain: Domain, X: Array, r: float) -> Array:
    return np.maximum(domain.smooth_coordinates(X)[:, -1], 0) ** r


def _product(domain: Domain, X: Array, r: float) -> Array:
    return ((1 + np.maximum(domain.smooth_coordinates(X), 0) ** r) / 2).prod(axis=1)


def _odd(domain: Domain, X: Array, r: float) -> Array:
    return 27**0.5 * domain.smooth_coordinates(X)[:, :3].prod(axis=1)
