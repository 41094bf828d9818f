"""An upload, read in a worker. Only the file is kept, since its cells take many times its size."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from minnorm_core import Dataset, Experiment, InputError, Table
from minnorm_core.catalog import MAX_COLUMNS
from minnorm_core.tables.columns import Choice, Column, choose, columns_of
from minnorm_core.tables.sheet import Sheet
from minnorm_core.tables.table import table_of
from minnorm_core.tables.values import Spelling

from ..hosting.config import CONFIG
from ..session.transfers import unpack_upload
from .tuning import tuned

PREVIEW = 4  # rows
MOST_TRAINING = 200  # rows at first; more would slow every control
TRAINING_SHARE = 0.8
MOST_PERIODIC = 6  # positions


@dataclass(frozen=True)
class Upload:
    """A file, and what its user has chosen. None is left to the reader."""

    packed: str
    name: str
    size: int
    sheet: str | None = None
    kind: str | None = None
    x: tuple[str, ...] | None = None
    y: str | None = None
    period: float | None = None
    spelling: Spelling = Spelling()  # noqa: RUF009  it is immutable


class Found(NamedTuple):
    preview: Table  # the first rows, with all that were left out
    dataset: Dataset
    changes: dict[str, Any]  # with which it opens


@dataclass(frozen=True, eq=False)
class Reading:
    """One that fails keeps its sheets and columns, so that the user can choose again."""

    sheets: list[str]
    sheet: str = ""
    columns: tuple[str, ...] = ()
    kind: str = "interval"
    x: tuple[str, ...] = ()
    y: str = ""
    has_dates: bool = False
    found: Found | None = None
    failure: str = ""


def read(upload: Upload, experiment: Experiment, fixed: tuple[str, ...]) -> Reading:
    sheet = Sheet.read(unpack_upload(upload.packed, upload.size), upload.sheet)
    columns = columns_of(sheet)
    names = tuple(column.name for column in columns)
    reading = Reading(sheet.others, sheet.name, names, upload.kind or "interval", upload.x or names[:1])
    try:
        choice = choose(columns, upload.kind, upload.x, upload.y)
        reading = replace(
            reading,
            kind=choice.kind or "interval",
            x=tuple(column.name for column in choice.positions),
            y=choice.value.name,
            has_dates=choice.positions[0].role == "date",
        )
        found = _found(upload, columns, choice, experiment, fixed)
    except InputError as error:
        return replace(reading, failure=str(error))
    return replace(reading, kind=found.preview.kind, found=found)


def _found(
    upload: Upload, columns: list[Column], choice: Choice, experiment: Experiment, fixed: tuple[str, ...]
) -> Found:
    most = MOST_PERIODIC if choice.kind == "periodic" else MAX_COLUMNS
    if len(choice.positions) > most:
        raise InputError(
            f"This page takes at most {most} positions. The library's MinNormRegressor takes more."
        )
    table = table_of(columns, choice, upload.period, upload.spelling)
    data = table.dataset(upload.name[:80])
    n = int(np.clip(TRAINING_SHARE * len(data.y), 2, min(MOST_TRAINING, CONFIG.max_n)))
    changes: dict[str, Any] = {"n": n, "p": math.inf, "q": 2, "noise": 0}
    changes = {"data": data} | {name: value for name, value in changes.items() if name not in fixed}
    if "ridge" not in fixed:
        changes |= tuned(experiment.changed(**changes), fixed) | {"scores": "on"}
    return Found(replace(table, X=table.X[:PREVIEW], y=table.y[:PREVIEW]), data, changes)
