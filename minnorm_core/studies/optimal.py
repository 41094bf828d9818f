"""Theorem 3.4: some interpolant is almost as good as the best approximation."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..drawing import Drawable, Figure, marks
from ..drawing.scales import p_axis, series
from ..fitting.interpolant import Interpolant
from ..fitting.solver import fit, fits_at
from ..measure.norms import ErrorNorm
from ..measure.rule import call
from ..problem import Problem
from ..support.arrays import Array, Indices
from ..support.errors import PrecisionError
from ..support.tuning import one_thread
from .spectrum import target_coefficients
from .tasks import ladder


@dataclass(frozen=True, eq=False)
class NearOptimal(Drawable):
    """L² errors over `p`, on exact data. All but the first are NaN where nothing interpolates."""

    p: Indices
    best: Array  # of h, the projection of the target on the first p modes
    corrected: Array  # of h + g_p, where g_p is the minimum-norm interpolant of target − h
    minimum_norm: Array  # of f_p
    bound: Array  # on `corrected`: best + ε, with ε = ‖g_p‖₂

    def figure(self) -> Figure:
        p = self.p
        chart = series(
            p_axis(p[-1]),
            "L² error",
            marks.line("bound", p, self.bound, "s4", "bound on $h+g_p$", width=7, alpha=0.3),
            marks.line("best", p, self.best, "ink", "best approximation $h$"),
            marks.line("corrected", p, self.corrected, "s1", "interpolant $h+g_p$", dash="dashed"),
            marks.line("minimum norm", p, self.minimum_norm, "accent", "minimum-norm $f_p$", dash="dashdot"),
        )
        return Figure("Three errors on exact data", (chart,))


@one_thread
def near_optimal(problem: Problem, seed: int, p_max: int) -> NearOptimal:
    """The best approximation beside two interpolants, for one draw at about 40 values of p."""
    basis, weight = problem.basis, problem.weight
    X = problem.points(seed)
    y = call(problem.target, X)
    c = target_coefficients(basis, problem.target, p_max)
    norm = ErrorNorm.shared(basis, problem.target, 2)
    size = ErrorNorm(basis, lambda Z: np.zeros(len(Z)), 2)
    design = basis.values(X, p_max)

    p = ladder(p_max, len(X), count=36)
    fits, peak = fits_at(basis, weight, X, y, p, 0.0)

    def correction(f: Interpolant, p: int) -> Interpolant | None:
        """g_p. Round the peak, the rounding of target − h would swamp it, so it is taken as a difference."""
        if peak and p <= peak.last:
            of_h = peak.interpolant_of(weight, c[:p])
            uncertainty = f.uncertainty + of_h.uncertainty
            return replace(f, coefficients=f.coefficients - of_h.coefficients, uncertainty=uncertainty)
        try:
            return fit(basis, weight, X, y - design[:, :p] @ c[:p], p)
        except PrecisionError:
            return None

    def errors(p: int) -> list[float]:
        best = float(norm.of_series(c[None, :p], np.zeros(1))[0])
        f = fits[p]
        if not (f and f.interpolates and p >= len(X)):
            return [best, math.nan, math.nan, math.nan]
        g = correction(f, p)
        corrected = norm.of(replace(g, coefficients=c[:p] + g.coefficients)) if g else math.nan
        bound = best + size.of(replace(g, uncertainty=0.0)) if g and corrected >= 0 else math.nan
        return [best, corrected, norm.of(f), bound]

    return NearOptimal(p, *np.array([errors(int(k)) for k in p]).T)
