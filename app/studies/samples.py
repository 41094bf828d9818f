"""The error against n, at one p."""

import math
from dataclasses import replace

import numpy as np

from minnorm_core import Experiment, InputError, studies
from minnorm_core.drawing import Figure
from minnorm_core.drawing.scales import error_label
from minnorm_core.drawing.text import number
from minnorm_core.studies import MoreData

from ..compute.calls import ERRORS, Call, depends_on
from ..compute.plans import Series
from ..hosting.config import CONFIG
from ..session.setup import Setup
from .base import Part, Study, if_untouched, seeds

SIZES = 24
REACH = 6  # times p
NEAR = np.array([-2, -1, 0, 1, 2])
NOTICEABLE = 1.1  # a rise by a smaller factor may be the luck of the draws


@depends_on(*(name for name in ERRORS if name not in ("n", "seed", "ridge")), "p")
def one_draw(experiment: Experiment, sizes: tuple[int, ...], seed: int) -> MoreData:
    return studies.more_data(experiment.problem, int(experiment.p), sizes, [seed])


def plan(setup: Setup) -> Series:
    experiment = setup.experiment
    if experiment.p == math.inf:
        raise InputError("This needs a finite p. For p = ∞ against n, see Rates.")
    if experiment.uses("points"):
        raise InputError("This needs ever more samples. Choose a sampler in place of the edited points.")
    most = min(max(REACH * experiment.p, SIZES), CONFIG.max_n)
    if experiment.data:
        most = min(most, max(len(experiment.data.y) // 2, 2))  # the other half gives the error
    sizes = np.unique(np.append(np.geomspace(2, most, SIZES).round(), experiment.p + NEAR).clip(2, most))
    return Series(one_draw.of(experiment, tuple(map(int, sizes))), seeds(setup), Call(MoreData.joined))


def figure(found: MoreData, experiment: Experiment) -> Figure:
    drawn = found.figure()
    (chart,) = drawn.charts
    sentences = [
        _course("With no ridge", found.n, found.without_ridge),
        _course("With the best ridge", found.n, found.with_best_ridge),
    ]
    chart = replace(chart, y=chart.y._replace(label=error_label(experiment.q)))
    return replace(drawn, charts=(chart,), note=" ".join(sentences))


def _course(subject: str, n: np.ndarray, errors: np.ndarray) -> str:
    known = np.isfinite(errors)
    n, errors = n[known], errors[known]
    if not known.any():
        return f"{subject}, every error is withheld."
    rises = errors / np.maximum(np.minimum.accumulate(errors), 1e-8 * errors.max() or 1)
    worst = rises.argmax()
    gaps = "" if known.all() else " Gaps are beyond float64."
    if rises[worst] < NOTICEABLE:
        return f"{subject}, more data never raise the error by as much as a tenth.{gaps}"
    before = errors[:worst].argmin()
    return (
        f"{subject}, more data hurt: the error rises from {number(errors[before])} at $n$ = {n[before]}"
        f" to {number(errors[worst])} at {n[worst]}.{gaps}"
    )


STUDY = Study(
    "The model stays as it is, and the samples grow. On the way they pass the threshold $n=p$, where the"
    " system is square, so more data can make the fit worse. The best ridge is found with the test error.",
    (Part(plan, figure, pins=("no ridge",)),),
    chooses=("n", "ridge"),
    needs=("draws",),
    opening=if_untouched(p=21, s=1, noise=0.2, q=2),
    script="""sizes = sorted({{2, 5, 10, 20, 50, 100, 200, max(experiment.p, 2)}})
found = mn.studies.more_data(problem, experiment.p, sizes, range(seed, seed + {draws}))
print("n", found.n, "no ridge", found.without_ridge, "best ridge", found.with_best_ridge)
""",
)
