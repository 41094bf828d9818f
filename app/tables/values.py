"""Numbers and dates as people write them. What can be read in two ways is refused, not guessed."""

import re

import numpy as np

from minnorm_core import InputError
from minnorm_core.support.arrays import Array

from .cells import Table

GROUPED = r"[-+]?[1-9]\d{{0,2}}(\{0}\d{{3}})+"
CLOCK = re.compile(r"[ T]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AaPp][Mm])? ?(?:Z|UTC|[-+]\d\d:?\d\d)?$")
UNAMBIGUOUS_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
DATE_ORDERS = {"day": ("%d %m %Y", "%d %m %y"), "month": ("%m %d %Y", "%m %d %y")}


def numbers(table: Table, column: int, decimal: str = "") -> Array:
    """NaN where a cell is not a number. `decimal` is the mark, or empty to tell it from the table."""
    cells = [_tidy(cell) for cell in table.columns[column]]
    decimal = decimal or _decimal_mark(table, column, cells)
    other = "," if decimal == "." else "."
    plain = re.compile(
        rf"[-+]?(\d+\{decimal}?\d*|\{decimal}\d+)([eE][-+]?\d+)?|{GROUPED.format(other)}(\{decimal}\d*)?",
        re.ASCII,
    )
    values = np.array(
        [float(c.replace(other, "").replace(decimal, ".")) if plain.fullmatch(c) else np.nan for c in cells]
    )
    return np.where(np.abs(values) < 1e100, values, np.nan)


def looks_like_dates(cells: list[str]) -> bool:
    shape = re.compile(r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}(?!\d)|.*\b[^\W\d]{3,9}\b.*\d\d")
    return 2 * sum(bool(shape.match(cell)) for cell in cells[:50]) > len(cells[:50])


def year_fractions(table: Table, column: int, order: str = "") -> Array:
    """How far through its year each date is; NaN where a cell is not a date."""
    import pandas as pd

    cells = table.columns[column]
    clocks = [CLOCK.search(cell) for cell in cells]
    days = pd.Series(
        [
            " ".join(re.split(r"[-/., ]+", c[: t.start()] if t else c)).strip()
            for c, t in zip(cells, clocks, strict=True)
        ]
    )

    def parsed(formats: tuple[str, ...]) -> Array:
        out = np.full(len(cells), np.nan)
        for form in formats:
            missing = np.isnan(out)
            dates = pd.to_datetime(days[missing], format=form, errors="coerce").dt
            out[missing] = (dates.day_of_year - 1 + hours[missing] / 24) / (365 + dates.is_leap_year)
        return out

    hours = np.array([_hours(clock) if clock else 0.0 for clock in clocks])
    dotted = any(re.match(r"\d{1,2}\. ?\d", cell) for cell in cells[:50])  # 1.2.2024 is day first everywhere
    orders = [order] if order else ["day"] if dotted else list(DATE_ORDERS)
    first, *others = sorted(
        (parsed(UNAMBIGUOUS_DATES + DATE_ORDERS[each]) for each in orders), key=lambda v: np.isnan(v).sum()
    )
    for second in others:
        differing = np.flatnonzero(np.abs(first - second) > 0)
        if len(differing) and np.isnan(first).sum() == np.isnan(second).sum():
            row = differing[0]
            raise InputError(
                f"Line {table.lines[row]}: the date “{cells[row]}” can be read day first or month first."
                " Choose the date order."
            )
    return first


def _hours(clock: re.Match[str]) -> float:
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "pm") if clock[4] else int(clock[1])
    return hour + int(clock[2]) / 60 + float(clock[3] or 0) / 3600


def _tidy(cell: str) -> str:
    """Without spaces between thousands, and with a plain minus for (5), 5- and −5."""
    if cell.isascii() and cell.lstrip("-").replace(".", "").isdigit():
        return cell
    cell = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", cell).replace("−", "-")
    return re.sub(r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2", cell)


def _evident_marks(cells: list[str]) -> set[str]:
    """The marks that some cell can only be using as its decimal mark."""
    # Only once, before the last digits, and not as in 1,234.
    patterns = {
        mark: re.compile(rf"(?!{GROUPED.format(mark)}$)[-+]?[\d{other}]*\{mark}\d+([eE][-+]?\d+)?")
        for mark, other in (".,", ",.")
    }
    return {mark for mark, form in patterns.items() if any(mark in c and form.fullmatch(c) for c in cells)}


def _decimal_mark(table: Table, column: int, cells: list[str]) -> str:
    own = _evident_marks(cells)
    if len(own) == 2:
        raise InputError(
            f"The column “{table.headers[column]}” has both decimal points and decimal commas. Use one, or"
            " choose the decimal mark."
        )
    marks = own or _evident_marks([_tidy(cell) for other in table.columns for cell in other[:500]])
    if len(marks) == 1:
        return marks.pop()
    # A comma before three digits is a thousands mark or a decimal one; so is a point beside semicolons.
    doubtful = re.compile(rf"[-+]?[1-9]\d{{0,2}}[{'.,' if table.separator == ';' or marks else ','}]\d{{3}}")
    if (row := next((i for i, cell in enumerate(cells) if doubtful.fullmatch(cell)), None)) is not None:
        raise InputError(
            f"Line {table.lines[row]}: “{cells[row]}” may have a decimal mark or a thousands mark. Choose the"
            " decimal mark."
        )
    return "."
