"""The isotropic weight beside the mixed one, on tori of growing dimension."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from minnorm_core import Experiment, InputError, catalog, studies
from minnorm_core.drawing import Figure
from minnorm_core.drawing.text import number
from minnorm_core.studies import RatesByDimension

from ..compute.calls import Call, depends_on
from ..compute.plans import Series
from ..hosting.config import CONFIG
from ..session.setup import Setup
from .base import PAPER, Part, Study

DIMENSIONS = range(1, 5)
SIZES = 16, 32, 64, 128, 256
FALLBACK = "sparse"


def sampler_of(experiment: Experiment) -> str:
    """The chosen one, if every torus has it."""
    return experiment.sampler if experiment.sampler in Experiment(d=2).options("sampler") else FALLBACK


@depends_on("s", "r", "seed")
def plateaus(experiment: Experiment, sampler: str, case: tuple[int, int]) -> RatesByDimension:
    n, d = case
    return studies.rates_by_dimension(
        experiment.s, experiment.r, catalog.SAMPLERS[sampler].make, [d], [n], experiment.seed
    )


def plan(setup: Setup) -> Series:
    experiment = setup.experiment
    if experiment.s <= 0.5:
        raise InputError("Neither weight has a kernel unless s > 0.5. Raise s.")
    cases = tuple((n, d) for n in SIZES if n <= CONFIG.max_n for d in DIMENSIONS)
    return Series(plateaus.of(experiment, sampler_of(experiment)), cases, Call(RatesByDimension.joined))


def figure(weight: str, found: RatesByDimension, experiment: Experiment) -> Figure:
    chart = found.chart(weight)
    sentences = _isotropic(found, experiment) if weight == "isotropic" else _mixed(found)
    if withheld := [
        d for (name, d), each in found.items() if name == weight and np.isnan(each.plateau).any()
    ]:
        sentences.append(f"Some plateaus for $d$ = {_listed(withheld)} are beyond float64.")
    return Figure(
        f"The {weight} weight",
        (replace(chart, caption="", y=chart.y._replace(label="L² error")),),
        " ".join(sentences),
    )


def _isotropic(found: RatesByDimension, experiment: Experiment) -> list[str]:
    used, chosen = (catalog.SAMPLERS[name].label for name in (sampler_of(experiment), experiment.sampler))
    sentences = [f"The target is the product, and the sampler “{used}”."]
    if used != chosen:
        sentences.append(f"“{chosen}” does not exist on every torus.")
    if missing := [d for d in DIMENSIONS if experiment.s <= d / 2]:
        sentences.append(f"There is no kernel for $d$ = {_listed(missing)}.")
    return sentences


def _mixed(found: RatesByDimension) -> list[str]:
    """In one dimension the two weights are the same."""
    gains = {
        d: found["isotropic", d].plateau[-1] / found["mixed", d].plateau[-1]
        for d in DIMENSIONS[1:]
        if ("isotropic", d) in found and ("mixed", d) in found
    }
    known = [f"{number(gain)} for $d$ = {d}" for d, gain in gains.items() if np.isfinite(gain)]
    return (
        [f"At the largest $n$, the isotropic plateau divided by this one is {_listed(known)}."]
        if known
        else []
    )


def _listed(items: Sequence[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


STUDY = Study(
    r"Proposition D.1, corrected. The mixed weight has a kernel for $s>1/2$ and the worst-case rate"
    r" $h_X^{s-1/2}$ in every dimension; the isotropic one needs $s>d/2$ and gives $h_X^{s-d/2}$. On sparse"
    r" grids $d$ costs the mixed weight only powers of $\log\,n$, but at these $n$ they still flatten the"
    r" slopes.",
    (Part(plan, partial(figure, "isotropic")), Part(plan, partial(figure, "mixed"))),
    presets={
        "Sparse grids": PAPER
        | {"d": 2, "weight": "mixed", "target": "product", "sampler": "sparse", "s": 2, "r": 2}
    },
    chooses=("n", "p", "noise", "ridge", "q", "basis", "d", "weight", "target", "formula"),
    needs=("s", "r"),
)
