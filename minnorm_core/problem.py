"""A learning problem as objects: everything but the seed and p."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import samplers
from .bases import Basis
from .fitting.interpolant import Interpolant
from .fitting.solver import Design, fit
from .measure.curve import ErrorCurve, Errors, error_curves, errors
from .measure.norms import ErrorNorm, error_norm
from .measure.rule import Function, call
from .support.arrays import Array, real_number, whole_number
from .weights import Weight

MAX_N = 100_000
MAX_SEED = 2**53


@dataclass(frozen=True)
class Problem:
    """Learn `target` from n points of `sampler`, with Gaussian noise of deviation `noise`.

    >>> problem = mn.Problem(mn.Legendre(), mn.Sobolev(2), mn.Formula("abs(x)"), n=20, q=2)
    >>> X, y = problem.draw(seed=0)
    >>> X.shape, problem.fit(100, seed=0).interpolates
    ((20, 1), True)
    """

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
        """The samples of this draw, shape (n, d)."""
        return self.basis.domain.sites(self.sampler(self.basis.domain, self.n, self.generator(seed)))

    def draw(self, seed: int) -> tuple[Array, Array]:
        """The samples X and their values y."""
        X = self.points(seed)
        y = self.exact_values(X, seed)
        if not self.noise:
            return X, y
        given = self.sampler.ids[: len(X)] if isinstance(self.sampler, samplers.Given) else ()
        ids = np.array(given or range(len(X)))
        return X, y + self.noise * samplers.standard_noise(ids.max() + 1, seed)[ids]

    def fit(self, p: float, seed: int, extended: bool = False) -> Interpolant:
        """f_p for this draw."""
        return fit(self.basis, self.weight, *self.draw(seed), p, self.ridge, extended)

    def curves(
        self, weights: Sequence[Weight], p_max: int, seed: int, extended: bool = False
    ) -> list[ErrorCurve]:
        """One draw's error curve for each of `weights`."""
        X, y = self.draw(seed)
        return error_curves(self.basis, weights, X, y, self.truth(seed), p_max, self.q, self.ridge, extended)

    def errors(self, weights: Sequence[Weight], p_max: int, seed: int, extended: bool = False) -> Errors:
        """The same curves as one table, with no plateau."""
        design = Design.for_sweep(self.basis, *self.draw(seed), p_max)
        norm = ErrorNorm.shared(self.basis, self.truth(seed), self.q)
        return errors(design, norm, weights, self.ridge, extended)

    def error(self, f: Interpolant, seed: int) -> float:
        """E_q of a fit to this draw."""
        return error_norm(f, self.truth(seed), self.q)

    def truth(self, seed: int) -> Function:
        """What the fits to this draw are measured against."""
        return self.target

    def exact_values(self, X: Array, seed: int) -> Array:
        return call(self.target, X)

    def generator(self, seed: int) -> np.random.Generator:
        return samplers.generator(whole_number(seed, "seed", 0, MAX_SEED))
