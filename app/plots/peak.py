"""What happens at the threshold, from four sides."""

import numpy as np

from minnorm_core import Experiment
from minnorm_core.studies import Anatomy, BiasVariance
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure
from ..markup import number
from .error import DASHES, error_label, p_axis


def anatomy(found: Anatomy, experiment: Experiment) -> Figure:
    lines = {
        "smallest singular value": (found.smallest_singular_value, "s1", "dashed"),
        r"$\|f_p\|$": (found.norm, "accent", "solid"),
        "training error, until 0": (
            np.where(found.training_error > 0, found.training_error, np.nan),
            "s4",
            "dotted",
        ),
    }
    worst = found.p[np.argmin(np.nan_to_num(found.smallest_singular_value))]
    return Figure(
        "A nearly singular system",
        (chart.series(p_axis(found.p[-1]), "size", found.p, lines),),
        f"The smallest singular value is least at p = {worst}.",
    )


def coefficients(found: tuple[Array, Array], experiment: Experiment) -> Figure:
    own, true = (np.where(np.abs(c) > 1e-15 * np.abs(c).max(initial=0), np.abs(c), np.nan) for c in found)
    marks = (
        chart.dots(np.arange(1, len(true) + 1), true, "faint", "target", 8, "square"),
        chart.dots(np.arange(1, len(own) + 1), own, "accent", "fit at this $p$", 6),
    )
    x = Axis("basis function k", p_axis(len(true)).limits, log=True)
    return Figure(
        "Coefficients",
        (Chart(marks, x, Axis("size", chart.log_limits(own, true), log=True)),),
        f"The largest coefficient of the fit is {number(np.nanmax(own, initial=0))}, and of the target"
        f" {number(np.nanmax(true, initial=0))}.",
        note="" if len(own) else "There is no fit at this $p$.",
    )


def bias_variance(found: BiasVariance, experiment: Experiment) -> Figure:
    variance = np.where(found.variance > 1e-28, found.variance, np.nan)
    lines = {
        "mean squared error": (found.bias_squared + found.variance, "faint", "solid"),
        "squared bias": (found.bias_squared, "s4", "dashed"),
        "variance": (variance, "s1", "dotted"),
    }
    return Figure(
        f"Bias and variance over {found.draws} draws",
        (chart.series(p_axis(found.p[-1]), "squared L² size", found.p, lines),),
        f"The variance is largest at p = {found.p[np.argmax(np.nan_to_num(found.variance, nan=np.inf))]}.",
        note="Gaps: some draw is beyond float64." if np.isnan(found.variance).any() else "",
    )


def ridges(found: dict[float, Array], experiment: Experiment) -> Figure:
    colours, p = ("ink", "s1", "s2", "s3"), np.arange(1, len(found[0]) + 1)
    lines = {
        rf"$\rho=$ {number(ridge)}".replace("1.00×", ""): (errors, colour, dash)
        for (ridge, errors), colour, dash in zip(found.items(), colours, ("solid", *DASHES), strict=False)
    }
    n = min(experiment.problem.n, len(p))
    summary = " ".join(
        f"With ridge {number(ridge)} the error at p = n is {number(e[n - 1])}." for ridge, e in found.items()
    )
    return Figure(
        "A ridge removes the peak",
        (chart.series(p_axis(len(p)), error_label(experiment.q), p, lines),),
        summary,
    )
