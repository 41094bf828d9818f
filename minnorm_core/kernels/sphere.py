"""Kernels on the sphere: functions of the chord between two points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import gammaln, hyp0f1

from ..bases import Harmonics
from ..bases.harmonics import multiplicity
from ..domains.grid import round_up
from ..domains.sphere import surface_area
from ..support.arrays import Array
from .base import Kernel, Split, require_convergence, sobolev_kernel
from .ewald import DEPTH
from .table import NODES, OCTAVES, Table, dyadic_rule

LEAST_DEGREE = NODES - 2  # a table holds polynomials up to this degree exactly


@dataclass(frozen=True)
class SphereKernel(Kernel):
    """The Sobolev kernel, split in the time of the Poisson kernel, which has a closed form.

    With a = (d − 2)/2, (1 + λ_ℓ)^(−s) = ∫ g(t) e^(−t(ℓ+a)) dt, where
    g(t) = t^(2s−1) ₀F₁(s + 1/2; (a² − 1)t²/4) / Γ(2s). The tail is the part below a time t₀.
    """

    basis: Harmonics
    s: float

    def head_sizes(self, n: int) -> Iterator[int]:
        yield 0  # often enough for small s, and far quicker for large n
        yield from super().head_sizes(n)

    def _split(self, size: int) -> Split:
        d = self.basis.d
        degrees = 0
        if size:
            degrees = int(self.basis.modes(size).degree[-1])
            degrees = round_up(degrees, 1) if d == 3 else degrees
        count = sum(multiplicity(d, k) for k in range(degrees) if self.basis.has_degree(k))
        head, table = _poisson_split(d, self.s, degrees)
        variances = head[self.basis.modes(count).degree]
        if self.basis.has_degree(3):
            return Split(variances, lambda X, Z: table(cdist(X, Z, "sqeuclidean")), table.error)

        # The NTK's basis has the even part of the kernel, and all of degree 1.
        linear = float(d) ** -self.s
        if degrees > 1:
            variances[1 : d + 1] = linear
            linear = 0.0

        def tail(X: Array, Z: Array) -> Array:
            even = (table(cdist(X, Z, "sqeuclidean")) + table(cdist(X, -Z, "sqeuclidean"))) / 2
            return even + linear * d / surface_area(d) * (X @ Z.T)

        return Split(variances, tail, table.error)


@sobolev_kernel.register
def _(basis: Harmonics, s: float) -> Kernel:
    require_convergence(s, (basis.d - 1) / 2, f"on {basis.domain.name}")
    return SphereKernel(basis, s)


@lru_cache(maxsize=48)
def _poisson_split(d: int, s: float, degrees: int) -> tuple[Array, Table]:
    """Head variances by degree, and the tail left by the first `degrees` of them."""
    top = max(degrees, LEAST_DEGREE)
    a = (d - 2) / 2
    order = 2 * s - d + 1
    end = (DEPTH + s) / top
    octaves = min(OCTAVES // 2 + 6, math.ceil(56 / order) + 2)
    t, weights = dyadic_rule(end, octaves)
    weights = weights * hyp0f1(s + 0.5, (a * a - 1) * t * t / 4) / math.gamma(2 * s)
    k = np.arange(top)
    below = np.exp(-np.outer(k + a, t)) @ (weights * t ** (2 * s - 1))
    head = np.maximum((1 + k * (k + 2 * a)) ** -s - below, 0)
    counts = np.array([multiplicity(d, degree) for degree in range(top)], float)
    rest = np.where(k >= degrees, head * counts, 0)

    def tail(z: Array) -> Array:
        # Powers of t are gathered first, since apart they overflow.
        ratio = t * t / (4 * np.sinh(t / 2) ** 2 + z[:, None])
        total = np.sqrt(ratio) ** d @ (weights * t ** (order - 1) * 2 * np.sinh(t) / t)
        total += (z == 0) * 2 * (end / 2**octaves) ** order / order / math.gamma(2 * s)
        return (total + (_zonal_sum(d, rest, 1 - z / 2) if rest.any() else 0)) / surface_area(d)

    return head, Table(tail, top=2)


def _zonal_sum(d: int, amounts: Array, u: Array) -> Array:
    """Σ amounts_ℓ P_ℓ(u), for the Gegenbauer polynomials with P_ℓ(1) = 1."""
    previous = np.ones_like(u)
    current = u
    total = np.full_like(u, amounts[0])
    for k, amount in enumerate(amounts[1:], start=1):
        total += amount * current
        previous, current = current, ((2 * k + d - 2) * u * current - k * previous) / (k + d - 2)
    return total


def neural_tangent_kernel(X: Array, Z: Array) -> Array:
    """u·κ₀(u) + κ₁(u) at u = x·z, from the two chords so that u = ±1 loses no digits."""
    apart, together = cdist(X, Z), cdist(X, -Z)
    cosine = (together**2 - apart**2) / 4
    sine = apart * together / 2
    return (4 * cosine * np.arctan2(together, apart) + sine) / np.pi


@cache
def ntk_eigenvalue(d: int, degree: int) -> float:
    """The Mercer eigenvalue for unnormalised surface measure.

    For w uniform on the sphere, κ₀ = 2·E[step(w·x) step(w·z)] and κ₁ = 2d·E[relu(w·x) relu(w·z)],
    so theirs are squares of Funk–Hecke coefficients. Multiplying by u mixes neighbouring degrees.
    """

    def kappa(power: int, k: int) -> float:
        """For the activation max(t, 0)^power."""
        pole = (power - k + 2) / 2
        if k < 0 or (pole <= 0 and pole % 1 == 0):
            return 0.0
        log = d / 2 * math.log(math.pi) - gammaln(pole) - gammaln((k + d + power) / 2)
        return 2 * d**power * math.exp(2 * log) / 4**power / surface_area(d)

    mixed = degree * kappa(0, degree - 1) + (degree + d - 2) * kappa(0, degree + 1)
    return mixed / (2 * degree + d - 2) + kappa(1, degree)
