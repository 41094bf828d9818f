"""The power function P: |f(x) − f_∞(x)| ≤ P(x)·‖f‖ for every f of finite norm."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Basis
from ..bases.base import MEMORY_BUDGET
from ..fitting.interpolant import resolved
from ..fitting.limit import KernelSystem, best_system
from ..fitting.samples import Samples
from ..linalg.probing import probes
from ..support.arrays import Array, chunks
from ..weights import Weight

CANDIDATES = 600


class PowerFunction:
    """P(x)² = K(x, x) − k(x)ᵀK⁻¹k(x), found as the length of a residual so that nothing cancels.

    Values are rounded up by their own rounding error, so the bound holds as computed.
    """

    def __init__(self, basis: Basis, weight: Weight, X: ArrayLike) -> None:
        X = basis.domain.distinct(basis.domain.sites(X))[0]
        self.basis = basis
        self._system = best_system(basis, weight.kernel(basis), Samples.of(basis, X, probes(len(X))[:, 0]), 0)

    @classmethod
    def of(cls, system: KernelSystem) -> PowerFunction:
        """With a ridge, it is the spread of the Gaussian process that has that much noise."""
        power = cls.__new__(cls)
        power.basis = system.f.basis
        power._system = system
        return power

    def __call__(self, points: ArrayLike) -> Array:
        Z = self.basis.domain.points(points, "points")
        split = self._system.split
        width = len(split.head) + len(self._system.f.X)
        return np.concatenate(
            [np.hypot(*self._parts(Z[part])) for part in chunks(len(Z), width, MEMORY_BUDGET)]
        )

    def maximum(self) -> float:
        """The worst-case error over the unit ball, from spread points and the largest hole."""
        domain = self.basis.domain
        Z = np.vstack([domain.spread(CANDIDATES), domain.largest_hole(self._system.f.X).centre])
        values, noise = self._parts(Z)
        return resolved(values.max(), noise.max() ** 2 / max(values.max(), 1e-300))

    def _parts(self, Z: Array) -> tuple[Array, Array]:
        """P, and the root of the rounding error in P²."""
        system, split = self._system, self._system.split
        features = split.features(self.basis, Z)
        large, small = features[: system.leading], features[system.leading :]
        rest = split.tail_matrix(Z, system.f.X).T + self._small_at_samples.T @ small
        in_rest = system.cholesky.forward(rest)
        diagonal = split.diagonal(Z) + np.square(small).sum(axis=0)
        squared = np.maximum(diagonal - np.square(in_rest).sum(axis=0), 0)
        squared += np.square(system.factor.null_part(np.vstack([large, in_rest]))).sum(axis=0)
        amounts = system.cholesky.backward(in_rest)
        return np.sqrt(squared), np.sqrt(system.noise * (1 + np.square(amounts).sum(axis=0)))

    @cached_property
    def _small_at_samples(self) -> Array:
        system = self._system
        return system.split.features(self.basis, system.f.X)[system.leading :]
