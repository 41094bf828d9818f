"""The values of a sheet's chosen columns, and the rows that have none."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import Array
from ..support.errors import InputError
from .columns import Column
from .dates import Readings, hours_of
from .numbers import OTHER_MARK, Numbers, as_angle, is_missing, missing_code
from .sheet import UNCALCULATED

DATE_ORDERS = "day", "month"
MAX_ANGLES = 90, 360


class Spelling(NamedTuple):
    """What a file may leave open. None is told from the file."""

    decimal: str | None = None
    date_order: str | None = None


class Reader:
    """Reads one column after another, and notes each row's first fault."""

    def __init__(self, columns: list[Column], spelling: Spelling) -> None:
        if spelling.decimal not in (None, *OTHER_MARK) or spelling.date_order not in (None, *DATE_ORDERS):
            raise InputError('decimal must be "." or ",", and date_order "day" or "month".')
        self._columns = columns
        self._sheet = columns[0].sheet
        self._spelling = spelling
        self._lines = np.array([row.line for row in self._sheet.rows])
        self.good = np.ones(len(self._lines), bool)
        self.left_out = dict(self._sheet.left_out)
        self.units: list[str] = []

    @property
    def why(self) -> str:
        reasons = list(self.left_out.items())[:5]
        found = "".join(
            f" Line {lines[0]} and {len(lines) - 1:,} more: {reason}." for reason, lines in reasons
        )
        found = found.replace(" and 0 more:", ":")
        return f"{found} {UNCALCULATED}" if self._sheet.has_uncalculated else found

    def positions(self, columns: list[Column], is_globe: bool) -> np.ndarray:
        if len(columns) == 1 and columns[0].role == "date":
            return self._dates(columns[0])
        X = np.column_stack([self.values(column, is_globe) for column in columns])
        if is_globe:
            self._leave_out(
                "the latitude is beyond ±90 or the longitude beyond ±360",
                (np.abs(X) > MAX_ANGLES).any(axis=1),
            )
        return X if len(columns) > 1 else X[:, 0]

    def values(self, column: Column, is_angle: bool = False) -> Array:
        cells = column.cells
        if column.role == "clock":
            values = np.array([hours_of(cell) for cell in cells])
            self._note_gaps(column, np.isnan(values), "time of day", "hours")
            return values
        numbers = Numbers(list(map(as_angle, cells)) if is_angle and _has_letters(cells) else cells)
        values = numbers.values(self._decimal_mark(column, numbers))
        self._note_gaps(column, np.isnan(values), "number", numbers.unit)
        if not is_angle:
            usual = f"in {numbers.unit}" if numbers.unit else "a plain number"
            self._leave_out(f"“{column.name}” is not {usual}, as the others are", numbers.in_other_units)
            if (code := missing_code(values)) is not None:
                self._leave_out(f"“{column.name}” is {code:g}, a code for a missing value", values == code)
        return values

    def _dates(self, column: Column) -> np.ndarray:
        cells = column.cells
        readings = dict(zip(DATE_ORDERS, Readings.of(cells), strict=True))
        dates, other = sorted(readings.values(), key=lambda each: np.isnat(each).sum())
        differing = np.flatnonzero((dates != other) & ~np.isnat(dates))
        is_settled = (np.isnat(dates) < np.isnat(other)).any() and (np.isnat(dates) <= np.isnat(other)).all()
        if self._spelling.date_order:
            dates = readings[self._spelling.date_order]
        elif len(differing) and not is_settled:
            raise InputError(
                f"Line {self._lines[differing[0]]}: the date “{cells[differing[0]]}” can be read day first or"
                " month first. Choose the date order."
            )
        self._note_gaps(column, np.isnat(dates), "date", "")
        days = dates.astype("datetime64[D]")
        return days if (days == dates)[~np.isnat(dates)].all() else dates

    def _decimal_mark(self, column: Column, numbers: Numbers) -> str:
        if self._spelling.decimal:
            return self._spelling.decimal
        marks = numbers.evident_marks
        if len(marks) == 2:
            raise InputError(
                f"The column “{column.name}” has both decimal points and decimal commas. Use one, or"
                f" choose the"
                " decimal mark."
            )
        if marks:
            return marks.pop()
        row = numbers.first_doubtful(OTHER_MARK)
        if row is not None:
            marks = Numbers(
                [cell for each in self._columns if each.role == "number" for cell in each.sample]
            ).evident_marks
        if len(marks) == 1:
            return marks.pop()
        # A point before three digits is taken for a decimal one, unless something else speaks of commas.
        row = row if marks or self._sheet.separator == ";" else numbers.first_doubtful(",")
        if row is not None:
            raise InputError(
                f"Line {self._lines[row]}: “{column.cells[row]}” may have a decimal mark or a thousands mark."
                " Choose the decimal mark."
            )
        return "."

    def _note_gaps(self, column: Column, gaps: np.ndarray, wanted: str, unit: str) -> None:
        self.units.append(unit or self._sheet.units[column.places[0]])
        if gaps.any():
            self._leave_out(
                f"“{column.name}” is missing", gaps & np.array(list(map(is_missing, column.cells)))
            )
            self._leave_out(f"“{column.name}” is not a {wanted}", gaps)

    def _leave_out(self, reason: str, faulty: np.ndarray) -> None:
        if (faulty & self.good).any():
            self.left_out[reason] = self._lines[faulty & self.good].tolist()
            self.good &= ~faulty


def _has_letters(cells: list[str | float]) -> bool:
    return bool(set("".join(map(str, cells))) - set("0123456789.,+-"))
