"""The paper's Figures 1 and 2: the error against p over many draws, and two fits to one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from minnorm_core import Experiment
from minnorm_core.drawing import Axis, Chart, Figure, Mark, marks
from minnorm_core.drawing.scales import error_label, log_limits, p_axis, padded
from minnorm_core.drawing.surfaces import line_limits
from minnorm_core.drawing.text import counted, number, p_text
from minnorm_core.drawing.theme import pen
from minnorm_core.studies import Ensemble
from minnorm_core.support.arrays import Array

from ..compute import fits, results
from ..compute.calls import POINTS, TARGET, Call, depends_on
from ..compute.fits import Fit
from ..compute.plans import Series, Together
from ..compute.results import ORDERS, Graph, Order, Scene, order
from ..figures import error
from ..figures.verdict import Verdict, extremes
from ..session.setup import Setup
from .base import PAPER, Part, Study, has_target, seeds

LEVELS = 0.1, 0.9
SPREAD = "10% to 90% of the draws"


class Draw(NamedTuple):
    errors: Array  # (weights, p)
    least_squares_until: int
    n: int
    size: float  # of the data


@dataclass(frozen=True, eq=False)
class Statistics:
    first: Draw
    draws: int
    withheld: int  # draws with any value missing
    mean: dict[Order, Array]
    median: dict[Order, Array]
    low: dict[Order, Array]
    high: dict[Order, Array]


@depends_on(
    *(name for name in POINTS if name != "seed"),
    *TARGET,
    "noise",
    "ids",
    "features",
    "weight",
    "omega",
    "ridge",
    "q",
)
def one_draw(experiment: Experiment, orders: tuple[Order, ...], length: int, seed: int) -> Draw:
    problem = experiment.problem
    found = problem.errors(results.weights(experiment, orders), length, seed, extended=True)
    _, y = problem.draw(seed)
    return Draw(found.table, found.least_squares_until, len(y), float(np.abs(y).max()))


def statistics(orders: tuple[Order, ...], draws: list[Draw]) -> Statistics:
    ensemble = Ensemble(np.array([draw.errors for draw in draws]))
    first = draws[0]._replace(least_squares_until=min(draw.least_squares_until for draw in draws))
    withheld = np.count_nonzero(np.isnan(ensemble.errors).any(axis=(1, 2)))
    tables = ensemble.mean, ensemble.median, *map(ensemble.quantile, LEVELS)
    return Statistics(
        first, len(draws), int(withheld), *(dict(zip(orders, table, strict=True)) for table in tables)
    )


def ensemble_plan(setup: Setup) -> Series:
    experiment = setup.experiment
    orders = results.orders(experiment)
    draw = one_draw.of(experiment, orders, results.curve_length(experiment))
    return Series(draw, seeds(setup), Call(statistics, (orders,)))


def ensemble_figure(found: Statistics, experiment: Experiment, emphasise: bool = True) -> Figure:
    current = order(experiment)
    p = np.arange(1, len(found.mean[current]) + 1)
    y = log_limits(*found.mean.values(), *found.median.values(), *found.low.values())

    def chart(caption: str, table: dict[Order, Array], *under: Mark) -> Chart:
        curves = error.by_order(table, current, found.first.least_squares_until)
        columns = {"parameters p": p, "test error": table[current]}
        columns |= {f"s = {s:g}": table[s] for s in ORDERS if s in table}
        drawn = (
            *under,
            error.withheld(table[current], y),
            *(mark for mark in curves if emphasise or mark.name != "halo"),
            marks.readings(p, columns, y),
        )
        return Chart(
            drawn, p_axis(len(p)), Axis(error_label(experiment.q), y, log=True), caption, gesture="tap"
        )

    def spread(s: Order) -> Mark:
        colour = pen(ORDERS.index(s)).colour if s is not None and s in ORDERS else "accent"
        name = SPREAD if s is None else f"s = {s:g}, {SPREAD}" if s in ORDERS else f"current s, {SPREAD}"
        return marks.band(name, p, found.low[s], found.high[s], colour, alpha=0.13)

    if experiment.uses("seed"):
        of_noise = " of the noise" if not experiment.changed(noise=0).uses("seed") else ""
        title = f"Test error over {counted(found.draws, 'draw')}{of_noise}"
        charts = [
            chart("mean", found.mean),
            chart(f"median, with {SPREAD}", found.median, *map(spread, found.low)),
        ]
    else:
        title = "Test error on these samples"
        charts = [chart("", found.median)]
    summary = extremes(found.median[current])
    return Figure(title, tuple(charts), _finding(found, experiment), summary, linked=True)


def _finding(found: Statistics, experiment: Experiment) -> str:
    current = order(experiment)
    n = found.first.n
    median, mean = found.median[current], found.mean[current]
    verdict = Verdict.of(median, n, None, found.first.size)
    sentences = [verdict.sentence() if verdict else ""]
    if not experiment.uses("seed"):
        sentences.insert(0, "Nothing is random with this sampler and no noise, so there is only one draw.")
    elif found.draws > 1:
        sentences = [
            *(each.replace("The best", "In the median, the best") for each in sentences),
            f"At $p=n$ the median is {number(median[n - 1])} and the mean {number(mean[n - 1])}."
            if n <= len(mean)
            else "",
        ]
    if found.withheld:
        sentences.append(
            f"Values are beyond float64 in {counted(found.withheld, 'draw')}; a statistic that they"
            f" could change is withheld."
        )
    return " ".join(filter(None, sentences))


def two_fits_plan(setup: Setup) -> Together:
    rough, smooth = (setup.experiment.changed(s=s) for s in (0, 1))
    effort = results.effort(rough, rough.p)
    calls = (fits.sharp_fit.of(each, effort=effort) for each in (rough, smooth))
    return Together((results.scene.of(rough, effort=effort), *calls))


def two_fits_figure(found: tuple[Scene, Fit, Fit], experiment: Experiment) -> Figure:
    scene, *both = found
    target = scene.limit
    assert target is not None
    drawn = [marks.line("target", target.x, target.target, "faint", "target", width=6, alpha=0.6)]
    for s, fit in enumerate(both):
        assert isinstance(fit.picture, Graph)
        colour, dash = pen(s)
        drawn.append(
            marks.line(
                f"s = {s}", fit.picture.x, fit.picture.values, colour, f"$s$ = {s}", width=2, dash=dash
            )
        )
    drawn.append(marks.dots("samples", scene.layout.X[:, 0], scene.y, "ink", "samples"))
    x = Axis("x", line_limits(scene.experiment.problem.basis.domain))
    y = Axis("value", padded(np.append(target.target, scene.y), 0.45))
    errors = (
        f"with $s$ = {s} {'there is no fit' if fit.error is None else f'the error is {number(fit.error)}'}"
        for s, fit in enumerate(both)
    )
    return Figure(
        f"One draw at p = {p_text(both[0].p)}", (Chart(tuple(drawn), x, y),), f"Here {', and '.join(errors)}."
    )


STUDY = Study(
    "Figures 1 and 2. One draw is not the picture, so here is the error over many. A few bad draws can"
    " put the mean far above the median.",
    (
        Part(ensemble_plan, ensemble_figure),
        Part(
            two_fits_plan,
            two_fits_figure,
            lambda e: has_target(e) and e.uses("s") and e.problem.basis.domain.dim == 1,
        ),
    ),
    presets={
        "Figure 1": PAPER | {"n": 35, "draws": 100},
        "Figure 2, n = 105": PAPER | {"n": 105, "draws": 100},
        "Figure 2, n = 205": PAPER | {"n": 205, "draws": 100},
    },
    needs=("draws",),
)
