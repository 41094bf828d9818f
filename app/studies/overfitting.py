"""Benign, tempered and catastrophic: what interpolating noise costs as n grows."""

from minnorm_core import Experiment, InputError, studies
from minnorm_core.drawing import Figure
from minnorm_core.drawing.text import counted, number
from minnorm_core.studies import Overfitting
from minnorm_core.studies.gaussian import SPECTRA

from ..compute.calls import Call, depends_on
from ..compute.plans import Series
from ..session.setup import Setup
from .base import OWN_MODEL, Part, Study

MOST_DRAWS = 40  # the mean has settled by then, and each takes a tenth of a second


@depends_on("noise")
def one_draw(experiment: Experiment, seed: int) -> Overfitting:
    return studies.overfitting(experiment.noise, [seed])


def plan(setup: Setup) -> Series:
    experiment = setup.experiment
    if not experiment.noise:
        raise InputError("Overfitting is the fitting of noise. Raise the noise above 0.")
    seeds = range(experiment.seed, experiment.seed + min(setup.display.draws, MOST_DRAWS))
    return Series(one_draw.of(experiment), seeds, Call(Overfitting.joined))


def errors_figure(found: Overfitting, experiment: Experiment) -> Figure:
    courses = (
        f"from {number(first)} to {number(last)} for the {name} spectrum"
        for name, (first, last) in zip(SPECTRA, found.mean[:, [0, -1]], strict=True)
    )
    note = (
        f"The error goes {', '.join(courses)}. Dashes are the risk that the spectrum predicts, where that"
        f" holds."
    )
    title = f"The interpolant's error, mean of {counted(len(found.each), 'draw')}"
    return Figure(title, (found.errors_chart(),), note)


def spectra_figure(found: Overfitting, experiment: Experiment) -> Figure:
    return Figure(f"The spectra at $n$ = {found.n[-1]}", (found.spectra_chart(),))


STUDY = Study(
    "An interpolant must put the noise somewhere. Very many weak modes absorb it, and the error vanishes:"
    " benign. Under a power law it stays near the noise: tempered. If the eigenvalues fall faster, it grows:"
    " catastrophic. The inputs here are Gaussian; on the circle the same prediction fails.",
    (Part(plan, errors_figure, pins=tuple(SPECTRA)), Part(plan, spectra_figure)),
    chooses=(*OWN_MODEL, "n"),
    needs=("draws", "seed"),
    opening=lambda experiment: {} if experiment.noise else {"noise": 0.5},
    script="""found = mn.studies.overfitting(experiment.noise, range(seed, seed + min({draws}, 40)))
print("n", found.n, "benign, tempered and catastrophic", found.mean)
""",
)
