"""What each column of a sheet holds, and which columns are likely the positions and the value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from math import isnan
from typing import Literal, NamedTuple

import numpy as np

from ..support.errors import InputError
from .dates import from_serial, hours_of, is_date
from .numbers import Cell, Numbers, is_missing, is_number
from .sheet import UNCALCULATED, Sheet

type Role = Literal["number", "date", "clock", "text"]

SAMPLE_ROWS = 60
SAMPLE_STEPS = 1000
SAMPLE_CELLS = 40_000
MOST_GUESSED = 8  # positions
POSITIONS = {"interval": 1, "year": 1, "plane": 2, "globe": 2}  # the other kinds take any number
KINDS = "interval", "periodic", "year", "plane", "globe", "box"
LATITUDE = re.compile(r"(?i:latitude|(?<![a-z])lat(?![a-z]))|Lat(?![a-z])")
LONGITUDE = re.compile(r"(?i:longitude|(?<![a-z])(lon|long|lng)(?![a-z]))|Long?(?![a-z])")
DATE = re.compile(r"\b(date|datum|fecha)", re.IGNORECASE)
INDEX = re.compile(r"column 1|unnamed: 0|id|index|row(names?)?|no\.?|nr\.?|#", re.IGNORECASE)
CALENDAR = "year|yr|yyyy", "month|mo|mon|mm", "day|dy|dd"


@dataclass(frozen=True, eq=False)
class Column:
    """One column, or a date that is spread over several."""

    sheet: Sheet
    places: tuple[int, ...]
    role: Role
    sample: list[Cell]  # from all over the sheet
    glue: str = " "
    is_serial: bool = False  # whether it holds dates as a spreadsheet's numbers of days

    @property
    def name(self) -> str:
        return self.glue.join(self.sheet.names[place] for place in self.places)

    @property
    def cells(self) -> list[Cell]:
        if self.is_serial:
            return list(map(from_serial, self.sheet.column(self.places[0])))
        if len(self.places) == 1:
            return self.sheet.column(self.places[0])
        return [
            self.glue.join(map(str, parts))
            for parts in zip(*map(self.sheet.column, self.places), strict=True)
        ]

    @property
    def varies(self) -> bool:
        return len({cell for cell in self.sample if not is_missing(cell)}) > 1


class Choice(NamedTuple):
    kind: str | None  # None leaves one position's kind to its values
    positions: list[Column]
    value: Column


def columns_of(sheet: Sheet) -> list[Column]:
    """Dates that are spread over several columns come first."""
    count = int(np.clip(SAMPLE_CELLS // len(sheet.names), 3, SAMPLE_ROWS))
    rows = [sheet.rows[i] for i in np.unique(np.linspace(0, len(sheet.rows) - 1, count).astype(int))]
    samples = (sheet.column(place, rows) for place in range(len(sheet.names)))
    columns = [_column(sheet, place, sample) for place, sample in enumerate(samples)]
    return [*_joined(columns), *columns]


def named(columns: list[Column], name: str) -> Column:
    """Letter case matters only if two names differ in nothing else."""
    for spelt in (str, str.casefold):
        for column in columns:
            if spelt(column.name) == spelt(str(name).strip()):
                return column
    names = [column.name for column in columns]
    listed = get_close_matches(str(name), names) or names[:20]
    raise InputError(
        f"There is no column “{name}”. Is it one of {', '.join(f'“{each}”' for each in listed)}?"
    )


def choose(columns: list[Column], kind: str | None, x: Sequence[str] | None, y: str | None) -> Choice:
    """What is not given is guessed."""
    if kind is not None and kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}.")
    value = None if y is None else named(columns, y)
    free = [column for column in _usable(columns) if column is not value]
    if x is None:
        positions = _likely_positions(free, kind, needs_value=value is None)
    else:
        positions = [named(columns, name) for name in x]
    angles = _angles(positions) if len(positions) == 2 else []
    if kind is None and len(positions) > 1:
        kind = "globe" if angles else "plane" if len(positions) == 2 else "box"
    if kind == "globe":
        positions = angles or positions
    return Choice(kind, positions, value or _likely_value(free, positions))


def _column(sheet: Sheet, place: int, sample: list[Cell]) -> Column:
    role = _role(sample)
    if (
        role == "number"
        and DATE.search(sheet.names[place])
        and _role(list(map(from_serial, sample))) == "date"
    ):
        return Column(sheet, (place,), "date", sample, is_serial=True)
    return Column(sheet, (place,), role, sample)


def _role(sample: list[Cell]) -> Role:
    filled = [cell for cell in sample if not is_missing(cell)]
    numbers = sum(map(is_number, filled))
    dates = sum(map(is_date, filled))
    if 2 * dates > len(filled) and dates >= numbers:  # 19871213 is both
        return "date"
    if 2 * numbers >= len(filled) > 0:
        return "number"
    return "clock" if 2 * sum(not isnan(hours_of(cell)) for cell in filled) > len(filled) else "text"


def _joined(columns: list[Column]) -> list[Column]:
    def spread(parts: list[Column], glue: str) -> list[Column]:
        sample: list[Cell] = [
            glue.join(map(str, cells)) for cells in zip(*(each.sample for each in parts), strict=True)
        ]
        places = tuple(each.places[0] for each in parts)
        is_whole = len(parts) > 1 and _role(sample) == "date"
        return [Column(parts[0].sheet, places, "date", sample, glue)] if is_whole else []

    def first(role: Role) -> list[Column]:
        return [column for column in columns if column.role == role][:1]

    year, month, day = (
        [each for each in columns if re.fullmatch(word, each.name, re.I)][:1] for word in CALENDAR
    )
    return spread(first("date") + first("clock"), " ") + (
        spread(year + month + day, "-") if year and month else []
    )


def _usable(columns: list[Column]) -> list[Column]:
    """Without a row index, constants or the parts of a date, as long as two columns remain."""
    parts = {place for column in columns if len(column.places) > 1 for place in column.places}
    usable = [
        each
        for each in columns
        if each.role != "text" and (len(each.places) > 1 or each.places[0] not in parts)
    ]
    has_names = any(not column.name.startswith("column ") for column in columns)
    angles = _angles(usable) if _travels(usable) else []
    for is_idle in (lambda column: not column.varies, lambda column: has_names and _is_index(column)):
        rest = [column for column in usable if column in angles or not is_idle(column)]
        usable = rest if len(rest) >= 2 else usable
    return usable


def _is_index(column: Column) -> bool:
    is_whole = column.role == "number" and all(str(cell).isdecimal() for cell in column.sample)
    return bool(INDEX.fullmatch(column.name)) and is_whole and len(set(column.sample)) == len(column.sample)


def _angles(columns: list[Column]) -> list[Column]:
    """Latitude and longitude, or nothing."""
    numbers = [column for column in columns if column.role == "number"]
    north, east = ([each for each in numbers if word.search(each.name)][:1] for word in (LATITUDE, LONGITUDE))
    return north + east if north and east and north != east else []


def _travels(columns: list[Column]) -> bool:
    return any(angle.varies for angle in _angles(columns))


def _likely_positions(free: list[Column], kind: str | None, needs_value: bool) -> list[Column]:
    if kind in (None, "globe") and _travels(free):
        return _angles(free)
    times = [column for column in free if column.role != "number"]
    numbers = [column for column in free if column.role == "number"]
    if times and kind in (None, "interval", "year", "periodic"):
        return times[:1]
    most = len(numbers) - needs_value
    is_series = kind == "periodic" or (kind is None and (most > MOST_GUESSED or _counts_on(numbers[:1])))
    return numbers[: max(POSITIONS.get(kind or "", 1 if is_series else most), 1)]


def _counts_on(first: list[Column]) -> bool:
    """Whether it rises by equal steps, as time does."""
    if not first:
        return False
    numbers = Numbers(first[0].cells[:SAMPLE_STEPS])
    steps = np.diff(numbers.values("," if "," in numbers.evident_marks else "."))
    steps = steps[~np.isnan(steps)]
    return (
        len(steps) > 0
        and bool(steps.min() > 0)
        and bool(np.mean(np.isclose(steps, np.median(steps), rtol=0.05)) > 0.8)
    )


def _likely_value(free: list[Column], positions: list[Column]) -> Column:
    """The first column of numbers after the positions, or else the last before them."""
    numbers = [column for column in free if column.role == "number" and column not in positions]
    last = max((place for column in positions for place in column.places), default=0)
    later = [column for column in numbers if column.places[0] > last]
    if not numbers or not positions:
        if free and free[0].sheet.has_uncalculated:
            raise InputError(UNCALCULATED)
        raise InputError("No column of numbers is left for the value. Choose the columns, or another kind.")
    return later[0] if later else numbers[-1]
