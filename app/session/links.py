"""A set-up as a query string. Every value is written out, so a link never depends on a default."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlencode

from minnorm_core import Dataset, Experiment, InputError

from .examples import EXAMPLES, example, example_name
from .setup import KINDS, Setup

OWN_DATA = "own"  # stands for an uploaded table, which a link cannot carry
PINNED = "pin."
ID_LENGTH = 16
NO_TABLE = (
    "This link was made with an uploaded table, which a link cannot carry. Upload it under “Your data”."
)
NAMES = {*KINDS, "data", "table", *(PINNED + name for name in (*Experiment.kinds(), "data", "table"))}

type Tables = Mapping[str, Dataset]


class Restored(NamedTuple):
    setup: Setup
    problems: list[str]  # with values that were left at their defaults


def query(setup: Setup) -> str:
    return urlencode(texts(setup), safe=",*()")


def texts(setup: Setup) -> dict[str, str]:
    pinned = _texts(setup.pinned) if setup.pinned else {}
    found = _texts(setup.experiment) | setup.display.as_text()
    found |= {PINNED + name: text for name, text in pinned.items()}
    return {name: text for name, text in found.items() if text}


def table_id(table: Dataset) -> str:
    return table.digest[:ID_LENGTH]


def own_tables(setup: Setup) -> dict[str, Dataset]:
    """The uploaded ones, by the id under which the visitor's browser keeps them."""
    return {table_id(table): table for table in setup.tables if not example_name(table)}


def restore(given: Mapping[str, str], tables: Tables = frozendict()) -> Restored:
    """The set-up that a link names. Uploaded tables are looked for in `tables`."""
    setup, problems = _read(given, tables)
    if pinned := {name.removeprefix(PINNED): text for name, text in given.items() if name.startswith(PINNED)}:
        other, more = _read(pinned, tables)
        # Without its table, the pin would show some other function as if it were the user's.
        setup = setup if NO_TABLE in more else setup.changed(pinned=other.experiment)
        problems += more
    return Restored(setup, list(dict.fromkeys(problems)))


def _texts(experiment: Experiment) -> dict[str, str]:
    if not (data := experiment.data):
        return experiment.as_text()
    if name := example_name(data):
        return experiment.as_text() | {"data": name}
    return experiment.as_text() | {"data": OWN_DATA, "table": table_id(data)}


def _read(given: Mapping[str, str], tables: Tables) -> Restored:
    setup, problems = Setup().read(given)
    try:
        if name := given.get("data"):
            data = _table(name, tables.get(given.get("table", "")))
            setup = setup.changed(data=data)
            if problems:  # some values, such as a high d, are allowed only with a table
                setup, problems = setup.read(given)
    except InputError as error:
        problems.append(str(error))
    return Restored(setup, problems)


def _table(name: str, own: Dataset | None) -> Dataset:
    if name in EXAMPLES:
        return example(name)
    if name != OWN_DATA:
        raise InputError(f"data must be one of {', '.join(EXAMPLES)}, not {name!r}.")
    if own is None:
        raise InputError(NO_TABLE)
    return own
