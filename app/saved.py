"""An experiment as a versioned JSON file, with its table."""

import json
from dataclasses import replace
from typing import Any

from minnorm_core import Dataset, Experiment, InputError, catalog

from . import url
from .setups import Setup

VERSION = 1


def save(setup: Setup) -> str:
    own = setup.experiment.data
    tables = {"table": own}
    if setup.pinned and setup.pinned.data != own:
        tables["pinned table"] = setup.pinned.data
    written = {name: table and _written(table) for name, table in tables.items()}
    return json.dumps({"format": "minnorm", "version": VERSION, "settings": url.texts(setup), **written})


def load(text: str | bytes) -> Setup:
    """The whole experiment, or InputError: a file is never opened in part."""
    try:
        record = json.loads(text)
        if record["format"] != "minnorm":
            raise KeyError("format")
        if record["version"] != VERSION:
            raise InputError(f"This file has format version {record['version']}, and needs a newer minnorm.")
        setup, problems = url.restore({name: str(value) for name, value in record["settings"].items()})
        if problems:
            raise InputError(f"This file cannot be opened. {problems[0]}")
        pinned = setup.pinned and _with_table(setup.pinned, record.get("pinned table", record["table"]))
        return replace(setup, experiment=_with_table(setup.experiment, record["table"]), pinned=pinned)
    except InputError:
        raise
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise InputError("This is not an experiment saved by minnorm, or it is damaged.") from None


def _written(table: Dataset) -> dict[str, Any]:
    about = {"name": table.name, "labels": table.labels, "units": table.units}
    return about | {"X": table.X.tolist(), "y": table.y.tolist()}


def _with_table(experiment: Experiment, table: dict[str, Any] | None) -> Experiment:
    if table is None:
        return experiment
    domain = catalog.BASES[experiment.basis].make(experiment.d).domain
    (across, up), (offset, scale) = map(str, table["labels"]), map(float, table["units"])
    data = Dataset(domain, table["X"], table["y"], str(table["name"]), (across, up), (offset, scale))
    return experiment.changed(data=data)
