"""The state as a query string. Every value is written out, so a link never depends on a default."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlencode

from .state import State


def query(state: State) -> str:
    return urlencode(state.experiment.as_text() | state.display.as_text(), safe=",")


def restore(arguments: Mapping[str, Sequence[bytes]]) -> State:
    """The state that a request names. A bad value gets a notice and leaves its default."""
    state = State()
    state.read({name: values[-1].decode(errors="replace") for name, values in arguments.items()})
    state.tell(*(f"Part of the link was ignored. {notice}" for notice in state.notices))
    return state
