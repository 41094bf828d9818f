"""The Sobolev kernel of the Hermite basis."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..bases import Hermite
from ..domains.grid import round_up
from ..support.arrays import Array
from .base import Kernel, Split, require_convergence, sobolev_kernel

STEP = 0.2  # in log t
STEPS = 400  # below the cut, which leads to distances under the rounding of x
DEPTH = 38  # e^(−DEPTH) is negligible
MAX_HEAD = 2048


@dataclass(frozen=True)
class HermiteKernel(Kernel):
    """(1 + λ)^(−s) = Γ(s)⁻¹ ∫ t^s e^(−t(1 + λ)) d log t, by the trapezoidal rule.

    The long times make the head. For each short one, Mehler's formula sums over all modes.
    """

    s: float

    def _split(self, size: int) -> Split:
        count = min(round_up(size, 256), MAX_HEAD)
        cut = (DEPTH + 2 * self.s) / (2 * count)
        long, t = (cut * np.exp(STEP * k) for k in (np.arange(1, 48), -np.arange(STEPS)))
        head = np.exp(-np.outer(Hermite().modes(count).eigenvalue, long)) @ self._weights(long)
        amounts = self._weights(t) / np.sqrt(2 * np.pi * np.sinh(2 * t))
        amounts[-1] /= -math.expm1(-STEP * (self.s - 0.5))  # with the geometric series beyond it

        def tail(X: Array, Z: Array) -> Array:
            apart = np.square(X - Z.T).ravel() / 4
            across = np.square(X + Z.T).ravel() / 4
            # A pair feels only the times that are long enough for heat to cross it.
            counts = np.searchsorted(-DEPTH * t, -apart, side="right")
            pair = np.repeat(np.arange(len(apart)), counts)
            k = np.arange(len(pair)) - (np.cumsum(counts) - counts)[pair]
            tanh = np.tanh(t)[k]
            terms = amounts[k] * np.exp(-apart[pair] / tanh - across[pair] * tanh)
            return np.bincount(pair, terms, len(apart)).astype(float).reshape(len(X), len(Z))

        return Split(head, tail, 1e-14)

    def head_sizes(self, n: int) -> Iterator[int]:
        return iter((12 * n, MAX_HEAD))

    def _weights(self, t: Array) -> Array:
        return STEP * t**self.s * np.exp(-t) / math.gamma(self.s)


@sobolev_kernel.register
def _(basis: Hermite, s: float) -> Kernel:
    require_convergence(s, 0.5, "for Hermite functions")
    return HermiteKernel(s)
