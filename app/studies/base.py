"""What a study tab is made of."""

from collections.abc import Callable, Mapping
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


@dataclass(frozen=True)
class Part:
    """One figure. `plan` raises InputError if there can be none, and `draw` puts its finding in the note."""

    plan: Callable[[Setup], Plan]
    draw: Callable[[Any, Experiment], Figure]
    applies: Callable[[Experiment], bool] = lambda experiment: True
    tap: Callable[[float], Changes] = lambda y: {}  # what a click at this height sets, besides p


@dataclass(frozen=True)
class Study:
    claim: str  # what the theory says, whatever the settings
    parts: tuple[Part, ...]
    presets: Mapping[str, Changes] = frozendict()
    chooses: tuple[str, ...] = ()  # settings whose controls have no effect here
    needs: tuple[str, ...] = ()  # settings whose controls are offered here, whatever the experiment
    opening: Callable[[Experiment], dict[str, Any]] = lambda experiment: {}  # see State.show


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
