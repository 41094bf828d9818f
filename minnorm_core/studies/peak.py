"""Why the error peaks at the threshold: a nearly singular design, a huge norm, and variance."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Array, Indices
from ..errors import InputError
from ..extended import exact_fits, within_reach
from ..interpolant import Interpolant, resolved, singular_values
from ..linalg.probing import ROUNDING
from ..norms import ErrorNorm
from ..problem import Problem
from ..samples import Samples
from ..solver import sweep
from ..tuning import one_thread
from .tasks import Progress, in_order, ladder


@dataclass(frozen=True, eq=False)
class Anatomy:
    """One draw, over `p`; NaN where withheld."""

    p: Indices
    smallest_singular_value: Array  # of A_p
    norm: Array  # ‖f_p‖_ω
    training_error: Array  # root mean square at the samples; 0 where f_p interpolates


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """Mean squared L² error = bias_squared + variance, over `p`; NaN if any draw is withheld."""

    p: Indices
    bias_squared: Array
    variance: Array
    draws: int


@one_thread
def anatomy(problem: Problem, seed: int, p_max: int) -> Anatomy:
    basis, (X, y) = problem.basis, problem.draw(seed)
    p, design, rows = ladder(p_max, len(X), 60), basis.values(X, p_max), []
    for k, f in _fits(problem, p, seed).items():
        norm = training = np.nan
        if f:
            misfit = np.mean((design[:, :k] @ f.coefficients - y) ** 2) ** 0.5
            rounding = ROUNDING * float(np.linalg.norm(f.coefficients))  # in evaluating f at a sample
            norm, training = f.norm, 0.0 if f.interpolates else resolved(misfit, rounding)
        rows.append([singular_values(basis, X, k)[-1], norm, training])
    return Anatomy(p, *np.array(rows).T)


def ridge_curves(problem: Problem, seed: int, p_max: int) -> dict[float, Array]:
    """The error curve with no ridge, and with three that bracket the weight at the threshold."""
    decade = round(np.log10(problem.n * problem.weight.scale(problem.basis, problem.n)[-1] ** 2))
    return {
        ridge: replace(problem, ridge=ridge).curves([problem.weight], p_max, seed, extended=True)[0].error
        for ridge in (0.0, *(10.0 ** (decade + k) for k in (-6, -4, -2)))
    }


def bias_variance(
    problem: Problem,
    p_max: int,
    seeds: Sequence[int],
    *,
    executor: Executor | None = None,
    progress: Progress[BiasVariance] | None = None,
) -> BiasVariance:
    """By Parseval, from the running mean and scatter of the coefficients."""
    if not len(seeds):
        raise InputError("bias_variance needs at least one seed.")
    p, norm = ladder(p_max, problem.n, 50), ErrorNorm.shared(problem.basis, problem.target, 2)
    mean, scatter, count = np.zeros((len(p), p_max)), np.zeros(len(p)), 0

    def so_far() -> BiasVariance:
        known = np.where(np.isnan(scatter), np.inf, 0)
        bias = [norm.of_series(mean[i : i + 1, :k], known[i : i + 1])[0] for i, k in enumerate(p)]
        return BiasVariance(p, np.square(bias), scatter / count, count)

    for count, c in enumerate(in_order(partial(_coefficients, problem, p), seeds, executor), start=1):
        step = c - mean
        mean += step / count
        scatter += (step * (c - mean)).sum(axis=1)
        if progress:
            progress(count / len(seeds), so_far)
    return so_far()


def _coefficients(problem: Problem, p: Indices, seed: int) -> Array:
    rows = np.zeros((len(p), p[-1]))
    for row, (k, f) in zip(rows, _fits(problem, p, seed).items(), strict=True):
        row[:k] = f.coefficients if f else np.nan
    return rows


def _fits(problem: Problem, p: Indices, seed: int) -> dict[int, Interpolant | None]:
    """The fits for these p, in extended precision where float64 fails and that can reach."""
    basis, weight, (X, y), wanted = problem.basis, problem.weight, problem.draw(seed), set(p.tolist())
    fits = {k: f for k, f in enumerate(sweep(basis, weight, X, y, p[-1], problem.ridge), 1) if k in wanted}
    missing = [k for k, f in fits.items() if f is None]
    if missing and within_reach(basis, samples := Samples.of(basis, X, y), problem.ridge):
        (exact,) = exact_fits(basis, [weight], samples, missing[0], missing[-1])
        fits |= {k: exact[k].f for k in missing if k in exact}
    return fits
