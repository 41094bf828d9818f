"""The squared L² error, split into what exact data would leave and what noise adds."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..bases import Basis
from ..drawing import Drawable, Figure, Mark, marks
from ..drawing.scales import p_axis, series
from ..fitting.interpolant import TOLERANCE
from ..fitting.samples import Samples
from ..linalg import solution_map
from ..linalg.probing import ROUNDING
from ..measure.norms import ErrorNorm
from ..problem import Problem
from ..support.arrays import Array, Indices
from ..support.errors import InputError
from ..support.tuning import one_thread
from .ensemble import sure_quantile
from .tasks import Progress, gather, in_order, ladder

IN_SPAN = 1e-13  # a relative error this small is only the rounding of the target's values


@dataclass(frozen=True, eq=False)
class BiasVariance(Drawable):
    """Given the samples, the mean of ‖f_p − f‖² over the noise is bias² + variance.

    Near the threshold their means over the samples can be infinite, so the draws give medians.
    """

    p: Indices
    each_bias_squared: Array  # (draws, p); NaN where withheld
    each_variance: Array  # (draws, p); ∞ where it is too large for float64 to resolve

    @property
    def draws(self) -> int:
        return len(self.each_variance)

    @property
    def bias_squared(self) -> Array:
        return sure_quantile(self.each_bias_squared, 0.5)

    @property
    def variance(self) -> Array:
        return sure_quantile(self.each_variance, 0.5)

    @property
    def total(self) -> Array:
        known = np.where(np.isinf(self.each_variance), 0, self.each_bias_squared)
        return sure_quantile(known + self.each_variance, 0.5)

    @classmethod
    def joined(cls, parts: Sequence[BiasVariance]) -> BiasVariance:
        bias_squared = np.vstack([part.each_bias_squared for part in parts])
        return cls(parts[0].p, bias_squared, np.vstack([part.each_variance for part in parts]))

    def figure(self) -> Figure:
        def line(name: str, values: Array, colour: str, label: str, **pen: Any) -> Mark:
            """A log axis has no place for zero."""
            shown = np.where(values > 0, values, np.nan)
            return marks.line(name, self.p, shown, colour, label, **pen).with_rows(self.p, values)

        chart = series(
            p_axis(self.p[-1]),
            "squared L² size",
            line("total", self.total, "faint", "mean squared error", width=6, alpha=0.6),
            line("bias", self.bias_squared, "s4", "squared bias", dash="dashed"),
            line("variance", self.variance, "s1", "variance", dash="dotted"),
        )
        over = f", median of {self.draws} draws" if self.draws > 1 else ""
        return Figure(f"Bias and variance{over}", (chart,))


@one_thread
def bias_variance(
    problem: Problem,
    p_max: int,
    seeds: Sequence[int],
    *,
    executor: Executor | None = None,
    progress: Progress[BiasVariance] | None = None,
) -> BiasVariance:
    """Both parts in closed form for the samples of each seed. No noise is simulated.

    A fit is linear in y, so its mean is the fit to exact data, and its variance is σ² times a
    squared Frobenius norm.
    """
    if not len(seeds):
        raise InputError("bias_variance needs at least one seed.")
    p = ladder(p_max, problem.n, 50)
    draws = in_order(partial(_draw, problem, p), seeds, executor)
    return gather(draws, len(seeds), BiasVariance.joined, progress)


@one_thread
def _draw(problem: Problem, p: Indices, seed: int) -> BiasVariance:
    variance = problem.noise**2 * _unit_variance(problem, p, seed) if problem.noise else np.zeros(len(p))
    bias = _bias(problem, int(p[-1]), seed)[p - 1]
    return BiasVariance(p, bias[None] ** 2, variance[None])


def _bias(problem: Problem, p_max: int, seed: int) -> Array:
    exact = replace(problem, noise=0, q=2)
    found = exact.errors([problem.weight], p_max, seed, extended=True)
    (bias,) = found.table
    # Least squares reproduces a target in its span. What later fits show is magnified rounding.
    branch = bias[: found.least_squares_until]
    branch[np.logical_or.accumulate(branch <= IN_SPAN * np.abs(exact.draw(seed)[1]).max())] = 0
    return bias


def _unit_variance(problem: Problem, p: Indices, seed: int) -> Array:
    basis = problem.basis
    p_max = int(p[-1])
    system = Samples.of(basis, *problem.draw(seed)).echelon(basis, p_max)
    gram = None if basis.orthonormal else _gram(basis, p_max)
    variances = np.full(len(p), np.inf)
    for i, k in enumerate(p):
        columns = solution_map(system, problem.weight.scale(basis, k), problem.ridge)
        if np.linalg.norm(columns) * ROUNDING * system.magnitude <= TOLERANCE:
            variances[i] = np.vdot(columns, columns if gram is None else gram[:k, :k] @ columns)
    return variances


def _gram(basis: Basis, p: int) -> Array:
    """The L² inner products of the first p modes."""
    grid = ErrorNorm(basis, lambda X: np.zeros(len(X)), 2).grid_for(p)
    values = basis.values(grid.points, p)
    return values.T @ (grid.weights[:, None] * values)
