"""Linear regression on Gaussian inputs, with its exact mean error drawn through the simulation."""

from dataclasses import replace

import numpy as np

from minnorm_core import Experiment, studies
from minnorm_core.drawing import Figure
from minnorm_core.drawing.text import number
from minnorm_core.studies import GaussianRegression

from ..compute.calls import Call, depends_on
from ..compute.plans import Series
from ..session.setup import Setup
from .base import OWN_MODEL, Part, Study, if_untouched

COORDINATES = 4  # times n


def coefficients(experiment: Experiment) -> np.ndarray:
    beta = np.arange(1, COORDINATES * experiment.n + 1) ** (0.5 - experiment.r)
    return beta / np.linalg.norm(beta)


@depends_on("n", "r", "noise")
def one_draw(experiment: Experiment, seed: int) -> GaussianRegression:
    return studies.gaussian_regression(coefficients(experiment), experiment.n, experiment.noise, [seed])


def plan(setup: Setup) -> Series:
    first = setup.experiment.seed
    seeds = range(first, first + setup.display.draws)
    return Series(one_draw.of(setup.experiment), seeds, Call(GaussianRegression.joined))


def figure(found: GaussianRegression, experiment: Experiment) -> Figure:
    n = len(found.p) // COORDINATES
    small = found.risk[: n - 1].argmin()
    large = n + found.risk[n:].argmin()
    side = "lower" if found.risk[large] < found.risk[small] else "no lower"
    note = (
        f"With $p<n$ the exact mean is at best {number(found.risk[small])}, at $p$ = {found.p[small]}. With"
        f" $p>n$ it gets {side}: {number(found.risk[large])}, at $p$ = {found.p[large]}."
    )
    return replace(found.figure(), note=note)


STUDY = Study(
    r"The inputs are $4n$ independent Gaussians, the target is $\beta\cdot x$ with"
    r" $\beta_k\propto k^{1/2-r}$,"
    " and the fit uses the first $p$. Its mean error is known exactly. Within one of $p=n$ that mean is"
    " infinite, and no number of draws settles it.",
    (Part(plan, figure, pins=("risk",)),),
    presets={
        "Every input matters": {"r": 0.5, "noise": 0.1},
        "The first matter most": {"r": 1.5, "noise": 0.1},
    },
    chooses=OWN_MODEL,
    needs=("r", "draws", "seed"),
    opening=if_untouched(r=0.5, noise=0.1),
    script="""beta = [k ** (0.5 - experiment.r) for k in range(1, 4 * experiment.n + 1)]
beta = [each / math.hypot(*beta) for each in beta]
found = mn.studies.gaussian_regression(beta, experiment.n, experiment.noise, range(seed, seed + {draws}))
print("Gaussian regression, at the last p: simulated", found.each[:, -1].mean(), "exact", found.risk[-1])
""",
)
