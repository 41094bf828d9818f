"""Ewald's split of (1 + λ)^(−s) = Γ(s)⁻¹ ∫ τ^(s−1) e^(−τ(1+λ)) dτ at a small time τ₀.

Above τ₀ the sum over modes converges like a Gaussian. Below it the heat kernel is Euclidean, so
that part is a function of distance alone, and has short range.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import gammainc, gammaincc

from ..support.arrays import Array
from .table import OCTAVES, Table, dyadic_rule, exponent_above

DEPTH = 38.0  # e^−DEPTH is below float64 resolution


@dataclass(frozen=True)
class Ewald:
    """The split in `dim` dimensions whose head is negligible from the eigenvalue `top` on."""

    dim: int
    s: float
    top: float
    damping: float = 1.0  # `shift`, less the first effect of curvature
    shift: float = 1.0  # in place of the 1 in 1 + λ

    @property
    def time(self) -> float:
        return DEPTH / self.top

    @property
    def reach(self) -> float:
        """The squared distance beyond which the tail vanishes."""
        return 4 * DEPTH * self.time

    @property
    def table(self) -> Table:
        """The tail as a function of squared distance."""
        return _table(self)

    @property
    def mean_of_tail(self) -> float:
        """What the head lacks at λ = 0."""
        return float(self.shift**-self.s * gammainc(self.s, self.time * self.shift))

    def head(self, eigenvalue: Array) -> Array:
        shifted = self.shift + eigenvalue
        return shifted**-self.s * gammaincc(self.s, self.time * shifted)

    def tail(self, squared_distance: Array) -> Array:
        out = np.zeros_like(squared_distance)
        near = squared_distance < self.reach
        out[near] = self.table(squared_distance[near])
        return out


@lru_cache(maxsize=48)
def _table(split: Ewald) -> Table:
    order = split.s - split.dim / 2
    # Times below the last octave add at most 2^(−octaves·order) of the total.
    damped = math.ceil(math.log2(1 + split.damping * split.time) - 0.5)
    octaves = min(OCTAVES + 4, math.ceil(56 / order) + 2 + damped)
    tau, weights = dyadic_rule(split.time, octaves)
    weights = weights * tau ** (order - 1) * np.exp(-split.damping * tau)
    below = (split.time / 2**octaves) ** order / order
    front = (4 * math.pi) ** (-split.dim / 2) / math.gamma(split.s)

    def tail(z: Array) -> Array:
        heat = np.exp(np.maximum(np.outer(z, -0.25 / tau), -100))  # underflow is slow
        return front * (heat @ weights + below * (z == 0))

    return Table(tail, exponent_above(split.reach))
