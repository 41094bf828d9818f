"""Interpolants beside the best approximation."""

import math
from dataclasses import replace

import numpy as np

from minnorm_core import Experiment, studies
from minnorm_core.drawing import Figure
from minnorm_core.drawing.text import number
from minnorm_core.studies import NearOptimal
from minnorm_core.studies.theory import has_finite_norm

from ..compute.calls import NORM, POINTS, TARGET, depends_on
from ..compute.results import curve_length
from .base import Part, Study, alone, target_within


@depends_on(*POINTS, "features", *TARGET, *NORM)
def near_optimal(experiment: Experiment) -> NearOptimal:
    return studies.near_optimal(experiment.problem, experiment.seed, curve_length(experiment))


def figure(found: tuple[NearOptimal], experiment: Experiment) -> Figure:
    (result,) = found
    problem = experiment.problem
    best, corrected, plain = (
        number(each[-1]) for each in (result.best, result.corrected, result.minimum_norm)
    )
    sentences = [
        f"At $p$ = {result.p[-1]} the error of $h$ is {best}, of $h+g_p$ {corrected}, and of $f_p$ {plain}."
    ]
    if np.isnan(result.corrected).all():
        sentences = ["No interpolant of these samples is found, so the theorem has nothing to show."]
    elif not problem.basis.orthonormal:
        sentences.append("The theorem does not apply: these functions are not orthonormal.")
    elif not problem.weight.has_kernel(problem.basis):
        sentences.append("The theorem does not apply: this weight has no kernel.")
    elif not (is_finite := has_finite_norm(problem)):
        sentences.append(
            f"The theorem does not apply: the target's norm is"
            f" {'not known' if is_finite is None else 'infinite'}."
        )
    if problem.basis.domain.dim > 2:
        sentences.append("These are estimates from scattered points.")
    return replace(result.figure(), note=" ".join(sentences))


def _opening(experiment: Experiment) -> dict[str, object]:
    """A target that is only just smooth enough, so that its best approximation stays above rounding."""
    barely = {"target": "power", "r": max(math.ceil(experiment.s), 1)}
    return target_within(
        experiment, lambda each: has_finite_norm(each.problem), barely, {"target": "polynomial"}
    )


STUDY = Study(
    r"Theorem 3.4. If the target has finite norm, interpolating costs almost nothing: correct its best"
    r" approximation $h$ by the minimum-norm interpolant $g_p$ of $f-h$. Then"
    r" $\|f-(h+g_p)\|_2\le\|f-h\|_2+\varepsilon$,"
    r" where $\varepsilon=\|g_p\|_2$ vanishes as $p$ grows. But $h$ needs all of $f$,"
    r" which no method has.",
    (Part(lambda setup: alone(near_optimal.of(setup.experiment)), figure),),
    chooses=("p", "noise", "ridge", "q"),
    opening=_opening,
)
