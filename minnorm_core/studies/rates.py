"""How fast the plateau falls as the samples fill the domain."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..bases import Fourier
from ..problem import Problem
from ..samplers import Sampler
from ..support.arrays import Array
from ..support.errors import PrecisionError
from ..support.tuning import one_thread
from ..targets import product
from ..weights import MixedSobolev, Sobolev
from .power import PowerFunction
from .tasks import Progress, gather, in_order

ROUNDING_LEVEL = 1e-12  # smaller errors are left out of a slope


@dataclass(frozen=True, eq=False)
class Rates:
    """One entry for each size of sample set; NaN where withheld."""

    n: Array
    h: Array
    q: Array
    plateau: Array  # E_q(f, f_∞)
    worst_case: Array  # the largest E_∞ of any target of norm 1


@one_thread
def rates(
    problem: Problem,
    sizes: Sequence[int],
    seed: int,
    *,
    executor: Executor | None = None,
    progress: Progress[Rates] | None = None,
) -> Rates:
    """The plateau of `problem` with each n in `sizes`. Raises InputError if there is no kernel."""
    problem.weight.kernel(problem.basis)
    rows = in_order(partial(_measure, seed, True), [replace(problem, n=n) for n in sizes], executor)
    return gather(rows, len(sizes), _table, progress)


@one_thread
def rates_by_dimension(
    s: float,
    r: float,
    sampler: Sampler,
    dimensions: Sequence[int],
    sizes: Sequence[int],
    seed: int,
    *,
    q: float = 2,
    executor: Executor | None = None,
    progress: Progress[dict[tuple[str, int], Rates]] | None = None,
) -> dict[tuple[str, int], Rates]:
    """Plateaus for the product target on T^d, keyed by ("isotropic" or "mixed", d).

    A weight is left out in the dimensions where it has no kernel.
    """
    cases = [
        ((name, d), Problem(Fourier(d), weight, product(Fourier(d).domain, r), n, sampler, q=q))
        for n in sizes
        for d in dimensions
        for name, weight in [("isotropic", Sobolev(s)), ("mixed", MixedSobolev(s))]
        if weight.has_kernel(Fourier(d))
    ]

    def summarise(rows: list[list[float]]) -> dict[tuple[str, int], Rates]:
        keyed = [(key, row) for (key, _), row in zip(cases, rows, strict=False)]
        return {key: _table([row for each, row in keyed if each == key]) for key, _ in keyed}

    rows = in_order(partial(_measure, seed, False), [problem for _, problem in cases], executor)
    return gather(rows, len(cases), summarise, progress)


def slope(x: Array, y: Array) -> float:
    """Of log y against log x, over the later two thirds of the entries above rounding level."""
    usable = np.flatnonzero(y > ROUNDING_LEVEL)
    usable = usable[len(usable) // 3 :]
    if len(usable) < 2 or np.ptp(np.log(x[usable])) < 1e-3:
        return math.nan
    return float(np.polyfit(np.log(x[usable]), np.log(y[usable]), 1)[0])


def _table(rows: list[list[float]]) -> Rates:
    return Rates(*np.array(rows).reshape(-1, 5).T)


def _measure(seed: int, with_worst_case: bool, problem: Problem) -> list[float]:
    X, domain = problem.points(seed), problem.basis.domain
    row = [len(X), domain.mesh_norm(X), domain.separation_radius(X), math.nan, math.nan]
    try:
        row[3] = problem.error(problem.fit(math.inf, seed), seed)
        if with_worst_case:
            row[4] = PowerFunction(problem.basis, problem.weight, X).maximum()
    except PrecisionError:
        pass
    return row
