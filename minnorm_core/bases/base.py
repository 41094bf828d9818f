"""What every basis provides."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import DTypeLike

from ..domains import Domain, Grid
from ..domains.grid import round_up
from ..support.arrays import Array, Indices, chunks

type Synthesis = Callable[[Array], Array]
MEMORY_BUDGET = 2**21  # entries of a design matrix held at once while evaluating


@dataclass(frozen=True, eq=False)
class Modes:
    """The table of the first p basis functions, one row each. Weights are functions of it."""

    degree: Indices  # (p,) non-decreasing; roughly the oscillations in a full turn
    eigenvalue: Array  # (p,) λ, as in the Sobolev weight (1 + λ)^s
    frequency: Indices | None = None  # (p, d), on a torus


@dataclass(frozen=True, eq=False)
class BlindSpot:
    """Data on X that no function of the basis can fit, however large p is."""

    directions: Array  # (n, k), orthonormal columns
    reason: str


class Basis(ABC):
    """A sequence φ_1, φ_2, … of linearly independent functions.

    A subclass needs `domain`, `modes` and `values`. The other methods have general defaults.
    """

    bound: ClassVar[float] = math.inf  # on |φ_k(x)|, for all k and x
    orthonormal: ClassVar[bool] = False  # in L²(μ); if so, some integrals are spared
    averaged: ClassVar[bool] = False  # whether K_p is the mean of φ_k ⊗ φ_k, and not their sum
    has_transform: ClassVar[bool] = False  # whether `synthesis` on a tensor grid needs no large table

    @property
    @abstractmethod
    def domain(self) -> Domain: ...

    @abstractmethod
    def modes(self, p: int) -> Modes: ...

    @abstractmethod
    def values(self, X: Array, p: int) -> Array:
        """φ_k(x_j), shape (n, p), for X of shape (n, d)."""

    @property
    def size(self) -> float:
        """How many functions there are."""
        return math.inf

    @property
    def is_smooth(self) -> bool:
        """If not, functions that are dependent at some points are exactly so, and never almost."""
        return True

    def corners(self, p: int) -> Array:
        """On a line, points (m, 1) at each kink of the first p functions, and on both sides of each jump."""
        return np.empty((0, self.domain.d))

    def reseeded(self, seed: int) -> Basis:
        """Another draw of it, if it is random."""
        return self

    def evaluate(self, coefficients: Array, X: Array) -> Array:
        """Σ c_k φ_k(x) for each row c of `coefficients`, shape (rows, len(X))."""
        p = coefficients.shape[1]
        out = np.zeros((len(coefficients), len(X)), np.result_type(coefficients, np.float32))
        for part in chunks(len(X) if p else 0, p, MEMORY_BUDGET):
            out[:, part] = coefficients @ self.values(X[part], p).T.astype(out.dtype, copy=False)
        return out

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        """`evaluate` on the points of `grid`, prepared for many rows of p coefficients of `dtype`."""
        if len(grid.points) * p > 8 * MEMORY_BUDGET:
            return lambda coefficients: self.evaluate(coefficients, grid.points)
        design = without_subnormals(self.values(grid.points, p).T, dtype)
        return lambda coefficients: coefficients @ design

    def independent_modes(self, X: Array) -> Indices | None:
        """The modes that raise the rank on distinct X, if theory gives them; else they are measured."""
        return None

    def blind_spot(self, X: Array) -> BlindSpot | None:
        """None if distinct X is a sampling set."""
        return None


def tabulated(basis: Basis, grid: Grid, p: int, dtype: DTypeLike) -> Synthesis:
    """`synthesis` for an immutable basis with no fast transform: its last few tables are kept."""
    if len(grid.points) * (rows := round_up(p, 512)) > 2 * MEMORY_BUDGET:
        return Basis.synthesis(basis, grid, p, dtype)
    return lambda coefficients: coefficients @ _table(basis, grid, rows, np.dtype(dtype))[:p]


@lru_cache(maxsize=4)
def _table(basis: Basis, grid: Grid, p: int, dtype: np.dtype) -> Array:
    return np.ascontiguousarray(without_subnormals(basis.values(grid.points, p).T, dtype))


def without_subnormals(values: Array, dtype: DTypeLike) -> Array:
    """In this precision, and without the values that would make subnormal products, which are slow."""
    design = values.astype(dtype)
    design[np.abs(design) < np.finfo(design.dtype).eps ** 2] = 0
    return design
