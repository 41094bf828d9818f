"""What a study tab is made of."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from minnorm_core import Experiment, InputError
from minnorm_core.drawing import Figure

from ..compute.calls import Call
from ..compute.plans import Plan, Together
from ..figures.error import pin_label
from ..figures.pinned import with_pinned
from ..session.setup import Setup

type Changes = Mapping[str, Any]

PLACES = "first", "second", "third", "fourth"  # of a study's parts on the page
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

    def pinned_plan(self, setup: Setup) -> Plan | None:
        """None if there is no pin, or this part has nothing to show of it."""
        if setup.pinned and self.pins and self.applies(setup.pinned):
            with suppress(InputError):
                return self.plan(replace(setup, experiment=setup.pinned))
        return None

    def figure(self, result: Any, pinned: Any, setup: Setup, is_lesson: bool) -> Figure:
        """`pinned` is the result of the pinned plan, or None."""
        figure = self.draw(result, setup.experiment)
        if pinned is not None and setup.pinned:
            label = "before" if is_lesson else pin_label(setup.pinned, setup.experiment)
            figure = with_pinned(figure, self.draw(pinned, setup.pinned), self.pins, label)
        # In a lesson, the finding would answer the question.
        return replace(figure, note="") if is_lesson else figure


class Swept(NamedTuple):
    """A slider that the browser follows by itself, and that Play moves."""

    name: str
    values: tuple[float, ...]
    played: tuple[float, ...]


@dataclass(frozen=True)
class Study:
    claim: str  # what the theory says, whatever the settings
    parts: tuple[Part, ...]
    presets: Mapping[str, Changes] = frozendict()
    chooses: tuple[str, ...] = ()  # settings whose controls have no effect here
    needs: tuple[str, ...] = ()  # settings whose controls are offered here, whatever the experiment
    opening: Callable[[Experiment], dict[str, Any]] = lambda experiment: {}  # see State.show
    swept: Swept | None = None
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
