"""The Sobolev kernel of the Legendre basis."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..bases import Legendre
from ..domains.grid import round_up
from ..support.arrays import Array
from .base import Kernel, Split, require_convergence, sobolev_kernel
from .ewald import Ewald
from .table import dyadic_rule, gauss_rule

LEAST_DEGREE = 512  # from here on, two terms of the sphere's heat kernel are right to 1e-9
NODES = 8  # in each panel
FEW_OCTAVES = 4
MANY_OCTAVES = 18


@dataclass(frozen=True)
class LegendreKernel(Kernel):
    """Legendre polynomials are the zonal harmonics of S², so K(cos θ, cos θ′) is the sphere's
    kernel integrated over the longitude between two circles of latitude."""

    s: float

    def _split(self, size: int) -> Split:
        count = round_up(size, LEAST_DEGREE)
        ewald = Ewald(2, self.s, count * (count + 1.0), damping=2 / 3)

        def along_latitude(gap: Array, width: Array, half_span: Array, octaves: int) -> Array:
            nodes, weights = _rule(octaves)
            chord = gap + width * np.sin(half_span * nodes) ** 2  # squared
            angle = chord * (1 + chord * (1 / 12 + chord / 90))  # squared
            heat = ewald.table(angle) * (1 + angle * (1 / 12 + angle / 160))  # times √(θ / sin θ)
            return 4 * half_span[:, 0] * (heat @ weights)

        def tail(X: Array, Z: Array) -> Array:
            theta = np.arccos(X)
            other = np.arccos(Z).T
            out = np.zeros((len(X), len(Z)))
            i, j = np.nonzero(np.square(theta - other) < ewald.reach)
            gap = 4 * np.sin((theta[i] - other.T[j]) / 2) ** 2
            width = 4 * np.sin(theta[i]) * np.sin(other.T[j])
            half_span = np.arcsin(np.sqrt(ewald.reach / np.maximum(width, ewald.reach)))
            # The integrand is singular a gap away from longitude 0, so only close pairs need to zoom in.
            is_close = gap[:, 0] < ewald.reach * 4.0 ** (1 - FEW_OCTAVES)
            for pairs, octaves in ((is_close, MANY_OCTAVES), (~is_close, FEW_OCTAVES)):
                out[i[pairs], j[pairs]] = along_latitude(gap[pairs], width[pairs], half_span[pairs], octaves)
            return out

        return Split(ewald.head(Legendre().modes(count).eigenvalue), tail, 1e-14)


@cache
def _rule(octaves: int) -> tuple[Array, Array]:
    """On [0, 1], in panels that halve towards 0."""
    outer = dyadic_rule(1.0, octaves, NODES)
    inner = np.array(gauss_rule(NODES)) / 2**octaves
    nodes, weights = np.hstack([outer, inner])
    return nodes, weights


@sobolev_kernel.register
def _(basis: Legendre, s: float) -> Kernel:
    require_convergence(s, 1, "for Legendre polynomials")
    return LegendreKernel(s)
