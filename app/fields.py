"""What each control is called, what it explains, and when it applies."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from minnorm_core import Experiment, catalog
from minnorm_core.domains import Sphere
from minnorm_core.experiment import MENUS

from .display import PROJECTIONS, Display

Test = Callable[[Experiment, Display], bool]


@dataclass(frozen=True)
class Field:
    """A slider if it has a `track`, and a menu otherwise. `title` and `help` may hold $…$."""

    title: str
    help: str
    track: Callable[[Experiment], dict[str, Any]] | None = None
    shown: Test = lambda experiment, display: True
    idle: str = ""  # why it has no effect, in an experiment that does not use it


def options(name: str, experiment: Experiment) -> dict[str, str]:
    if name in MENUS:
        return {key: entry.label for key, entry in experiment.options(name).items()}
    return PROJECTIONS if name == "projection" else {key: space.label for key, space in catalog.BASES.items()}


def _even(low: float, high: float, step: float) -> Callable[[Experiment], dict[str, Any]]:
    return lambda experiment: {"low": low, "high": high, "step": step}


def _dimensions(experiment: Experiment) -> dict[str, Any]:
    allowed = catalog.BASES[experiment.basis].dimensions
    return {"low": allowed[0], "high": allowed[-1], "step": 1}


def _sphere(experiment: Experiment, display: Display) -> bool:
    return isinstance(experiment.problem.basis.domain, Sphere)


def _globe(experiment: Experiment, display: Display) -> bool:
    return _sphere(experiment, display) and display.projection == "globe"


def _sliced(experiment: Experiment, display: Display) -> bool:
    return experiment.problem.basis.domain.dim > 2


MAIN = {
    "n": Field(
        "Samples $n$",
        "How many points the model sees.",
        lambda e: {"low": 2, "high": 500, "step": 1, "pivot": -30},
    ),
    "p": Field(
        "Parameters $p$",
        r"How many basis functions the model may use. The track is stretched round $n$; $\infty$ gives the"
        r" kernel interpolant.",
        lambda e: {"low": 1, "high": 2000, "step": 1, "pivot": e.n, "mark": "n"},
    ),
    "s": Field(
        "Smoothness $s$",
        "How dearly the norm charges for fast oscillation. At 0, every frequency costs the same.",
        _even(0, 6, 0.25),
        idle="The NTK's weights are fixed. Choose the Sobolev weight to vary $s$.",
    ),
    "seed": Field(
        "Sampling seed",
        "Which random draw of the samples and their noise is shown.",
        _even(0, 200, 1),
        idle="Nothing is random with this sampler and no noise.",
    ),
    "basis": Field("Basis", "The functions that fits are built from, and the domain they live on."),
    "d": Field(
        "Dimension $d$",
        "How many coordinates a point has. Fourier with 1 is the circle; harmonics with 3 live on the"
        " ordinary sphere.",
        _dimensions,
        lambda e, _: len(catalog.BASES[e.basis].dimensions) > 1,
    ),
    "weight": Field(
        "Weight",
        "The price of each basis function in the norm.",
        shown=lambda e, _: len(e.options("weight")) > 1,
    ),
}
VIEWING = {
    "projection": Field("View", "Drag a globe to turn it.", shown=_sphere),
    "longitude": Field("Longitude", "The meridian that faces you.", _even(-180, 180, 5), _globe),
    "latitude": Field("Latitude", "The parallel that faces you.", _even(-90, 90, 5), _globe),
    "axis": Field(
        "Slice from axis",
        "The first of the coordinates that vary across the pictures.",
        lambda e: {"low": 1, "high": e.d, "step": 1},
        _sliced,
    ),
    "offset": Field(
        "Slice offset",
        "Where the slice lies along all the other coordinates.",
        _even(-0.5, 0.5, 0.025),
        _sliced,
    ),
}
FURTHER = {
    "target": Field("Target", "The function $f$ that the samples come from."),
    "r": Field(
        "Target smoothness $r$",
        "How many derivatives the target has.",
        _even(0.5, 6, 0.25),
        lambda e, _: e.uses("r"),
    ),
    "sampler": Field("Sampler", "How the sample points are placed."),
    "noise": Field(
        r"Noise $\sigma$",
        "The standard deviation of Gaussian noise in each sample's value.",
        _even(0, 1, 0.01),
    ),
    "ridge": Field(
        r"Ridge $\rho$",
        "A penalty on the norm. Above 0, the fit no longer has to pass through the samples.",
        lambda e: {"low": 0, "high": 100, "decades": 20},
    ),
    "q": Field(
        "Error norm $q$",
        r"How the error is averaged: 1 is the mean, 2 the root mean square, $\infty$ the largest.",
        _even(1, 16, 1),
    ),
}
FIELDS = MAIN | VIEWING | FURTHER
