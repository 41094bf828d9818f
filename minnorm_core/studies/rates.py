"""How fast the plateau falls as the samples fill the domain."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from ..bases import Fourier
from ..drawing import Axis, Chart, Drawable, Figure, Mark, marks
from ..drawing.scales import log_axis, log_limits
from ..drawing.text import number
from ..drawing.theme import pen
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
WEIGHTS = {"isotropic": Sobolev, "mixed": MixedSobolev}
MARKERS = "triangle", "circle", "square", "diamond"


@dataclass(frozen=True, eq=False)
class Rates(Drawable):
    """One entry for each size of sample set; NaN where withheld."""

    n: Array
    h: Array
    q: Array
    plateau: Array  # E_q(f, f_∞)
    worst_case: Array  # the largest E_∞ of any target of norm 1

    @classmethod
    def joined(cls, parts: Sequence[Rates]) -> Rates:
        return cls(*np.hstack([np.empty((5, 0)), *map(astuple, parts)]))

    def figure(self) -> Figure:
        return Figure("The plateau as samples are added", (self.against_h(), self.against_n()))

    def against_h(self, *bounds: Mark) -> Chart:
        worst = _measured("worst case", self.h, self.worst_case, "s4", "worst case of norm 1", "square")
        plateau = _measured("plateau", self.h, self.plateau, "accent", "plateau")
        return self._chart("mesh norm h", self.h, (*bounds, *plateau, *worst))

    def against_n(self, *bounds: Mark) -> Chart:
        plateau = _measured("plateau", self.n, self.plateau, "accent", "plateau")
        return self._chart("samples n", self.n, (*bounds, *plateau))

    def _chart(self, label: str, x: Array, drawn: tuple[Mark, ...]) -> Chart:
        y = log_limits(*(mark.data["y"] for mark in drawn))
        geometry = {"samples n": self.n, "mesh norm": self.h, "separation": self.q}
        read = marks.readings(x, geometry | {"plateau": self.plateau, "worst case": self.worst_case}, y)
        return Chart((*drawn, read), log_axis(label, x), Axis("error", y, log=True))


class RatesByDimension(dict[tuple[str, int], Rates], Drawable):
    """Keyed by ("isotropic" or "mixed", d)."""

    @classmethod
    def joined(cls, parts: Sequence[RatesByDimension]) -> RatesByDimension:
        keys = dict.fromkeys(key for part in parts for key in part)
        return cls((key, Rates.joined([part[key] for part in parts if key in part])) for key in keys)

    def figure(self) -> Figure:
        return Figure("The plateau of the product target", tuple(map(self.chart, WEIGHTS)), linked=True)

    def chart(self, weight: str) -> Chart:
        drawn = [
            mark
            for (name, d), each in self.items()
            if name == weight
            for mark in _measured(
                f"d = {d}", each.n, each.plateau, pen(d).colour, f"$d$ = {d}", MARKERS[d % 4]
            )
        ]
        x = log_axis("samples n", np.concatenate([each.n for each in self.values()] or [np.ones(1)]))
        y = log_limits(*(each.plateau for each in self.values()))
        return Chart(tuple(drawn), x, Axis("error", y, log=True), f"{weight} weight")


def _measured(name: str, x: Array, y: Array, colour: str, label: str, marker: str = "circle") -> list[Mark]:
    fitted = slope(x, y)
    label = label if math.isnan(fitted) else f"{label}: slope {number(round(fitted, 2))}"
    joined = marks.line(f"{name}, joined", x, y, colour, width=2).as_decoration()
    return [joined, marks.dots(name, x, y, colour, label, size=10, marker=marker)]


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
    return gather(rows, len(sizes), Rates.joined, progress)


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
    progress: Progress[RatesByDimension] | None = None,
) -> RatesByDimension:
    """Plateaus for the product target on T^d, keyed by ("isotropic" or "mixed", d).

    A weight is left out in the dimensions where it has no kernel.
    """
    cases = [
        (name, Problem(Fourier(d), weight(s), product(Fourier(d).domain, r), n, sampler, q=q))
        for n in sizes
        for d in dimensions
        for name, weight in WEIGHTS.items()
        if weight(s).has_kernel(Fourier(d))
    ]
    parts = in_order(partial(_keyed, seed), cases, executor)
    return gather(parts, len(cases), RatesByDimension.joined, progress)


def slope(x: Array, y: Array) -> float:
    """Of log y against log x, over the later two thirds of the entries above rounding level."""
    usable = np.flatnonzero(y > ROUNDING_LEVEL)
    usable = usable[len(usable) // 3 :]
    if len(usable) < 2 or np.ptp(np.log(x[usable])) < 1e-3:
        return math.nan
    return float(np.polyfit(np.log(x[usable]), np.log(y[usable]), 1)[0])


def _keyed(seed: int, case: tuple[str, Problem]) -> RatesByDimension:
    name, problem = case
    return RatesByDimension({(name, problem.basis.domain.d): _measure(seed, False, problem)})


def _measure(seed: int, with_worst_case: bool, problem: Problem) -> Rates:
    X = problem.points(seed)
    hole, pair = problem.basis.domain.geometry(X)
    plateau = worst_case = math.nan
    with suppress(PrecisionError):
        plateau = problem.error(problem.fit(math.inf, seed), seed)
        if with_worst_case:
            worst_case = PowerFunction(problem.basis, problem.weight, X).maximum()
    return Rates(*np.array([[len(X), hole.radius, pair.radius, plateau, worst_case]]).T)
