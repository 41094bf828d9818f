"""A set-up as a query string. Every value is written out, so a link never depends on a default."""

from collections.abc import Mapping
from urllib.parse import urlencode

from minnorm_core import Experiment, InputError

from .examples import EXAMPLES, example, example_name
from .setups import Setup

OWN_DATA = "own"  # stands for an uploaded table, which a link cannot carry
PINNED = "pin."


def query(setup: Setup) -> str:
    return urlencode(texts(setup), safe=",*()")


def texts(setup: Setup) -> dict[str, str]:
    pinned = _texts(setup.pinned) if setup.pinned else {}
    found = _texts(setup.experiment) | setup.display.as_text() | {PINNED + k: v for k, v in pinned.items()}
    return {name: text for name, text in found.items() if text}


def restore(given: Mapping[str, str]) -> tuple[Setup, list[str]]:
    """The set-up that a link names. A bad value leaves its default, and the reason is returned."""
    setup, problems = _read(given)
    if pinned := {name.removeprefix(PINNED): text for name, text in given.items() if name.startswith(PINNED)}:
        other, more = _read(pinned)
        setup, problems = setup.changed(pinned=other.experiment), problems + more
    return setup, problems


def _texts(experiment: Experiment) -> dict[str, str]:
    data = (example_name(experiment.data) or OWN_DATA) if experiment.data else ""
    return experiment.as_text() | {"data": data}


def _read(given: Mapping[str, str]) -> tuple[Setup, list[str]]:
    setup, problems = Setup().read(given)
    name = given.get("data", "")
    try:
        if name in EXAMPLES:
            setup = setup.changed(data=example(name))
        elif name and name != OWN_DATA:
            raise InputError(f"data must be one of {', '.join(EXAMPLES)}, not {name!r}.")
    except InputError as error:
        problems.append(str(error))
    return setup, problems
