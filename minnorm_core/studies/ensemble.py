"""The error against p over many draws: the paper's Figures 1 and 2."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..drawing import Chart, Drawable, Figure, Mark, marks
from ..drawing.scales import p_axis, series
from ..drawing.text import counted
from ..drawing.theme import pen
from ..fitting.interpolant import TOLERANCE
from ..problem import Problem
from ..support.arrays import Array, Indices
from ..support.errors import InputError
from ..support.tuning import one_thread
from ..weights import Weight
from .tasks import Progress, gather, in_order

HUGE = 1e300


@dataclass(frozen=True, eq=False)
class Ensemble(Drawable):
    """Statistics have shape (weights, p). Each is NaN wherever withheld values could change it."""

    errors: Array  # (draws, weights, p); NaN where withheld
    weights: tuple[Weight, ...] = ()

    @property
    def p(self) -> Indices:
        return np.arange(1, self.errors.shape[2] + 1)

    @property
    def withheld(self) -> Indices:
        """The number of draws without a value."""
        return np.isnan(self.errors).sum(axis=0)

    @property
    def mean(self) -> Array:
        return self.errors.mean(axis=0)

    @property
    def median(self) -> Array:
        return self.quantile(0.5)

    def quantile(self, level: float) -> Array:
        """Given only where it is the same, within 1%, whether the withheld values are 0 or huge."""
        return sure_quantile(self.errors, level)

    def figure(self) -> Figure:
        """The mean, and the median with 10% to 90% of the draws, in one colour for each weight."""
        p = self.p
        names = list(map(weight_label, self.weights))
        spread = zip(self.quantile(0.1), self.quantile(0.9), strict=True)
        bands = [
            marks.band(f"spread {i}", p, low, high, pen(i).colour, alpha=0.13)
            for i, (low, high) in enumerate(spread)
        ]

        def chart(caption: str, table: Array, under: list[Mark]) -> Chart:
            curves = (
                marks.line(
                    f"weight {i}",
                    p,
                    row,
                    pen(i).colour,
                    names[i] if names else f"weight {i}",
                    dash=pen(i).dash,
                )
                for i, row in enumerate(table)
            )
            drawn = series(p_axis(len(p)), "error", *curves)
            return replace(drawn, marks=(*under, *drawn.marks), caption=caption)

        charts = (
            chart("mean", self.mean, []),
            chart("median, with 10% to 90% of the draws", self.median, bands),
        )
        return Figure(f"Error over {counted(len(self.errors), 'draw')}", charts).with_shared_y()


def weight_label(weight: Weight) -> str:
    return f"$s$ = {weight.s:g}" if hasattr(weight, "s") else "minimum norm"


def sure_quantile(draws: Array, level: float) -> Array:
    """Over the first axis; NaN if not sure. A draw is NaN if unknown, and ∞ if only known to be huge."""
    low = high = np.quantile(np.nan_to_num(draws, nan=0, posinf=HUGE), level, axis=0)
    if np.isnan(draws).any():
        high = np.quantile(np.nan_to_num(draws, nan=HUGE, posinf=HUGE), level, axis=0)
    return np.where((high - low <= TOLERANCE * low) & (high < 1e-9 * HUGE), low, np.nan)


@one_thread
def many_draws(
    problem: Problem,
    weights: Sequence[Weight],
    p_max: int,
    seeds: Sequence[int],
    *,
    extended: bool = False,
    executor: Executor | None = None,
    progress: Progress[Ensemble] | None = None,
) -> Ensemble:
    """One error curve for each weight and each seed. The weight of `problem` is not used.

    >>> problem = mn.Experiment(n=10).problem
    >>> mn.studies.many_draws(problem, [mn.Sobolev(1), mn.Sobolev(2)], 30, range(5)).median.shape
    (2, 30)
    """
    if not len(seeds) or not len(weights):
        raise InputError("many_draws needs at least one seed and one weight.")
    draws = in_order(partial(_draw, problem, tuple(weights), p_max, extended), seeds, executor)
    return gather(draws, len(seeds), lambda done: Ensemble(np.array(done), tuple(weights)), progress)


def _draw(problem: Problem, weights: tuple[Weight, ...], p_max: int, extended: bool, seed: int) -> Array:
    return problem.errors(weights, p_max, seed, extended).table
