"""A real network beside its tangent model, and that beside the NTK."""

import math

import numpy as np

from minnorm_core import Experiment, studies
from minnorm_core.drawing import Figure
from minnorm_core.drawing.text import number
from minnorm_core.studies import Networks

from ..compute.calls import SAMPLES, Call, depends_on
from ..compute.plans import Series
from ..session.setup import Setup
from .base import PAPER, Part, Study, if_untouched

WIDTHS = 16, 64, 256, 1024, 4096


@depends_on(*SAMPLES)
def trained(experiment: Experiment, width: int) -> Networks:
    return studies.networks(experiment.problem, experiment.seed, [width], experiment.features)


def joined(parts: list[Networks]) -> Networks:
    return Networks([width for part in parts for width in part.widths])


def plan(setup: Setup) -> Series:
    return Series(trained.of(setup.experiment), WIDTHS, Call(joined))


def over_time(found: Networks, experiment: Experiment) -> Figure:
    widest = found.widths[::2][-1]
    note = (
        f"Dots are networks, and lines their tangent models. With {widest.neurons:,} neurons they end at"
        f" {number(widest.network_error[-1])} and {number(widest.tangent_error[-1])}."
    )
    return Figure("Training a real network", (found.over_time(),), note)


def over_width(found: Networks, experiment: Experiment) -> Figure:
    chart = found.over_width()
    sentences = []
    for name, subject in (("gap", "The network's distance"), ("to kernel", "The interpolant's")):
        neurons, distance = chart[name].data["x"], chart[name].data["y"]
        slope = studies.slope(neurons, distance)
        if not math.isnan(slope):
            sentences.append(f"{subject} has slope {number(round(slope, 2))}.")
        if np.isnan(distance).any():
            sentences.append("A missing point is beyond float64.")
    return Figure("Distance against width", (chart,), " ".join(dict.fromkeys(sentences)))


ON_A_SPHERE = frozendict(basis="tangent-sphere", d=3, target="kink", n=30)
STUDY = Study(
    "A two-layer ReLU network that starts at zero, trained by gradient descent. The wider it is, the less its"
    " weights move, and the closer it stays to its tangent model: a linear fit with random features. That"
    r" model's interpolant nears the NTK's like $1/\sqrt{\mathrm{width}}$.",
    (Part(plan, over_time, pins=("network 2",)), Part(plan, over_width, pins=("gap", "to kernel"))),
    presets={"On a sphere": PAPER | ON_A_SPHERE | {"weight": "none"}},
    chooses=("p", "s", "ridge", "q", "weight"),
    needs=("features",),
    opening=if_untouched(**ON_A_SPHERE),
    script="""for each in mn.studies.networks(problem, seed, [16, 256, 4096], experiment.features).widths:
    print(each.neurons, "neurons: to the tangent model", each.gap, "and from that to the NTK", each.to_kernel)
""",
)
