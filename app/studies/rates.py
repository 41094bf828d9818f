"""The plateau against h_X and against n, beside the slopes that the theorems give."""

import math

import numpy as np

from minnorm_core import Experiment, InputError, studies
from minnorm_core.drawing import Chart, Figure, Mark, marks
from minnorm_core.drawing.text import number
from minnorm_core.studies import Rates
from minnorm_core.support.arrays import Array

from ..compute.calls import ERRORS, Call, depends_on
from ..compute.plans import Series
from ..hosting.config import CONFIG
from ..session.setup import Setup
from .base import PAPER, Part, Study, target_within

FEWEST = 10
SIZES = 11
LEVEL = 0.1  # a slope smaller than this is neither a fall nor a rise
CLEARANCE = 1.5  # of a bound over the measurements


@depends_on(*(name for name in ERRORS if name != "n"))
def plateau(experiment: Experiment, n: int) -> Rates:
    return studies.rates(experiment.problem, [n], experiment.seed)


def plan(setup: Setup) -> Series:
    experiment = setup.experiment
    problem = experiment.problem
    if experiment.uses("points"):
        raise InputError("A rate needs ever more samples. Choose a sampler in place of the edited points.")
    if not problem.weight.has_kernel(problem.basis):
        why = (
            f"s = {experiment.s:g} gives no kernel here. Raise s"
            if experiment.uses("s")
            else "no kernel is known"
        )
        raise InputError(f"There is no plateau to measure, since {why}.")
    most = min(CONFIG.max_n, 400 if problem.basis.domain.dim <= 2 else 200)
    if experiment.data:
        most = min(most, len(experiment.data.y) // 2)  # the other half gives the error
    sizes = np.unique(np.geomspace(min(FEWEST, most / 4), most, SIZES).round().clip(1)).astype(int)
    return Series(plateau.of(experiment), tuple(sizes.tolist()), Call(Rates.joined))


def against_h(found: Rates, experiment: Experiment) -> Figure:
    problem = experiment.problem
    prediction = studies.predict(problem)
    sentences = [_trend(found.h, found.plateau, "as the holes shrink", falls_if=1)]
    if prediction.objection:
        chart = found.against_h()
        sentences.append(f"{prediction.source} does not apply: {prediction.objection}.")
    else:
        law = f"h_X^{{{prediction.exponent:g}}}"
        if prediction.mesh_ratio_power:
            law += f"(h_X/q_X)^{{{prediction.mesh_ratio_power:g}}}"
        shape = found.h**prediction.exponent * (found.h / found.q) ** prediction.mesh_ratio_power
        other = prediction.smooth_kernel_exponent
        chart = found.against_h(
            _bound("theorem", found.h, shape, found.plateau, f"{prediction.source}: ${law}$"),
            _bound("general bound", found.h, found.h**other, found.plateau, f"bound (3.3): slope {other:g}"),
        )
        counted = "" if prediction.derivatives == math.inf else f" With $k$ = {prediction.derivatives:g},"
        sentences.append(f"{counted} {prediction.source} bounds it by a multiple of ${law}$.".strip())
    if not math.isnan(prediction.exponent):
        expected = studies.worst_case_exponent(problem.weight, problem.basis)
        sentences.append(f"For the worst case, theory gives the slope {expected:g}.")
    return _figure("Against the mesh norm $h_X$", chart, sentences)


def against_n(found: Rates, experiment: Experiment) -> Figure:
    prediction = studies.predict(experiment.problem)
    bounds = []
    if not prediction.objection:
        even = -prediction.exponent / experiment.problem.basis.domain.dim
        label = f"theory, for even samples: slope {number(even)}"
        bounds.append(_bound("theorem", found.n, found.n**even, found.plateau, label))
        if experiment.q <= 2:
            shape = found.n**prediction.random_exponent
            label = f"bound (3.4): slope {number(prediction.random_exponent)}"
            bounds.append(_bound("general bound", found.n, shape, found.plateau, label))
    sentence = _trend(found.n, found.plateau, "as samples are added", falls_if=-1)
    return _figure("Against the number of samples $n$", found.against_n(*bounds), [sentence])


def _figure(title: str, chart: Chart, sentences: list[str]) -> Figure:
    if np.isnan(chart["plateau"].data["y"]).any():
        sentences = [*sentences, "Missing points are beyond float64."]
    return Figure(title, (chart,), " ".join(sentences))


def _trend(x: Array, plateau: Array, when: str, falls_if: int) -> str:
    """`falls_if` is the sign that the slope has when the plateau falls."""
    slope = studies.slope(x, plateau)
    if math.isnan(slope):
        return "Too few plateaus are above rounding level to give a slope."
    verb = "hardly changes" if abs(slope) < LEVEL else "falls" if slope * falls_if > 0 else "rises"
    return f"The plateau {verb} {when}, with slope {number(round(slope, 2))}."


def _bound(name: str, x: Array, shape: Array, measured: Array, label: str) -> Mark:
    """The constant is unknown, so the bound is drawn just above the measurements."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = measured / shape
    ratios = ratios[np.isfinite(ratios) & (ratios > 0)]
    scale = CLEARANCE * ratios.max() if len(ratios) else math.nan
    colour, dash = ("ink", "dashed") if name == "theorem" else ("muted", "dotted")
    return marks.line(name, x, scale * shape, colour, label, width=2, dash=dash)


def _is_covered(experiment: Experiment) -> bool:
    return not studies.predict(experiment.problem).objection


STUDY = Study(
    r"Theorems 4.2, 5.2 and 5.4. In $d$ dimensions, a target of finite norm has"
    r" $E_\infty(f,f_\infty)\le Ch_X^{s-d/2}$. One with only $k<s$ continuous derivatives has"
    r" $Ch_X^{k-d/2}(h_X/q_X)^{s-k}$. The constant $C$ is unknown, so compare slopes: the data may be"
    r" steeper.",
    (Part(plan, against_h), Part(plan, against_n)),
    presets={
        "Smooth target": PAPER | {"target": "analytic", "sampler": "low-discrepancy", "s": 2},
        "Rough target": PAPER | {"target": "power", "r": 2.5, "s": 4},
    },
    chooses=("n", "p"),
    opening=lambda experiment: target_within(
        experiment, _is_covered, {"target": "analytic"}, {"target": "polynomial"}
    ),
)
