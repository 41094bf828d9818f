"""Linear regression on Gaussian inputs, as a basis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..domains import Gaussian
from ..support.arrays import Array
from ..support.errors import InputError
from .base import Basis, Modes


@dataclass(frozen=True)
class Coordinates(Basis):
    """φ_k(x) = x_k under the standard Gaussian, for p ≤ d. A mode's degree is its k, from 1.

    >>> mn.fit(mn.Coordinates(3), mn.Unweighted(), [[1, 1, 5]], [2], p=2).coefficients
    array([1., 1.])
    """

    d: int
    orthonormal = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "d", self.domain.d)

    @cached_property
    def domain(self) -> Gaussian:
        return Gaussian(self.d)

    @property
    def size(self) -> float:
        return self.d

    def modes(self, p: int) -> Modes:
        return Modes(np.arange(1, self._checked(p) + 1), np.zeros(p))

    def values(self, X: Array, p: int) -> Array:
        return X[:, : self._checked(p)]

    def _checked(self, p: int) -> int:
        if p > self.d:
            raise InputError(f"There are only {self.d} coordinates, so p may be at most that, not {p}.")
        return p
