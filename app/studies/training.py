"""Gradient descent: the errors against time, and the fit on its way."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from minnorm_core import Experiment, InputError, studies
from minnorm_core.drawing import Figure, marks
from minnorm_core.drawing.scales import error_label
from minnorm_core.drawing.surfaces import Viewpoint, surface_of
from minnorm_core.drawing.text import counted, number
from minnorm_core.experiment import MAX_STEPS
from minnorm_core.fitting.descent import Spectrum
from minnorm_core.studies import Training

from ..compute import fits, results
from ..compute.calls import ERRORS, depends_on
from ..compute.fits import Fit
from ..compute.follower import Snapshot
from ..compute.plans import Together
from ..compute.results import Scene
from ..figures import fit
from ..figures.verdict import SAME
from ..session.setup import Setup
from .base import PAPER, Part, Study, Swept, alone, if_untouched

PLAYED_DECADES = 9
SETTINGS = *(name for name in ERRORS if name != "ridge"), "p"


@depends_on(*SETTINGS)
def errors(experiment: Experiment) -> Training:
    return studies.training(experiment.problem, experiment.seed, experiment.p)


def errors_figure(found: tuple[Training], experiment: Experiment) -> Figure:
    (result,) = found
    figure = result.figure()
    (chart,) = figure.charts
    known = np.flatnonzero(np.isfinite(result.test_error))
    if not len(known):
        raise InputError("float64 cannot resolve any of these fits.")
    steps, test = result.steps[known], result.test_error[known]
    best = test.argmin()
    end = (
        "the interpolant" if result.has_settled and result.training_error[-1] < 1e-6 * test[0] else "the last"
    )
    if test[-1] > SAME * test[best]:
        note = (
            f"Stopping early wins: the test error is {number(test[best])} after {number(steps[best])} steps,"
            f" and {number(test[-1])} for {end}."
        )
    else:
        note = f"Stopping early gains nothing: the test error ends at {number(test[-1])}."
    now = np.clip(experiment.steps, *chart.x.limits)
    chart = chart.with_marks(
        marks.dots("best", [steps[best]], [test[best]], "ink", "best stop", size=13, marker="diamond"),
        marks.rules("now", [now], chart.y.limits, "accent").floating(),
    )
    chart = replace(chart, y=chart.y._replace(label=error_label(experiment.q)), gesture="tap")
    return replace(figure, charts=(chart,), note=note)


@lru_cache(maxsize=4)
def _spectrum(experiment: Experiment) -> Spectrum:
    """Kept, so that another number of steps costs one product."""
    problem = experiment.problem
    return Spectrum.of(problem.basis, problem.weight, *problem.draw(experiment.seed), experiment.p)


@depends_on(*SETTINGS)
def after(experiment: Experiment, steps: int) -> tuple[int, Fit]:
    spectrum = _spectrum(experiment)
    (f,) = spectrum.fits(spectrum.after(np.array([float(steps)])))
    if f is None:
        raise InputError("float64 cannot resolve the fit after so many steps. Take fewer.")
    return steps, fits.measured(experiment, f, surface_of(f.basis.domain, Viewpoint()))


def fit_plan(setup: Setup) -> Together:
    experiment = setup.experiment.changed(ridge=0)
    scene = results.scene.of(experiment, effort=results.effort(experiment))
    return Together((scene, after.of(experiment, experiment.steps, effort=fits.fit_effort(experiment))))


def fit_figure(found: tuple[Scene, tuple[int, Fit]], experiment: Experiment) -> Figure:
    scene, (steps, now) = found
    surface = surface_of(scene.experiment.problem.basis.domain, Viewpoint())
    figure = fit.figure(Snapshot(scene, now), surface, fit.Extras(without_limit=True))
    note = f"The test error is {number(now.error)}, and the training error {number(now.training_error)}."
    charts = tuple(chart for chart in figure.charts if not chart.is_minor)
    return replace(figure, title=f"The fit after {counted(steps, 'step')}", charts=charts, note=note)


def _ladder(decades: int, digits: Iterable[int]) -> tuple[int, ...]:
    return 0, *(digit * 10**power for power in range(decades) for digit in digits)


STEPS = Swept(
    "steps",
    values=(*_ladder(round(math.log10(MAX_STEPS)), range(1, 10)), MAX_STEPS),
    played=_ladder(PLAYED_DECADES, (1, 2, 3, 5, 7)),
)
NOISY = frozendict(n=20, p=201, s=1, noise=0.2, q=2, sampler="uniform")
STUDY = Study(
    "Gradient descent from zero learns the smooth part of the data first, and ends at the fit of smallest"
    " norm. Stopping early acts like a ridge penalty.",
    (
        Part(lambda setup: alone(errors.of(setup.experiment)), errors_figure, pins=("test",), across="steps"),
        Part(fit_plan, fit_figure, pins=("fit",)),
    ),
    presets={"Noisy data": PAPER | NOISY, "Exact data": PAPER | NOISY | {"noise": 0}},
    chooses=("ridge",),
    needs=("steps",),
    opening=if_untouched(**NOISY),
    swept=STEPS,
    script="""f = mn.gradient_descent(problem.basis, problem.weight, X, y, experiment.p, experiment.steps)
print("error after", experiment.steps, "steps", problem.error(f, seed))
""",
)
