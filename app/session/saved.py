"""An experiment as a versioned JSON file, with its table."""

import json
from dataclasses import asdict, replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from minnorm_core import Dataset, Experiment, InputError, catalog
from minnorm_core.support.arrays import finite_array
from minnorm_core.tables.frames import FRAMES, Frame

from . import links
from .examples import EXAMPLES, example
from .links import PINNED, Restored
from .setup import KINDS, Setup

VERSION = 2
PARTS = {"format", "version", "settings", "table", "pinned table"}
TABLE_PARTS = {"name", "labels", "units", "level", "frame", "X", "y"}
LATER_NAMES = {"omega", "features", "steps"}
FIRST_NAMES = [name for name in links.texts(Setup()) if name not in LATER_NAMES]  # every release wrote these
DAMAGED = "This is not an experiment saved by minnorm, or it is damaged."


def save(setup: Setup) -> str:
    own = setup.experiment.data
    tables = {"table": own}
    if setup.pinned and setup.pinned.data != own:
        tables["pinned table"] = setup.pinned.data
    written = {name: table and _written(table) for name, table in tables.items()}
    settings = {name: text for name, text in links.texts(setup).items() if not name.endswith("table")}
    return json.dumps({"format": "minnorm", "version": VERSION, "settings": settings, **written})


def load(text: str | bytes) -> Restored:
    """The whole experiment, or InputError. Settings that the file leaves out are reported."""
    try:
        return _read(json.loads(text))
    except InputError as error:
        raise InputError(f"This file cannot be opened. {error}") from None
    except ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError:
        raise InputError(DAMAGED) from None


def _read(record: dict[str, Any]) -> Restored:
    if record["format"] != "minnorm" or not isinstance(record["version"], int) or record["version"] < 1:
        raise ValueError
    if record["version"] > VERSION:
        raise InputError(f"It has format version {record['version']}, and needs a newer minnorm.")
    _check_names(record, PARTS)
    _check_names(record["settings"], links.NAMES)
    settings = {name: str(value) for name, value in record["settings"].items()}
    written = {"": record["table"], PINNED: record.get("pinned table", record["table"])}
    tables = {}
    for prefix, table in written.items():
        own = {name.removeprefix(prefix): text for name, text in settings.items() if name.startswith(prefix)}
        if own and table is not None:
            space = {name: KINDS[name].parse(own[name]) for name in ("basis", "d") if name in own}
            tables[prefix] = _dataset(table, Experiment().changed(**space))
            settings |= {f"{prefix}data": links.OWN_DATA, f"{prefix}table": prefix}
    setup, problems = links.restore(settings, tables)
    if problems:
        raise InputError("Its table is missing." if problems[0] == links.NO_TABLE else problems[0])
    missing = ", ".join(name for name in FIRST_NAMES if name not in settings)
    return Restored(setup, [f"The file does not give {missing}, so defaults are used."] if missing else [])


def _check_names(record: dict[str, Any], known: set[str]) -> None:
    for name in record.keys() - known:
        hint = "".join(f" Is it “{near}”?" for near in get_close_matches(name, known, n=1))
        raise InputError(f"It has the unknown name “{name}”.{hint}")


def _written(table: Dataset) -> dict[str, Any]:
    frame = table.frame and {"kind": type(table.frame).__name__.lower(), **asdict(table.frame)}
    about = {
        "name": table.name,
        "labels": table.labels,
        "units": table.units,
        "level": table.level,
        "frame": frame,
    }
    return about | {"X": table.X.tolist(), "y": table.y.tolist()}


def _dataset(table: dict[str, Any], experiment: Experiment) -> Dataset:
    """Version 1 has neither a frame nor a level."""
    _check_names(table, TABLE_PARTS)
    domain = catalog.BASES[experiment.basis].make(experiment.d).domain
    across, up = map(str, table["labels"])
    offset, scale = map(float, table["units"])
    frame = _frame(**table["frame"]) if table.get("frame") else None
    name = str(table["name"])
    data = Dataset(
        domain, table["X"], table["y"], name, (across, up), (offset, scale), frame, table.get("level", 0)
    )
    examples = (example(key) for key, title in EXAMPLES.items() if title == name)
    return next((each for each in examples if replace(each, frame=None) == data), data)


def _frame(kind: str, names: list[str], has_dates: bool, **numbers: Any) -> Frame:
    checked = {name: finite_array(value, name).tolist() for name, value in numbers.items()}
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in checked.items()
    }
    frame = FRAMES[kind](tuple(map(str, names)), has_dates=bool(has_dates), **fields)
    with np.errstate(all="ignore"):
        finite_array(frame.place([frame.low, frame.high]), "The table's frame")
    return frame
