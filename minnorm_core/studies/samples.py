"""The error against n at one p. More data can hurt, unless the ridge is right."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..drawing import Drawable, Figure, marks
from ..drawing.scales import log_axis, series
from ..fitting.descent import OfDesign
from ..fitting.solver import Design
from ..measure.norms import ErrorNorm
from ..problem import Problem
from ..support.arrays import Array, Indices
from ..support.errors import InputError
from ..support.tuning import one_thread
from .ensemble import sure_quantile
from .tasks import Progress, gather, in_order

RIDGES = np.append(0, np.logspace(-14, 3, 35))


@dataclass(frozen=True, eq=False)
class MoreData(Drawable):
    """Medians over the draws, for each n. The best ridge is the one whose median is lowest."""

    p: int
    n: Indices
    errors: Array  # (draws, n, RIDGES); NaN where withheld

    @classmethod
    def joined(cls, parts: Sequence[MoreData]) -> MoreData:
        return replace(parts[0], errors=np.vstack([part.errors for part in parts]))

    @property
    def without_ridge(self) -> Array:
        return sure_quantile(self.errors[..., 0], 0.5)

    @property
    def with_best_ridge(self) -> Array:
        return np.fmin.reduce(sure_quantile(self.errors, 0.5), axis=1)

    @property
    def best_ridge(self) -> Array:
        return RIDGES[np.nan_to_num(sure_quantile(self.errors, 0.5), nan=np.inf).argmin(axis=1)]

    def figure(self) -> Figure:
        plain = marks.line("no ridge", self.n, self.without_ridge, "accent", "no ridge")
        tuned = marks.line(
            "best ridge", self.n, self.with_best_ridge, "s4", "best ridge at each $n$", dash="dashed"
        )
        chart = series(log_axis("samples n", self.n.astype(float)), "error", plain, tuned)
        over = f", median of {len(self.errors)} draws" if len(self.errors) > 1 else ""
        threshold = marks.rules("threshold", [self.p], chart.y.limits, "muted", dash="dashed")
        return Figure(f"Error against $n$ at $p$ = {self.p}{over}", (chart.with_marks(threshold),))


@one_thread
def more_data(
    problem: Problem,
    p: int,
    sizes: Sequence[int],
    seeds: Sequence[int],
    *,
    executor: Executor | None = None,
    progress: Progress[MoreData] | None = None,
) -> MoreData:
    """E_q at this p for each n in `sizes`, with no ridge and with 35 others.

    The problem's own n and ridge are not used.
    """
    if not len(seeds) or not len(sizes):
        raise InputError("more_data needs at least one seed and one size.")
    draws = in_order(partial(_draw, problem, p, tuple(sizes)), seeds, executor)
    return gather(draws, len(seeds), MoreData.joined, progress)


@one_thread
def _draw(problem: Problem, p: int, sizes: tuple[int, ...], seed: int) -> MoreData:
    rows = {}
    for n in sizes:
        sized = replace(problem, n=n)
        X, y = sized.draw(seed)
        if len(y) not in rows:  # a grid may give fewer points than are asked for
            spectrum = OfDesign(Design.for_sweep(problem.basis, X, y, p), problem.weight)
            norm = ErrorNorm.shared(problem.basis, sized.truth(seed), problem.q)
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
                c, uncertainty = spectrum.coefficients(spectrum.with_ridges(RIDGES))
            rows[len(y)] = norm.of_series(c, uncertainty, same_p=True)
    return MoreData(p, np.array(list(rows)), np.array([list(rows.values())]))
