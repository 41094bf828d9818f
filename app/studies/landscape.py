"""The error over p and one more setting, as a heat map."""

from dataclasses import dataclass, replace

import numpy as np

from minnorm_core import Experiment
from minnorm_core.drawing import Figure, marks
from minnorm_core.drawing.text import number
from minnorm_core.studies import Landscape
from minnorm_core.support.arrays import Array

from ..compute.calls import ERRORS, Call, Result, depends_on
from ..compute.plans import Series
from ..hosting.config import CONFIG
from ..session.setup import Setup
from .base import Changes, Part, Study

LEAST_LENGTH = 240


def _curve(experiment: Experiment, length: int) -> Array:
    problem = experiment.problem
    return problem.errors([problem.weight], length, experiment.seed, extended=True).table[0]


@depends_on(*(name for name in ERRORS if name != "n"))
def curve_at_n(experiment: Experiment, n: int) -> Array:
    return _curve(experiment.changed(n=n), LEAST_LENGTH)


@depends_on(*(name for name in ERRORS if name != "s"))
def curve_at_s(experiment: Experiment, s: float) -> Array:
    length = min(max(LEAST_LENGTH, round(2.5 * experiment.problem.n)), CONFIG.max_p)
    return _curve(experiment.changed(s=s), length)


def stacked(count: int, curves: list[Array]) -> tuple[Landscape, int]:
    return Landscape.of(curves, count), len(curves)


@dataclass(frozen=True)
class Sweep:
    """One setting, and the rows that it takes."""

    name: str
    label: str
    curve: Result
    rows: tuple[float, ...]

    def plan(self, setup: Setup) -> Series:
        return Series(self.curve.of(setup.experiment), self.rows, Call(stacked, (len(self.rows),)))

    def nearest(self, y: float) -> Changes:
        return {self.name: min(self.rows, key=lambda row: abs(row - y))}

    def figure(self, found: tuple[Landscape, int], experiment: Experiment) -> Figure:
        errors, finished = found
        figure = errors.figure(self.label, np.array(self.rows, float))
        (chart,) = figure.charts
        here = getattr(experiment, self.name)
        is_inside = experiment.p <= chart.x.limits[1] and chart.y.limits[0] <= here <= chart.y.limits[1]
        p, y = ([experiment.p], [here]) if is_inside else ([], [])
        chart = chart.with_marks(marks.dots("now", p, y, "s1", "now", size=14).as_decoration())
        return replace(figure, charts=(replace(chart, gesture="tap"),), note=self._finding(errors[:finished]))

    def _finding(self, errors: Array) -> str:
        if np.isnan(errors).all():
            return "Every error is withheld."
        row, column = np.unravel_index(np.nanargmin(errors), errors.shape)
        least = (
            f"The error is smallest at ${self.name}$ = {self.rows[row]:g} and $p$ = {column + 1}, where it"
            f" is {number(errors[row, column])}."
        )
        return f"{least} Blank cells are withheld." if np.isnan(errors).any() else least


OVER_N = Sweep("n", "samples n", curve_at_n, tuple(range(3, min(120, CONFIG.max_n) + 1, 3)))
OVER_S = Sweep("s", "smoothness s", curve_at_s, tuple(step / 4 for step in range(25)))
STUDY = Study(
    "Each row is one error curve. A peak at $p=n$ shows as a bright diagonal on the left. Without a ridge"
    " penalty, $s$ matters only where the samples leave the fit a choice. Click anywhere to set the sliders.",
    (
        Part(OVER_N.plan, OVER_N.figure, lambda experiment: not experiment.uses("points"), OVER_N.nearest),
        Part(OVER_S.plan, OVER_S.figure, lambda experiment: experiment.uses("s"), OVER_S.nearest),
    ),
)
