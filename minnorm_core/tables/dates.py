"""Dates and times of day as people write them."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..support.arrays import Array
from .numbers import LONGEST, Cell

MONTH_NAMES = (  # how they begin in English, German, French, Spanish and Italian
    "jan ene gen", "feb fév fev", "mar mär mrz", "apr avr abr", "may mai mag", "jun juin giu",
    "jul juil lug", "aug aoû aou ago", "sep set", "oct okt ott", "nov", "dec dez déc dic",
)  # fmt: skip
MONTHS = {start: number for number, names in enumerate(MONTH_NAMES, 1) for start in names.split()}
MONTH = rf"(?:{'|'.join(MONTHS)})[^\W\d]{{0,7}}\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
COMPACT = r"(?P<year>1[6-9]\d\d|2[01]\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)"
FORMS = (
    rf"(?P<year>\d{{4}})[-/.年] ?(?P<month>\d\d?|{MONTH})[-/.月] ?(?P<day>\d\d?)日?",
    r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?(?P<year>\d{4}|\d\d)",
    rf"{DAY}[-/ ]?(?P<month>{MONTH})[-/, ]*(?P<year>\d{{4}}|\d\d)",
    rf"(?P<month>{MONTH})[- ]{DAY}[-, ]+(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})[-/M ](?P<month>\d\d?|{MONTH})",
    rf"(?P<month>{MONTH}|\d\d?(?=/))[-/ ](?P<year>\d{{4}}|(?<=-)\d\d)",
    r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])",
    r"Q(?P<quarter>[1-4])[- ](?P<year>\d{4})",
    COMPACT,
)
CLOCK = r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<seconds>[0-6]\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
ZONE = r"(?:Z|UTC|GMT)?(?:(?P<east>[-+]\d\d):?(?P<east_minutes>\d\d)?)?"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
PATTERNS = [re.compile(rf"{WEEKDAY}{form}(?:,?[ T]+{CLOCK} ?{ZONE})?", re.IGNORECASE) for form in FORMS]
TIME_OF_DAY = re.compile(CLOCK, re.IGNORECASE)
CENTURY_TURNS = 50  # two-digit years from here on are of the 1900s
LOOKED_AT = 20  # cells, for the form to try first
NOT_A_DATE = 0, 0, 0, 0.0, 0.0, False


class Readings(NamedTuple):
    """A column of dates in both orders. NaT where a cell is not a date."""

    day_first: np.ndarray
    month_first: np.ndarray

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> Readings:
        usual = next(filter(None, map(_match, cells[:LOOKED_AT])), None)
        patterns = [usual.re, *PATTERNS] if usual else PATTERNS
        known = {cell: _parts(_match(cell, patterns)) for cell in dict.fromkeys(cells)}
        year, month, day, hours, zone, is_open = np.array([known[cell] for cell in cells], float).T
        if len(set(zone[year > 0])) > 1:
            hours -= zone  # with one offset throughout, the times stay as they are written
        swapped = np.where(is_open, day, month), np.where(is_open, month, day)
        return cls(_dates(year, month, day, hours), _dates(year, *swapped, hours))


def is_date(cell: Cell) -> bool:
    return _match(cell) is not None


def from_serial(cell: Cell) -> Cell:
    """A spreadsheet's number for a day from 1954 to 2063 as a date. Anything else stays as it is."""
    if not re.fullmatch(r"[2-5][0-9]{4}([.,][0-9]{1,20})?", str(cell)):
        return cell
    seconds = round(float(str(cell).replace(",", ".")) * 86_400)
    return str(np.datetime64("1899-12-30") + np.timedelta64(seconds, "s"))


def hours_of(cell: Cell) -> float:
    """Of a time of day; NaN if it is none."""
    found = isinstance(cell, str) and len(cell) <= LONGEST and TIME_OF_DAY.fullmatch(cell)
    return _hours(found.groupdict()) if found else np.nan


def _match(cell: Cell, patterns: Sequence[re.Pattern[str]] = PATTERNS) -> re.Match[str] | None:
    if isinstance(cell, str) and 5 < len(cell) <= LONGEST:
        for pattern in patterns:
            if found := pattern.fullmatch(cell):
                return found
    return None


def _parts(found: re.Match[str] | None) -> tuple[float, ...]:
    """Year, month, day, hours, hours east, and whether month and day may be the other way round."""
    if not found:
        return NOT_A_DATE
    part = found.groupdict()
    year = int(part["year"])
    if len(part["year"]) == 2:
        year += 1900 if year >= CENTURY_TURNS else 2000
    name = (part.get("month") or part.get("second") or str(3 * int(part["quarter"]) - 2)).lower()
    month = int(name) if name.isdecimal() else MONTHS.get(name[:4]) or MONTHS.get(name[:3], 0)
    day = int(part.get("day") or part.get("first") or 1)
    zone = float(part["east"] or 0)
    zone += np.copysign(int(part["east_minutes"]) / 60, zone) if part["east_minutes"] else 0
    is_open = part.get("mark") in ("/", "-")  # 1.2.2024 is day first everywhere
    return year, month, day, _hours(part) if part["hour"] else 0.0, zone, is_open


def _hours(part: dict[str, str]) -> float:
    hour = int(part["hour"])
    if part["half"]:
        hour = hour % 12 + (12 if part["half"].lower() == "pm" else 0)
    return hour + int(part["minute"]) / 60 + float((part["seconds"] or "0").replace(",", ".")) / 3600


def _dates(year: Array, month: Any, day: Any, hours: Array) -> np.ndarray:
    months = (12 * (year - 1970) + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype(np.int64).astype("timedelta64[D]")
    is_real = (year > 0) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    dates = days + np.rint(hours * 3.6e9).astype(np.int64).astype("timedelta64[us]")
    return np.where(is_real, dates, np.datetime64("NaT", "us"))
