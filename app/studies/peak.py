"""What happens at the threshold, from four sides."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from minnorm_core import Experiment, InputError, PrecisionError, studies
from minnorm_core.drawing import Axis, Chart, Figure, marks
from minnorm_core.drawing.scales import error_label, log_limits, p_axis
from minnorm_core.drawing.text import number
from minnorm_core.studies import Anatomy, BiasVariance, RidgeCurves
from minnorm_core.support.arrays import Array

from ..compute.calls import FITS, NORM, SAMPLES, SPACE, TARGET, Call, depends_on
from ..compute.plans import Series, Together
from ..compute.results import curve_length, effort
from ..session.setup import Setup
from .base import Part, Study, alone, has_target, seeds

ROUNDING = 1e-15  # smaller coefficients, as a share of the largest, are not drawn


@depends_on(*FITS)
def anatomy(experiment: Experiment) -> Anatomy:
    return studies.anatomy(experiment.problem, experiment.seed, curve_length(experiment))


def anatomy_figure(found: tuple[Anatomy], experiment: Experiment) -> Figure:
    (result,) = found
    singular = result.smallest_singular_value
    if np.isnan(singular).any():
        lost = result.p[np.isnan(singular)]
        note = f"The smallest singular value is lost in rounding between $p$ = {lost[0]} and {lost[-1]}."
    else:
        least = singular.argmin()
        note = (
            f"The smallest singular value is least at $p$ = {result.p[least]}, where it is"
            f" {number(singular[least])}."
        )
    return replace(result.figure(), note=note)


@depends_on(*FITS, "p")
def fit_coefficients(experiment: Experiment) -> Array:
    """Empty if there is no fit. f_∞ has more than its head, so it is expanded like a target."""
    with suppress(PrecisionError, InputError):
        f = experiment.problem.fit(experiment.p, experiment.seed, extended=True)
        if experiment.p < math.inf:
            return f.coefficients
        return studies.target_coefficients(f.basis, f, curve_length(experiment))
    return np.empty(0)


@depends_on(*SPACE, *TARGET)
def true_coefficients(experiment: Experiment, length: int) -> Array:
    return studies.target_coefficients(experiment.problem.basis, experiment.problem.target, length)


def coefficients_plan(setup: Setup) -> Together:
    experiment = setup.experiment
    own = fit_coefficients.of(experiment, effort=effort(experiment, experiment.p))
    return Together((own, true_coefficients.of(experiment, curve_length(experiment))))


def coefficients_figure(found: tuple[Array, Array], experiment: Experiment) -> Figure:
    own, true = (np.where(size > ROUNDING * size.max(initial=0), size, np.nan) for size in map(np.abs, found))
    drawn = (
        marks.dots("target", np.arange(1, len(true) + 1), true, "faint", "target", size=8, marker="square"),
        marks.dots("fit", np.arange(1, len(own) + 1), own, "accent", "fit at this $p$", size=6),
    )
    x = p_axis(max(len(true), len(own)))._replace(label="basis function k")
    largest = [number(np.abs(c).max(initial=0)) for c in found]
    note = (
        f"The fit's largest is {largest[0]}, and the target's {largest[1]}."
        if len(own)
        else "There is no fit at this $p$."
    )
    return Figure("Coefficients", (Chart(drawn, x, Axis("size", log_limits(own, true), log=True)),), note)


@depends_on(*(name for name in FITS if name != "seed"))
def bias_variance(experiment: Experiment, seed: int) -> BiasVariance:
    return studies.bias_variance(experiment.problem, curve_length(experiment), [seed])


def bias_variance_plan(setup: Setup) -> Series:
    exact = setup.changed(noise=0)  # the noise is not simulated, so only the samples make a draw
    return Series(bias_variance.of(setup.experiment), seeds(exact), Call(BiasVariance.joined))


def bias_variance_figure(found: BiasVariance, experiment: Experiment) -> Figure:
    total, bias, variance = found.total, found.bias_squared, found.variance
    sentences = []
    if not experiment.noise:
        sentences.append("Without noise there is no variance: all of the error is bias.")
    elif not np.isnan(total).all():
        top = np.nanargmax(total)
        sentences.append(
            f"The total is highest at $p$ = {found.p[top]}, with variance {number(variance[top])} and"
            f" squared bias {number(bias[top])}."
        )
    if (zero := found.p[bias == 0]).size:
        sentences.append(f"The bias is 0 from $p$ = {zero[0]} to {zero[-1]}.")
    if np.isnan(total).any():
        sentences.append("Gaps are beyond float64.")
    return replace(found.figure(), note=" ".join(sentences))


@depends_on(*SAMPLES, *NORM, "q")
def ridges(experiment: Experiment) -> RidgeCurves:
    return studies.ridge_curves(experiment.problem, experiment.seed, curve_length(experiment))


def ridges_figure(found: tuple[RidgeCurves], experiment: Experiment) -> Figure:
    (curves,) = found
    n = len(experiment.problem.points(experiment.seed))
    figure = curves.figure()
    (chart,) = figure.charts
    largest = max(curves)
    near = slice(n // 2, 2 * n)
    plain, damped = (number(np.max(curves[ridge][near])) for ridge in (0, largest))
    note = (
        rf"Between $n/2$ and $2n$ the highest error is {plain} with no ridge, and {damped} with $\rho$ ="
        rf" {number(largest)}."
    )
    return replace(
        figure, charts=(replace(chart, y=chart.y._replace(label=error_label(experiment.q))),), note=note
    )


STUDY = Study(
    r"At $p\approx n$ the system is square. If it is also nearly singular, the coefficients can be as large"
    r" as $\|y\|/\sigma_{\min}$: the fit magnifies the noise, and whatever part of the target its"
    " $p$ functions miss. A large enough ridge penalty damps that.",
    (
        Part(lambda setup: alone(anatomy.of(setup.experiment)), anatomy_figure),
        Part(coefficients_plan, coefficients_figure, has_target),
        Part(bias_variance_plan, bias_variance_figure, has_target),
        Part(lambda setup: alone(ridges.of(setup.experiment)), ridges_figure),
    ),
    presets={"With noise": {"noise": 0.1}},
    needs=("draws",),
)
