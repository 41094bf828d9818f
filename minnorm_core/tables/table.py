"""A file as positions and values in its own units. The library and the dashboard share this reader."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import numpy as np

from ..support.arrays import Array
from ..support.errors import InputError
from ..support.tuning import no_collection
from .columns import POSITIONS, Choice, Column, choose, columns_of, named
from .dataset import Dataset
from .frames import Frame, Period, as_numbers, frame_around
from .sheet import MAX_BYTES, Sheet
from .values import Reader, Spelling

type Source = str | os.PathLike[str] | bytes | IO[bytes]

MAX_CELLS = 300_000  # in the chosen columns
LEAST_ROWS = 3
A_YEAR = 300, 366  # days that dates must span to be taken for one turn of the seasons


@dataclass(frozen=True, eq=False)
class Table:
    """The usable rows of a file.

    Attributes:
        kind: "interval", "periodic", "year", "plane", "globe" or "box".
        names: the columns used: the positions, and then the value.
        units: for each of them, what its cells or a row of units say, or "".
        X: shape (n,) for one position, else (n, d). Dates are datetime64, times of day are hours, and
            on the globe latitude comes before longitude, in degrees.
        y: shape (n,).
        left_out: for each reason, the line numbers of the rows that it leaves out.
        period: as given, or 24 for times of day that pass midnight.
    """

    kind: str
    names: list[str]
    units: list[str]
    X: np.ndarray = field(repr=False)
    y: Array = field(repr=False)
    left_out: dict[str, list[int]] = field(repr=False)
    period: Period = None

    def dataset(self, name: str = "data") -> Dataset:
        """The same rows as points of a domain, for an `Experiment`. Its fits are about the mean."""
        *positions, value = (
            f"{each} ({unit})" if unit and unit not in each else each
            for each, unit in zip(self.names, self.units, strict=True)
        )
        frame = frame_around(self.kind, self.X, self.period, tuple(self.names[:-1]))
        label, units = frame.axis(positions[0])
        return Dataset(
            frame.domain, frame.place(self.X), self.y, name, (label, value), units, frame, self.y.mean()
        )


def read_table(
    path: Source,
    kind: str | None = None,
    x: str | Sequence[str] | None = None,
    y: str | None = None,
    period: Period = None,
    sheet: str | int | None = None,
    *,
    decimal: str | None = None,
    date_order: str | None = None,
) -> Table:
    """Read a text table or an xlsx workbook of up to 5 MB and 100,000 rows. What is not given is guessed.

    Raises InputError, naming the line, where a cell can be read in two ways.

    Args:
        path: a path, an open binary file, or the file's bytes.
        kind: see `Table`.
        x: the name of the position's column, or several.
        y: the name of the value's column.
        period: in the units of x, or in days for dates. It makes the kind "periodic".
        sheet: a name, or a place counted from 0.
        decimal: "." or ",".
        date_order: "day" or "month", whichever comes first in 01/02/2024.

    >>> table = mn.read_table(b"Depth;Heat\\n0,5;7\\n1;n/a\\n2;9\\n4;8")
    >>> table.names, table.X, table.left_out
    (['Depth', 'Heat'], array([0.5, 2. , 4. ]), {'“Heat” is missing': [3]})
    """
    columns = columns_of(Sheet.read(_content(path), sheet))
    kind = kind or (None if period is None else "periodic")
    choice = choose(columns, kind, [x] if isinstance(x, str) else x, y)
    return table_of(columns, choice, period, Spelling(decimal, date_order))


@no_collection()
def table_of(columns: list[Column], choice: Choice, period: Period, spelling: Spelling) -> Table:
    chosen = [*choice.positions, choice.value]
    _check(choice, period)
    reader = Reader(columns, spelling)
    X = reader.positions(choice.positions, is_globe=choice.kind == "globe")
    y = reader.values(choice.value)
    good = reader.good
    if good.sum() < LEAST_ROWS:
        raise InputError(
            f"At least {LEAST_ROWS} usable rows are needed, and there are {good.sum()}.{reader.why}"
        )
    X = X[good]
    numbers = as_numbers(X)
    for column, spread in zip(choice.positions, np.ptp(numbers, axis=0), strict=True):
        if not spread and (choice.kind != "globe" or not np.ptp(numbers, axis=0).any()):
            raise InputError(f"Every row has the same “{column.name}”. Choose another column.")
    kind = choice.kind or "interval"
    role = choice.positions[0].role
    if not choice.kind and role == "date" and A_YEAR[0] <= np.ptp(numbers) <= A_YEAR[1]:
        kind = "year"
    if not choice.kind and role == "clock" and np.diff(X).min() < -12:
        kind, period = "periodic", 24
    names = [column.name for column in chosen]
    return Table(kind, names, reader.units, X, y[good], reader.left_out, period)


def read_positions(content: bytes, frame: Frame, spelling: Spelling) -> np.ndarray:
    """Positions for predictions: a file with the table's position columns, by name or alone."""
    try:
        columns = columns_of(Sheet.read(content))
    except InputError:
        columns = columns_of(Sheet.read(content, least=1))
    try:
        chosen = [named(columns, name) for name in frame.names]
    except InputError:
        chosen = [column for column in columns if column.role != "text"]
    if len(chosen) != len(frame.names) or (chosen[0].role == "date") != frame.has_dates:
        wanted = " and ".join(f"“{name}”" for name in frame.names)
        raise InputError(
            f"Give {'dates' if frame.has_dates else 'numbers'} for {wanted}, named so or with no other"
            f" column."
        )
    reader = Reader(columns, spelling)
    X = reader.positions(chosen, frame.is_on_earth)
    if reader.left_out:
        raise InputError(f"Not every position can be read.{reader.why}")
    return X


def _content(source: Source) -> bytes:
    if isinstance(source, bytes):
        return source
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    content = source.read(MAX_BYTES + 1)
    return content.encode() if isinstance(content, str) else content


def _check(choice: Choice, period: Period) -> None:
    kind, positions, value = choice
    count = POSITIONS.get(kind or "", len(positions) or 1)
    if len({*positions, value}) != count + 1 or len(positions) != count:
        raise InputError(f"This kind of table needs {count + 1} different columns, with the value.")
    if len(value.sheet.rows) * (count + 1) > MAX_CELLS:
        raise InputError(
            f"The chosen columns may have at most {MAX_CELLS:,} cells. Choose fewer, or fewer rows."
        )
    if period is not None and kind != "periodic":
        raise InputError(f"Only the kind periodic takes a period, and this table's is {kind}.")
    if kind == "year" and positions[0].role != "date":
        raise InputError(f"The kind year needs dates, and “{positions[0].name}” has none.")
    for column in [value, *(positions if count > 1 else [])]:
        if column.role == "date" and not all(str(cell).isdecimal() for cell in column.sample):
            raise InputError(f"“{column.name}” holds dates, which can only be a table's one position.")
