"""The Sobolev kernel of the Legendre basis."""

from dataclasses import dataclass

import numpy as np

from ..bases import Legendre
from ..domains.grid import round_up
from ..support.arrays import Array
from .base import Kernel, Split, require_convergence, sobolev_kernel
from .ewald import Ewald
from .table import dyadic_rule

LEAST_DEGREE = 512  # from here on, two terms of the sphere's heat kernel are right to 1e-9


@dataclass(frozen=True)
class LegendreKernel(Kernel):
    """Legendre polynomials are the zonal harmonics of S², so K(cos θ, cos θ′) is the sphere's
    kernel integrated over the longitude between two circles of latitude."""

    s: float

    def _split(self, size: int) -> Split:
        count = round_up(size, LEAST_DEGREE)
        ewald = Ewald(2, self.s, count * (count + 1.0), damping=2 / 3)
        nodes, weights = dyadic_rule(1.0, octaves=18, count=8)
        nodes, weights = np.append(nodes, 2.0**-19), np.append(weights, 2.0**-18)

        def tail(X: Array, Z: Array) -> Array:
            theta = np.arccos(X)
            other = np.arccos(Z).T
            out = np.zeros((len(X), len(Z)))
            i, j = np.nonzero(np.square(theta - other) < ewald.reach)
            gap = 4 * np.sin((theta[i] - other.T[j]) / 2) ** 2
            width = 4 * np.sin(theta[i]) * np.sin(other.T[j])
            half_span = np.arcsin(np.sqrt(ewald.reach / np.maximum(width, ewald.reach)))
            chord = gap + width * np.sin(half_span * nodes) ** 2  # squared
            angle = chord * (1 + chord * (1 / 12 + chord / 90))  # squared
            heat = ewald.table(angle) * (1 + angle * (1 / 12 + angle / 160))  # times √(θ / sin θ)
            out[i, j] = 4 * half_span[:, 0] * (heat @ weights)
            return out

        return Split(ewald.head(Legendre().modes(count).eigenvalue), tail, 1e-13)


@sobolev_kernel.register
def _(basis: Legendre, s: float) -> Kernel:
    require_convergence(s, 1, "for Legendre polynomials")
    return LegendreKernel(s)
