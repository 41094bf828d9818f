"""A file's rows of cells, and what tells data from the words round them."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from math import isnan
from typing import NamedTuple

from ..support.errors import InputError
from .dates import hours_of, is_date
from .numbers import Cell, is_number

MAX_ROWS = 100_000
MAX_PREAMBLE = 1000  # rows above the data
MAX_LINES = 300_000
MAX_COLUMNS = 16_384  # as in a workbook
LOOKED_AT = 100  # cells of a row, among those with a digit
DIGIT = re.compile(r"\d")
SHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


class Row(NamedTuple):
    line: int
    cells: list[Cell]
    is_short: bool = False  # whether a cell is missing, and nothing says which


def kept(numbered: Iterable[tuple[int, Sequence[Cell]]]) -> list[Row]:
    """The rows that hold anything, without spaces round cells or empty cells at the end."""
    rows = []
    for line, raw in numbered:
        cells = [cell.strip() if isinstance(cell, str) else cell for cell in raw] if any(raw) else []
        while cells and cells[-1] == "":
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"A table may have at most {MAX_COLUMNS:,} columns, and line {line} has more.")
        if cells:
            rows.append(Row(line, cells))
        if len(rows) > MAX_ROWS + MAX_PREAMBLE:
            raise too_many_rows()
    return rows


def too_many_rows() -> InputError:
    return InputError(f"A table may have at most {MAX_ROWS:,} rows, and this one has more.")


def is_value(cell: Cell) -> bool:
    return is_number(cell) or is_date(cell) or not isnan(hours_of(cell))


def has_values(cells: Sequence[Cell], least: int = 2) -> bool:
    values = filter(is_value, islice(filter(DIGIT.search, map(str, cells)), LOOKED_AT))
    return len(list(islice(values, least))) == least and not is_comment(cells[0])


def is_comment(start: Cell) -> bool:
    return isinstance(start, str) and start.startswith(("#", "%", "//")) and not SHEET_ERROR.match(start)
