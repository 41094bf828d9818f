"""A learning problem as objects: everything but the seed and p."""

import math
from dataclasses import dataclass

import numpy as np

from . import samplers
from .arrays import Array, real_number, whole_number
from .bases import Basis
from .interpolant import Interpolant
from .quadrature import Function, call
from .solver import fit
from .weights import Weight

MAX_N = 100_000
MAX_SEED = 2**53


@dataclass(frozen=True)
class Problem:
    """Learn `target` from n points of `sampler`, with Gaussian noise of deviation `noise`."""

    basis: Basis
    weight: Weight
    target: Function
    n: int
    sampler: samplers.Sampler = samplers.uniform
    noise: float = 0.0
    ridge: float = 0.0
    q: float = math.inf

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", whole_number(self.n, "n", 1, MAX_N))
        real_number(self.noise, "noise", 0, 1e100)

    def points(self, seed: int) -> Array:
        rng = np.random.default_rng(whole_number(seed, "seed", 0, MAX_SEED))
        return self.basis.domain.points(self.sampler(self.basis.domain, self.n, rng))

    def draw(self, seed: int) -> tuple[Array, Array]:
        """The samples X and their values y."""
        X = self.points(seed)
        return X, call(self.target, X) + self.noise * samplers.standard_noise(len(X), seed)

    def fit(self, p: float, seed: int) -> Interpolant:
        return fit(self.basis, self.weight, *self.draw(seed), p, self.ridge)
