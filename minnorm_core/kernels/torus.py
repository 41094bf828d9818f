"""Sobolev kernels on T^d. Their heads are whole cubes of frequencies, |k_j| ≤ K."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..bases import Fourier
from ..domains.grid import round_up
from ..support.arrays import Array
from .base import Kernel, Split, require_convergence, sobolev_kernel
from .ewald import DEPTH, Ewald
from .table import gauss_rule

CIRCLE = Fourier(1)
EWALD_DEGREE = 24  # from here on, the short-range part does not reach a point's second image


@dataclass(frozen=True)
class IsotropicKernel(Kernel):
    basis: Fourier
    s: float

    def _split(self, size: int) -> Split:
        torus = self.basis.domain
        K = _cube_degree(self.basis.d, size)
        ewald = _ewald(torus.d, self.s, K)
        head = ewald.head(self.basis.modes((2 * K + 1) ** torus.d).eigenvalue)

        def tail(X: Array, Z: Array) -> Array:
            short = ewald.tail(torus.squared_distance(X[:, None], Z))
            return short if K >= EWALD_DEGREE else short + self._between(X, Z, K, ewald.time)

        return Split(head, tail, ewald.table.error)

    def _between(self, X: Array, Z: Array, K: int, start: float) -> Array:
        """Ewald's head outside the cube: an integral of heat kernels, which are products."""
        span = math.log((DEPTH + 3 * self.s) / (2 * math.pi * (K + 1)) ** 2 / start)
        nodes, weights = gauss_rule(math.ceil(5 * span) + 4)
        times = start * np.exp(span * nodes)
        weights = weights * span * times**self.s * np.exp(-times) / math.gamma(self.s)
        eigenvalue = CIRCLE.modes(2 * EWALD_DEGREE + 1).eigenvalue
        axes = _axes(X, Z, EWALD_DEGREE)
        out = np.zeros((len(X), len(Z)))
        for time, weight in zip(times, weights, strict=True):
            decay = np.exp(-time * eigenvalue[time * eigenvalue < DEPTH + 3 * self.s])
            out += weight * outside_cube(_bands(x, z, decay, K) for x, z in axes)
        return out


@dataclass(frozen=True)
class MixedKernel(Kernel):
    """The product of the circle's kernel over the axes."""

    basis: Fourier
    s: float

    def __post_init__(self) -> None:
        require_convergence(self.s, 0.5, "with the mixed weight")

    def _split(self, size: int) -> Split:
        K = _cube_degree(self.basis.d, size)
        ewald = _ewald(1, self.s, K)
        top = max(K, EWALD_DEGREE)
        line = ewald.head(CIRCLE.modes(2 * top + 1).eigenvalue)
        frequency = np.asarray(self.basis.modes((2 * K + 1) ** self.basis.d).frequency)

        def factors(x: Array, z: Array) -> tuple[Array, Array]:
            distinct, index = np.unique(x, return_inverse=True)  # few, on a grid
            column, z = distinct[:, None], z[:, None]
            low, high = _bands(*_axes(column, z, top)[0], line, K)
            high += ewald.tail(CIRCLE.domain.squared_distance(column[:, None], z))
            return low[index], high[index]

        return Split(
            line[2 * np.abs(frequency)].prod(axis=1),
            lambda X, Z: outside_cube(map(factors, X.T, Z.T, strict=True)),
            ewald.table.error,
        )


@sobolev_kernel.register
def _(basis: Fourier, s: float) -> Kernel:
    require_convergence(s, basis.d / 2, f"on {basis.domain.name}")
    return IsotropicKernel(basis, s)


def _cube_degree(d: int, size: int) -> int:
    K = (size ** (1 / d) - 1) / 2
    return round_up(K, EWALD_DEGREE) if d <= 2 else max(math.floor(K + 0.25 / d), 0)


def _ewald(d: int, s: float, K: int) -> Ewald:
    return Ewald(d, s, (2 * math.pi * (max(K, EWALD_DEGREE) + 1)) ** 2)


def _axes(X: Array, Z: Array, top: int) -> list[tuple[Array, Array]]:
    """The circle's basis up to frequency `top`, at each coordinate of X and of Z."""
    return [
        (CIRCLE.values(x[:, None], 2 * top + 1), CIRCLE.values(z[:, None], 2 * top + 1))
        for x, z in zip(X.T, Z.T, strict=True)
    ]


def _bands(x: Array, z: Array, variances: Array, K: int) -> tuple[Array, Array]:
    """Σ variance · φ(x) φ(z) over frequencies up to K, and over the rest."""
    low = slice(2 * K + 1)
    high = slice(2 * K + 1, len(variances))
    return (x[:, low] * variances[low]) @ z[:, low].T, (x[:, high] * variances[high]) @ z[:, high].T


def outside_cube(factors: Iterable[tuple[Array, Array]]) -> Array:
    """∏(low + high) − ∏ low, without subtracting."""
    axes = iter(factors)
    inside, outside = next(axes)
    for low, high in axes:
        outside = outside * (low + high) + inside * high
        inside = inside * low
    return outside
