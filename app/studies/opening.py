"""Arriving at a tab, by a click or by a link."""

from collections.abc import Callable, Collection, Mapping

from ..session import course, links
from ..session.setup import Setup
from ..session.state import State
from . import study


def open_tab(state: State, view: str, chosen: Collection[str] = ()) -> None:
    """The tab's own opening settings give way to any that a link has `chosen`."""
    tab = study(view)
    state.show(view, tab.opening if tab else lambda experiment: {}, chosen)


def follow_link(
    state: State,
    given: Mapping[str, str],
    tables: links.Tables,
    admit: Callable[[Setup], None] = lambda setup: None,
) -> None:
    """A short link leaves the settings that it does not name to its lesson, or to its tab."""
    setup, problems = links.restore(given, tables)
    admit(setup)
    is_short = "n" not in given
    notices = [
        problem if problem == links.NO_TABLE else f"Part of the link was ignored. {problem}"
        for problem in problems
    ]
    state.become(course.set_by_step(setup) if is_short else setup, *notices)
    if "target" not in given and not setup.display.lesson:
        open_tab(state, setup.display.view, given.keys())
        state.tell(*notices)
