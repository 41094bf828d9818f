"""What each control is called, what it explains, and when it applies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from minnorm_core import Experiment, catalog
from minnorm_core.domains import Sphere
from minnorm_core.experiment import MAX_STEPS

from .hosting.config import CONFIG
from .markup import rich
from .session.display import PROJECTIONS
from .session.setup import Setup
from .studies.base import Study

type Track = Callable[[Experiment], dict[str, Any]]
type Options = Callable[[Experiment], dict[str, str]]


@dataclass(frozen=True)
class Field:
    """A slider if it has a `track`, a menu if it has `options`, else a text. Prose may hold $…$."""

    title: str
    help: str
    track: Track | None = None
    shown: Callable[[Setup], bool] = lambda setup: True
    idle: Callable[[Experiment], str] = lambda experiment: ""  # why it has no effect now
    options: Options | None = None


def sample_count(experiment: Experiment) -> int:
    if experiment.data:
        return min(experiment.n, len(experiment.data.y) - 1)
    is_grid = experiment.sampler == "equispaced"
    return len(experiment.problem.points(0)) if is_grid else experiment.problem.n


def _even(low: float, high: float, step: float) -> Track:
    return lambda experiment: {"low": low, "high": high, "step": step}


def _entries(menu: str) -> Options:
    return lambda e: {
        name: entry.label for name, entry in e.options(menu).items() if entry.uses != "points" or e.points
    }


def _bases(experiment: Experiment) -> dict[str, str]:
    names = dict(catalog.bases_on(experiment.data.domain)) if experiment.data else catalog.BASES
    return {name: catalog.BASES[name].label for name in names}


def _dimensions(experiment: Experiment) -> dict[str, Any]:
    allowed = catalog.BASES[experiment.basis].dimensions
    return {"low": allowed[0], "high": min(allowed[-1], CONFIG.max_d), "step": 1}


def _unless_used(name: str, reason: str) -> Callable[[Experiment], str]:
    return lambda experiment: "" if experiment.uses(name) else reason


def _synthetic(setup: Setup) -> bool:
    return setup.experiment.data is None


def _sphere(setup: Setup) -> bool:
    return setup.display.view == "explore" and isinstance(setup.experiment.problem.basis.domain, Sphere)


def _globe(setup: Setup) -> bool:
    return _sphere(setup) and setup.display.projection == "globe"


def _sliced(setup: Setup) -> bool:
    return (
        setup.display.view == "explore"
        and _synthetic(setup)
        and setup.experiment.problem.basis.domain.dim > 2
    )


MAIN = {
    "p": Field(
        "Parameters $p$",
        r"How many basis functions the model may use. The track is stretched round $n$; $\infty$ gives the"
        r" kernel interpolant.",
        lambda e: {"low": 1, "high": CONFIG.max_p, "step": 1, "pivot": sample_count(e), "mark": "p = n"},
    ),
    "n": Field(
        "Samples $n$",
        "How many points the model sees. A grid, or a short table, may give fewer than you ask for.",
        lambda e: {"low": 2, "high": CONFIG.max_n, "step": 1, "pivot": -30, "actual": sample_count(e)},
        idle=lambda e: (
            "You placed the samples by hand. Choose a sampler to vary $n$." if e.uses("points") else ""
        ),
    ),
    "s": Field(
        "Smoothness $s$",
        "How dearly the norm charges for fast oscillation. At 0, every frequency costs the same.",
        _even(0, 6, 0.25),
        idle=_unless_used("s", "This weight has no $s$. Choose a Sobolev weight, or a basis that has one."),
    ),
    "seed": Field(
        "Sampling seed",
        "Which random draw of the samples and their noise is shown.",
        _even(0, 200, 1),
        idle=_unless_used("seed", "Nothing is random with this sampler and no noise."),
    ),
    "draws": Field(
        "Draws",
        "How many seeds are used, counting on from the one above.",
        lambda e: {"low": 1, "high": CONFIG.max_draws, "step": 1, "pivot": -20},
        lambda setup: False,
    ),
    "steps": Field(
        "Steps $t$",
        "How long gradient descent has run. It starts from the zero function.",
        lambda e: {"low": 0, "high": MAX_STEPS, "decades": math.log10(MAX_STEPS)},
        lambda setup: False,
    ),
    "basis": Field(
        "Basis", "The functions that fits are built from, and the domain they live on.", options=_bases
    ),
    "d": Field(
        "Dimension $d$",
        "How many coordinates a point has. Fourier with 1 is the circle; harmonics with 3 live on the"
        " ordinary sphere.",
        _dimensions,
        lambda setup: _synthetic(setup) and len(catalog.BASES[setup.experiment.basis].dimensions) > 1,
    ),
    "features": Field(
        "Features' draw",
        "The seed of the random features. The samples stay as they are.",
        _even(0, 200, 1),
        lambda setup: setup.experiment.uses("features"),
    ),
}
VIEWING = {
    "projection": Field("View", "Drag a globe to turn it.", shown=_sphere, options=lambda e: PROJECTIONS),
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
DATA = {
    "target": Field(
        "Target", "The function $f$ that the samples come from.", shown=_synthetic, options=_entries("target")
    ),
    "formula": Field(
        "Formula",
        "Such as abs(sin(3*pi*x)) or x^2 + (x > 0). Use x, y, z or x1, x2, … for the coordinates.",
        shown=lambda setup: setup.experiment.uses("formula"),
    ),
    "r": Field(
        "Target smoothness $r$",
        "How many derivatives the target has.",
        _even(0.5, 6, 0.25),
        lambda setup: setup.experiment.uses("r"),
    ),
    "noise": Field(
        r"Noise $\sigma$",
        "The standard deviation of Gaussian noise in each sample's value.",
        _even(0, 1, 0.01),
    ),
}
FOLDED = {
    "weight": Field(
        "Weight",
        "The price of each basis function in the norm.",
        shown=lambda setup: len(setup.experiment.options("weight")) > 1,
        options=_entries("weight"),
    ),
    "omega": Field(
        "Weight formula",
        "Such as 1 + k^4 or exp(k/5). k is the degree of a basis function, l its eigenvalue, and j its"
        " place.",
        shown=lambda setup: setup.experiment.uses("omega"),
    ),
    "sampler": Field(
        "Sampler", "How the sample points are placed.", shown=_synthetic, options=_entries("sampler")
    ),
    "ridge": Field(
        r"Ridge penalty $\rho$",
        "A penalty on the norm. Above 0, the fit no longer has to pass through the samples.",
        lambda e: {"low": 0, "high": 100, "decades": 20},
    ),
    "q": Field(
        "Error norm $q$",
        r"The error is the $L^q$ norm of fit minus target: 1 integrates its size, 2 its square, and $\infty$"
        " takes the largest.",
        _even(1, 16, 1),
    ),
}
FIELDS = MAIN | VIEWING | DATA | FOLDED
RESTING = {"p": Experiment().p, "q": 2}  # where a slider's value rests if the page opens on ∞


def slider_spec(name: str, setup: Setup, reason: str = "") -> dict[str, Any]:
    """What static/slider.js draws."""
    field = FIELDS[name]
    assert field.track
    spec = {"name": name, "title": rich(field.title), "help": rich(field.help), "reason": rich(reason)}
    spec |= field.track(setup.experiment)
    if name in RESTING:
        return spec | {"infinite": setup.value(name) == math.inf}
    return spec


def is_shown(name: str, setup: Setup, study: Study | None) -> bool:
    is_needed = study is not None and name in study.needs
    return name not in setup.display.hide and (is_needed or FIELDS[name].shown(setup))


def why_disabled(name: str, setup: Setup, study: Study | None) -> str:
    if name in setup.display.lock:
        return "The link that opened this page fixes this."
    if study and name in study.chooses:
        return "This view chooses its own values for this."
    return "" if study and name in study.needs else FIELDS[name].idle(setup.experiment)
