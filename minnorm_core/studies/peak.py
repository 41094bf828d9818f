"""Why the error peaks at the threshold: a nearly singular design and a huge norm."""

from dataclasses import dataclass, replace

import numpy as np

from ..drawing import Drawable, Figure, marks
from ..drawing.scales import p_axis, series
from ..drawing.text import number
from ..fitting.interpolant import resolved, singular_values
from ..fitting.solver import fits_at
from ..linalg.probing import ROUNDING
from ..problem import Problem
from ..support.arrays import Array, Indices
from ..support.tuning import one_thread
from .tasks import ladder


@dataclass(frozen=True, eq=False)
class Anatomy(Drawable):
    """One draw, over `p`; NaN where withheld."""

    p: Indices
    smallest_singular_value: Array  # of A_p
    norm: Array  # ‖f_p‖_ω
    training_error: Array  # root mean square at the samples; 0 where f_p interpolates

    def figure(self) -> Figure:
        p = self.p
        missing = np.where(self.training_error > 0, self.training_error, np.nan)
        chart = series(
            p_axis(p[-1]),
            "size",
            marks.line(
                "singular", p, self.smallest_singular_value, "s1", "smallest singular value", dash="dashed"
            ),
            marks.line("norm", p, self.norm, "accent", r"$\|f_p\|$"),
            marks.line("training", p, missing, "training", "training error, until 0", dash="dotted"),
        )
        return Figure("How singular the system is", (chart,))


class RidgeCurves(dict[float, Array], Drawable):
    """The error at p = 1, 2, … for each ridge."""

    def figure(self) -> Figure:
        p = np.arange(1, len(self[0]) + 1)
        pens = zip(("ink", "s1", "s2", "s3"), ("solid", "dotted", "dashed", "dashdot"), strict=True)
        curves = (
            marks.line(f"ridge {i}", p, errors, colour, rf"$\rho$ = {number(ridge)}", dash=dash)
            for i, ((ridge, errors), (colour, dash)) in enumerate(zip(self.items(), pens, strict=True))
        )
        return Figure("With a ridge penalty", (series(p_axis(len(p)), "error", *curves),))


@one_thread
def anatomy(problem: Problem, seed: int, p_max: int) -> Anatomy:
    """The smallest singular value, the norm and the training error of one draw, at about 60 values of p."""
    basis = problem.basis
    X, y = problem.draw(seed)
    p = ladder(p_max, len(X), count=60)
    design = basis.values(X, p_max)
    rows = []
    for k, f in fits_at(basis, problem.weight, X, y, p, problem.ridge).fits.items():
        norm = training = np.nan
        if f:
            misfit = np.mean((design[:, :k] @ f.coefficients - y) ** 2) ** 0.5
            rounding = ROUNDING * float(np.linalg.norm(f.coefficients))  # in evaluating f at a sample
            norm = f.norm
            training = 0.0 if f.interpolates else resolved(misfit, rounding)
        rows.append([singular_values(basis, X, k)[-1], norm, training])
    return Anatomy(p, *np.array(rows).T)


def ridge_curves(problem: Problem, seed: int, p_max: int) -> RidgeCurves:
    """The error curve with no ridge, and with three that range from hardly felt to felt by most modes.

    A ridge ρ damps mode k once ρ exceeds n/ω_k, so they follow the weights of the first n modes.
    """
    n = len(problem.points(seed))
    felt = np.log10(n * problem.weight.scale(problem.basis, n) ** 2)
    middle = round(felt[n // 2])
    decades = min(round(felt[-1]), middle) - 3, middle - 1, max(round(felt[n // 5]) - 1, middle)
    return RidgeCurves(
        (ridge, replace(problem, ridge=ridge).errors([problem.weight], p_max, seed, extended=True).table[0])
        for ridge in (0.0, *(10.0**decade for decade in decades))
    )
