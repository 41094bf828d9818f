"""One error curve for each seed, and their median. In a class, each seed is a student's."""

import math

import numpy as np

from minnorm_core import Experiment, InputError
from minnorm_core.drawing import Axis, Chart, Figure, marks
from minnorm_core.drawing.scales import error_label, log_limits, p_axis
from minnorm_core.drawing.text import counted, number
from minnorm_core.studies import Ensemble
from minnorm_core.support.arrays import Array

from ..compute import results
from ..compute.calls import Call
from ..compute.plans import Series
from ..session.setup import Setup
from .base import Part, Study, seeds
from .draws import Draw, one_draw


def plan(setup: Setup) -> Series:
    experiment = setup.experiment
    call = one_draw.of(
        experiment, (results.order(experiment),), results.curve_length(experiment, experiment.p)
    )
    return Series(call, seeds(setup), Call(joined))


def joined(draws: list[Draw]) -> Ensemble:
    return Ensemble(np.array([draw.errors for draw in draws]))


def figure(found: Ensemble, experiment: Experiment) -> Figure:
    errors = found.errors[:, 0]
    if np.isnan(errors).all():
        raise InputError("float64 cannot resolve any of these fits.")
    count, length = errors.shape
    p = np.arange(1, length + 1)
    y = log_limits(errors.ravel())
    # One mark holds them all, with a gap after each.
    apart = np.column_stack([errors, np.full(count, np.nan)]).ravel()
    drawn = (
        marks.line(
            "draws", np.tile(np.append(p, length), count), apart, "accent", "one draw", width=1, alpha=0.35
        ),
        marks.line("median", p, found.median[0], "ink", "median", width=3),
        marks.rules("now", [experiment.p] if experiment.p <= length else [], y, "muted").floating(),
    )
    chart = Chart(drawn, p_axis(length), Axis(error_label(experiment.q), y, log=True), gesture="tap")
    note = _spread(errors[:, int(min(experiment.p, length)) - 1], min(experiment.p, length))
    return Figure(f"Test error against $p$ for {counted(count, 'draw')}", (chart,), note=note)


def _spread(errors: Array, p: float) -> str:
    if math.isnan(errors.sum()):
        return f"At $p$ = {p}, float64 cannot resolve {np.isnan(errors).sum()} of them."
    if len(errors) == 1:
        return f"At $p$ = {p} its error is {number(errors[0])}."
    low, middle, high = map(number, np.quantile(errors, [0, 0.5, 1]))
    return f"At $p$ = {p} the error runs from {low} to {high}, and the median is {middle}."


STUDY = Study(
    "Every seed places the samples anew, and gives its own curve. What they share is the theory's business,"
    " and the rest is luck.",
    (Part(plan, figure, pins=("median",)),),
    needs=("draws",),
    script="""found = mn.studies.many_draws(problem, [problem.weight], 400, range(seed, seed + {draws}))
print("median", found.median[0])
""",
)
