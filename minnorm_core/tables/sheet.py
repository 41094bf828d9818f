"""The table within a file: its names, its units and its rows of data, without titles and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest

import numpy as np

from ..support.errors import InputError
from ..support.tuning import no_collection
from .dates import is_date
from .numbers import Cell, is_missing, is_number
from .rows import LOOKED_AT, MAX_PREAMBLE, MAX_ROWS, Row, has_values, is_comment, is_value, too_many_rows
from .text import text_rows
from .workbook import MEGABYTE, SIGNATURE, Workbook

MAX_BYTES = 5 * MEGABYTE
MAX_NAME = 60  # characters
MAX_METADATA = 20  # rows of numbers above the header
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
UNCALCULATED = (
    "This workbook has a formula whose result was never saved. Open it in a spreadsheet and save it."
)
RULE = re.compile(r"[-=_:+|* ]*")
UNIT = re.compile(
    r"[(\[].*[)\]]|°.?|%|[kcmµn]?(m|g|s|Hz|Pa|V|W|J|T|mol)[23²³]?(/\w+)?|hPa|deg.*|pp[mb]|min|h|K|UTC|days?|years?"
)


@dataclass(frozen=True, eq=False)
class Sheet:
    names: list[str]  # distinct; a column without one is "column 3"
    units: list[str]
    rows: list[Row]
    left_out: dict[str, list[int]]
    separator: str = ""
    name: str = ""
    others: list[str] = field(default_factory=list)  # the workbook's sheets, this one too
    has_uncalculated: bool = False

    @classmethod
    @no_collection()
    def read(cls, content: bytes, sheet: str | int | None = None, least: int = 2) -> Sheet:
        """A row of data has at least this many values. The default sheet is the first that has such rows."""
        if len(content) > MAX_BYTES:
            raise InputError(f"A table may be at most {MAX_BYTES // MEGABYTE} MB, and this file is larger.")
        if content.startswith(OLD_WORKBOOK):
            raise InputError("This is an old xls workbook, or has a password. Save it as xlsx or CSV.")
        if content.startswith(SIGNATURE):
            return _of_workbook(Workbook(content), sheet, least)
        if sheet is not None:
            raise InputError("This is a text file, so it has no sheets to choose from.")
        rows, separator = text_rows(content, least)
        return _found_in(rows, least, separator)

    def column(self, place: int, rows: Sequence[Row] | None = None) -> list[Cell]:
        return [cells[place] if place < len(cells) else "" for _, cells, _ in rows or self.rows]


def _of_workbook(book: Workbook, wanted: str | int | None, least: int) -> Sheet:
    names = book.visible
    if wanted is not None:
        names = [
            name for i, name in enumerate(book.names) if str(wanted).lower() == name.lower() or wanted == i
        ]
        if not names:
            raise InputError(f"There is no sheet {wanted!r}. The sheets are {', '.join(book.names)}.")
    best = None
    failure = InputError("This workbook has no visible sheet.")
    for name in names:
        try:
            found = _found_in(book.rows(name), least, "")
        except InputError as error:
            failure = error
            continue
        others = list(dict.fromkeys([*book.visible, name]))
        best = replace(found, name=name, others=others, has_uncalculated=book.has_uncalculated)
        if len(found.rows) >= 3:
            break
    if best is None:
        raise InputError(UNCALCULATED) if book.has_uncalculated else failure
    return best


def _found_in(rows: list[Row], least: int, separator: str) -> Sheet:
    first, metadata = _first_of_data(rows[: MAX_PREAMBLE + MAX_METADATA], least)
    width = Counter(len(row.cells) for row in rows[first : first + MAX_PREAMBLE]).most_common(1)[0][0]
    if _is_numeric_header(rows, first):
        first += 1
    else:
        whole = rows[first]
        while first and _is_faulty_data(rows[:first], whole):
            first -= 1
    names, units = _header(rows[:first], rows[first : first + 50], width, separator)
    width = max(width, len(names))
    body, left_out = _body(rows[first:], names, width)
    if len(body) > MAX_ROWS:
        raise too_many_rows()
    if metadata:
        left_out = {"it is above the table's header": metadata} | left_out
    return Sheet(_distinct(names, width), [*units, *[""] * width][:width], body, left_out, separator)


def _first_of_data(rows: list[Row], least: int) -> tuple[int, list[int]]:
    """Its place, and the lines of a block of metadata: a few rows of numbers above the real header."""
    data = [i for i, row in enumerate(rows[:MAX_PREAMBLE]) if has_values(row.cells, least)]
    if not data:
        raise InputError(
            "No row has two numbers or dates. Give one row per sample, with a column for its position and a"
            " column for its value."
        )
    skipped = 0
    for count, (before, after) in enumerate(pairwise(data[: MAX_METADATA + 1]), start=1):
        between = rows[before + 1 : after]
        header = next((row for row in between if _is_names(row, len(rows[after].cells))), None)
        is_new = header and all(header.cells != row.cells for row in rows[:before])
        is_sample = count >= 3 and len(rows[before].cells) == len(rows[after].cells)
        if is_new and count < len(data) - count and not is_sample:
            skipped = count
    return data[skipped], [rows[i].line for i in data[:skipped]]


def _is_names(row: Row, width: int) -> bool:
    words = [cell for cell in row.cells if not is_missing(cell)]
    return len(words) >= max(2, width - 1) and not any(map(is_value, words)) and not is_comment(words[0])


def _is_numeric_header(rows: list[Row], first: int) -> bool:
    """Such as “x, 2020, 2021”, with no names above it."""
    cells = rows[first].cells[:LOOKED_AT]
    below = [row.cells for row in rows[first + 1 : first + 4]]
    if len(below) < 3 or any(
        _is_names(row, len(rows[first].cells)) for row in rows[max(first - 2, 0) : first]
    ):
        return False
    has_word_over_values = any(
        not (is_missing(cell) or is_value(cell)) and all(map(is_value, under))
        for cell, *under in zip(cells, *below, strict=False)
    )
    return has_word_over_values or (_counts_up(cells) and not _counts_up(below[0]))


def _counts_up(cells: list[Cell]) -> bool:
    """Words or a gap, and then years, or the numbers that pandas gives to columns."""
    numbers = [int(cell) for cell in cells if isinstance(cell, str) and re.fullmatch(r"[0-9]{1,4}", cell)]
    is_run = len(numbers) > 1 and set(np.diff(numbers)) == {1} and (numbers[0] == 0 or numbers[0] > 1000)
    return is_run and not is_value(cells[0]) and sum(map(is_value, cells)) == len(numbers)


def _is_faulty_data(above: list[Row], below: Row) -> bool:
    """Whether the last row above the first whole one belongs to the data too."""
    *before, row = above
    pairs = [pair for pair in zip(row.cells, below.cells, strict=False) if is_value(pair[1])]
    if is_comment(row.cells[0]) or not any(is_value(cell) for cell, _ in pairs):
        return False
    # Under names it does. Without them it may be a title, or the names themselves.
    is_under_names = any(_is_names(each, len(below.cells)) for each in before[-MAX_METADATA:])
    return is_under_names or (len(row.cells) > 1 and is_value(row.cells[0]))


def _header(above: list[Row], data: list[Row], width: int, separator: str) -> tuple[list[str], list[str]]:
    """The names are in the row above the data, or the one before if that gives units."""
    texts = [
        [str(cell) for cell in row.cells] for row in above if not RULE.fullmatch("".join(map(str, row.cells)))
    ]
    notes = 0
    while notes < len(texts) - 1 and _is_note(texts[-1 - notes], width):
        notes += 1
    *before, names = map(_uncommented, texts[: len(texts) - notes][-2:] or [[]])
    units: list[str] = []
    if before and sum(map(bool, before[0])) >= max(2, width - 1) and any(map(UNIT.fullmatch, names)):
        names, units = before[0], [unit.strip("()[]-") for unit in names]
    if len(names) >= width:
        return names, units
    if len(names) == width - 1 > 1 and _are_row_names([row.cells[0] for row in data]):
        return ["", *names], ["", *units]
    are_whole = all(re.fullmatch(r"-?\d+", str(cell)) for row in data for cell in row.cells)
    if names and separator == "," and are_whole and width <= 2 * len(names):
        raise InputError(
            f"Line {data[0].line} has {width} cells, and the row above names only {len(names)}. If these are"
            " decimal commas, give a column of positions and a column of values with a semicolon"
            " between them."
            " If not, name every column."
        )
    return (names, units) if len(names) > 1 else ([], [])


def _is_note(cells: list[str], width: int) -> bool:
    """A comment or a lone remark between the names and the data."""
    is_whole = len(_uncommented(cells)) == width
    return (len(cells) == 1 or is_comment(cells[0])) and not is_whole


def _uncommented(cells: list[str]) -> list[str]:
    if not cells or not is_comment(cells[0]):
        return cells
    first = cells[0].lstrip("#%/ ")
    return [first, *cells[1:]] if first else cells[1:]


def _are_row_names(cells: list[Cell]) -> bool:
    """As R writes them, with no name above."""
    return len(set(cells)) == len(cells) and all(
        str(cell).isdecimal() or not (is_number(cell) or is_date(cell)) for cell in cells
    )


def _body(rows: list[Row], names: list[str], width: int) -> tuple[list[Row], dict[str, list[int]]]:
    body = []
    left_out: dict[str, list[int]] = {}
    is_past_end = False
    for before, row in pairwise([rows[0], *rows]):
        is_apart = row.line > before.line + 1
        is_past_end = is_past_end or (is_apart and row.cells != names and _is_names(row, width + 1))
        if is_past_end:
            reason = "it is under another header"
        elif is_comment(row.cells[0]):
            reason = "it is a comment"
        elif len(row.cells) > width:
            reason = "there are more cells than columns"
        elif row.is_short:
            reason = "a cell is missing, and nothing shows which"
        else:
            body.append(row)
            continue
        left_out.setdefault(reason, []).append(row.line)
    if not body:
        raise InputError(f"No row can be used. At line {rows[0].line}, {next(iter(left_out))}.")
    return body, left_out


def _distinct(names: list[str], width: int) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for place, given in zip_longest(range(1, width + 1), names, fillvalue=""):
        name = re.sub(r"^'(.*)'$", r"\1", " ".join(str(given).split()))[:MAX_NAME] or f"column {place}"
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
