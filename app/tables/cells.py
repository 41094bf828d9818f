"""The cells of a CSV, TSV or xlsx file, with its title rows and empty rows left out."""

import csv
import io
import itertools
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from minnorm_core import InputError
from minnorm_core.tables.dataset import MAX_ROWS

from ..hosting.config import CONFIG

MAX_COLUMNS = 64
MAX_UNPACKED = 100 * 2**20  # of a workbook
SEPARATORS = ("\t", ";", ",", "|", " ")
VALUE = re.compile(
    r"[-+−(]?[.,]?\d[\d.,:/\s'’T+Z-]*([eE][-+]?\d+)?\)?|\d{1,2}[ -][^\W\d]{3,9}\.?[ -]\d{2,4}|[^\W\d]{3,9}\.?"
    r" \d{1,2},? \d{4}"
)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    headers: list[str]
    columns: list[list[str]]
    lines: list[int]  # of each row in the file
    overflowing: list[bool]  # whether a row has more cells than there are columns
    separator: str  # empty for a workbook


def read_table(content: bytes, name: str) -> Table:
    check_size(len(content))
    try:
        separator, raw = ("", _sheet(content)) if content.startswith(b"PK\x03\x04") else _delimited(content)
        rows = [(line, cells) for line, cells in _trimmed(raw) if cells]
    except csv.Error as error:
        raise InputError(f"This file cannot be read as a table: {error}. Is a quote left open?") from None
    first = next((i for i, (_, cells) in enumerate(rows) if _is_data(cells)), None)
    if first is None:
        raise InputError(
            "No row has two numbers or dates. Give one row per sample, with its position and its value."
        )
    width = Counter(len(cells) for _, cells in rows[first:]).most_common(1)[0][0]
    # Rows with a gap may come before the first complete one.
    while (
        first
        and any(map(VALUE.fullmatch, rows[first - 1][1][:1]))
        and _has_rows_like(rows[first - 1][1], rows[first][1])
    ):
        first -= 1
    # The names are in the full row above the data, or in two such rows if the second gives units.
    above = [cells for _, cells in rows[max(first - 2, 0) : first]][::-1]
    above = list(itertools.takewhile(lambda cells: len(cells) >= max(2, width), above))[::-1]
    named = [" ".join(parts).strip() for parts in itertools.zip_longest(*above, fillvalue="")]
    width = max(width, len(named))
    body = rows[first:]
    if len(body) > MAX_ROWS:
        raise InputError(f"A table may have at most {MAX_ROWS:,} rows, and this one has more.")
    headers = [(named[j] if j < len(named) else "")[:60] or f"column {j + 1}" for j in range(width)]
    columns = [[cells[j] if j < len(cells) else "" for _, cells in body] for j in range(width)]
    used = [j for j in range(width) if any(columns[j])]
    lines = [line for line, _ in body]
    overflowing = [len(cells) > width for _, cells in body]
    return Table(
        name[:80], [headers[j] for j in used], [columns[j] for j in used], lines, overflowing, separator
    )


def check_size(size: int) -> None:
    if size > CONFIG.max_upload_mb * 2**20:
        raise InputError(
            f"A table may be at most {CONFIG.max_upload_mb:g} MB, and this one is {size / 2**20:.1f} MB."
        )


def _is_data(cells: list[str]) -> bool:
    return sum(bool(VALUE.fullmatch(cell)) for cell in cells) >= 2


def _has_rows_like(earlier: list[str], row: list[str]) -> bool:
    """A lone year above the table is a title; a position without a value is a row."""
    return len(earlier) > 1 or len(earlier[0]) == len(row[0]) != 4


def _trimmed(rows: Iterable[Iterable[object]]) -> Iterator[tuple[int, list[str]]]:
    filled = 0
    for line, row in enumerate(rows, start=1):
        cells = ["" if cell is None else str(cell).strip() for cell in itertools.islice(row, MAX_COLUMNS)]
        while cells and not cells[-1]:
            cells.pop()
        filled += bool(cells)
        if filled > MAX_ROWS + 100 or line > 11 * MAX_ROWS:
            raise InputError(f"A table may have at most {MAX_ROWS:,} rows, and this one has more.")
        yield line, cells


def _delimited(content: bytes) -> tuple[str, Iterator[Iterable[object]]]:
    text = content.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("This file is not UTF-8 text or an xlsx workbook. Save it as CSV UTF-8 or as xlsx.")

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    # A comma also splits numbers with a decimal comma, so it counts only if a tab or semicolon does not.
    counts = [
        sum(_is_data([c.strip() for c in row]) for row in itertools.islice(rows(s), 200)) for s in SEPARATORS
    ]
    separator = next(s for s, count in zip(SEPARATORS, counts, strict=True) if 2 * count >= max(counts))
    return separator, rows(separator)


def _sheet(content: bytes) -> Iterator[Iterable[object]]:
    """The rows of the first sheet that has any."""
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED:
            raise InputError(
                f"This workbook unpacks to over {MAX_UNPACKED // 2**20} MB. Keep only the sheet you need."
            )
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            if any(any(cell is not None for cell in row) for row in itertools.islice(sheet.values, 200)):
                yield from sheet.values
                return
    except InputError:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise InputError(
            "This file cannot be read as an xlsx workbook. Save it again as xlsx or CSV."
        ) from None
