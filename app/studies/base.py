"""What a study tab is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from minnorm_core import Experiment
from minnorm_core.drawing import Figure

from ..compute.calls import Call
from ..compute.plans import Plan, Together
from ..session.setup import Setup

type Changes = Mapping[str, Any]

# The paper's experiment, from which presets start.
PAPER = frozendict(
    (name, getattr(Experiment(), name))
    for name in ("basis", "d", "weight", "target", "sampler", "p", "s", "seed", "noise", "ridge", "q", "data")
)
# What a study that brings its own model has no use for.
OWN_MODEL = (
    "p",
    "s",
    "basis",
    "d",
    "features",
    "weight",
    "omega",
    "target",
    "formula",
    "sampler",
    "ridge",
    "q",
)


@dataclass(frozen=True)
class Part:
    """One figure. `plan` raises InputError if there can be none, and `draw` puts its finding in the note."""

    plan: Callable[[Setup], Plan]
    draw: Callable[[Any, Experiment], Figure]
    applies: Callable[[Experiment], bool] = lambda experiment: True
    tap: Callable[[float], Changes] = lambda y: {}  # what a click at this height sets, besides p
    pins: tuple[str, ...] = ()  # the marks that Pin keeps
    across: str = "p"  # the setting that a click sets from its x


@dataclass(frozen=True)
class Study:
    claim: str  # what the theory says, whatever the settings
    parts: tuple[Part, ...]
    presets: Mapping[str, Changes] = frozendict()
    chooses: tuple[str, ...] = ()  # settings whose controls have no effect here
    needs: tuple[str, ...] = ()  # settings whose controls are offered here, whatever the experiment
    opening: Callable[[Experiment], dict[str, Any]] = lambda experiment: {}  # see State.show
    play: Callable[[Experiment], Sequence[Changes]] | None = None  # the frames of its Play button
    script: str = ""  # what it adds to the exported script; {draws} is their number


def alone(call: Call) -> Together:
    return Together((call,))


def has_target(experiment: Experiment) -> bool:
    return experiment.data is None


def seeds(setup: Setup) -> range:
    """Where nothing is random, every draw would be the same."""
    first = setup.experiment.seed
    return range(first, first + (setup.display.draws if setup.experiment.uses("seed") else 1))


def target_within(
    experiment: Experiment, is_covered: Callable[[Experiment], object], *choices: Changes
) -> dict[str, Any]:
    """The first of `choices` that a theorem covers, if the target is still the default and is not."""
    if experiment.data or experiment.target != PAPER["target"] or is_covered(experiment):
        return {}
    return next((dict(choice) for choice in choices if is_covered(experiment.changed(**choice))), {})


def if_untouched(**changes: Any) -> Callable[[Experiment], dict[str, Any]]:
    """An opening for a study that shows nothing on the page's first settings."""
    return lambda e: changes if e.changed(seed=PAPER["seed"]) == Experiment() else {}
