"""Theorem 3.4: some interpolant is almost as good as the best approximation."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..fitting.solver import fit
from ..measure.norms import ErrorNorm
from ..measure.rule import call
from ..problem import Problem
from ..support.arrays import Array, Indices
from ..support.errors import PrecisionError
from ..support.tuning import one_thread
from .spectrum import target_coefficients
from .tasks import ladder


@dataclass(frozen=True, eq=False)
class NearOptimal:
    """L² errors over `p`, on exact data. The last two are NaN where nothing interpolates."""

    p: Indices
    best: Array  # of h, the projection of the target on the first p modes
    corrected: Array  # of h + g_p, where g_p is the minimum-norm interpolant of target − h
    minimum_norm: Array  # of f_p


@one_thread
def near_optimal(problem: Problem, seed: int, p_max: int) -> NearOptimal:
    basis, X = problem.basis, problem.points(seed)
    y, c = call(problem.target, X), target_coefficients(basis, problem.target, p_max)
    norm, design = ErrorNorm.shared(basis, problem.target, 2), basis.values(X, p_max)

    def interpolating(p: int, start: Array) -> float:
        try:
            g = fit(basis, problem.weight, X, y - design[:, :p] @ start, p)
        except PrecisionError:
            return math.nan
        return norm.of(replace(g, coefficients=start + g.coefficients)) if g.interpolates else math.nan

    def errors(p: int) -> list[float]:
        best = float(norm.of_series(c[None, :p], np.zeros(1))[0])
        return [best, *(interpolating(p, start) if p >= len(X) else math.nan for start in (c[:p], 0 * c[:p]))]

    p = ladder(p_max, len(X), 36)
    return NearOptimal(p, *np.array([errors(int(k)) for k in p]).T)
