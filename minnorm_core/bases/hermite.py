"""Hermite functions on the real line."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from ..domains import Grid, Line
from ..support.arrays import Array, Indices
from .base import Basis, Modes, Synthesis, tabulated

RUN = 32  # steps of the recurrence between rescalings


@dataclass(frozen=True)
class Hermite(Basis):
    """H_k(x) e^(−x²/2) / √(2^k k! √π): the eigenfunctions of −d²/dx² + x², with λ = 2k + 1."""

    orthonormal = True

    @property
    def domain(self) -> Line:
        return Line()

    def modes(self, p: int) -> Modes:
        k = np.arange(p)
        return Modes(k, 2 * k + 1.0)

    def values(self, X: Array, p: int) -> Array:
        """The Gaussian is kept apart as a logarithm, since it underflows where later modes do not."""
        edge = math.sqrt(2 * p) + 40  # beyond it every value underflows
        x = X[:, 0].clip(-edge, edge)
        out = np.empty((p, len(X)))
        before = np.zeros(len(x))
        current = np.full(len(x), np.pi**-0.25)
        log_factor = -(x**2) / 2
        for start in range(0, p, RUN):
            for k in range(start, min(start + RUN, p)):
                out[k] = current
                before, current = (
                    current,
                    math.sqrt(2 / (k + 1)) * x * current - math.sqrt(k / (k + 1)) * before,
                )
            size = np.hypot(before, current)
            out[start : start + RUN] *= np.where(log_factor > -300, np.exp(log_factor), 0)
            before = before / size
            current = current / size
            log_factor = log_factor + np.log(size)
        return out.T

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        return tabulated(self, grid, p, dtype)

    def independent_modes(self, X: Array) -> Indices:
        return np.arange(len(X))
