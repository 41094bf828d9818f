"""The rows of a text file, whatever separates its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np
lazy from charset_normalizer import from_bytes

from ..support.errors import InputError
from .rows import MAX_LINES, Row, has_values, is_comment, is_value, kept

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
FULL_WIDTH = str.maketrans("０１２３４５６７８９．＋－／：（）", "0123456789.+-/:()")
SPACES = " "
SEPARATORS = "\t", ";", ",", "|", SPACES
SAMPLE = 40_000  # characters from which the separator is told
WORD = re.compile(r'"[^"]*"|\S+')


def text_rows(content: bytes, least: int) -> tuple[list[Row], str]:
    """The rows and their separator. A row of data has at least this many values."""
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=np.inf, preemptive_behaviour=False)
    # Its ranking goes by language, which a table of numbers lacks.
    decoded = min(readings, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if decoded is None or "\0" in (text := str(decoded).translate(FULL_WIDTH)):
        raise InputError("This file is neither text nor an xlsx workbook. Save it as CSV or as xlsx.")
    lines = list(islice(io.StringIO(text, newline=None), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InputError(f"A file may have at most {MAX_LINES:,} lines, and this one has more.")
    separator = _separator(lines, least)
    rows = _aligned(lines, kept(_words(lines))) if separator == SPACES else kept(_delimited(lines, separator))
    return rows, separator


def _separator(lines: list[str], least: int) -> str:
    """Of those that find most rows of data, the one that leaves the fewest digits outside a value."""
    sample = "".join(line for line in lines if not is_comment(line) and not line.isspace())[:SAMPLE].split(
        "\n"
    )
    counts = {}
    leftovers = {}
    for separator in SEPARATORS:
        split = (next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in sample)
        rows = [row.cells for row in kept(_words(sample) if separator == SPACES else enumerate(split))]
        data = [cells for cells in rows if has_values(cells, least)]
        counts[separator] = len(data)
        broken = (cell for cells in data for cell in cells if not is_value(cell))
        leftovers[separator] = sum(bool(re.search(r"\d", str(cell))) for cell in broken)
    most = max(counts.values())
    likely = [separator for separator in SEPARATORS if counts[separator] >= 0.7 * most]
    # Words in a remark also split at spaces, and so may look tidier than they are.
    if (
        SPACES in likely[1:]
        and counts[likely[0]] >= 0.95 * most
        and not leftovers[likely[0]] > counts[SPACES] / 2
    ):
        likely.remove(SPACES)
    return min(likely, key=lambda separator: (counts[separator] < 0.9 * most, leftovers[separator]))


def _delimited(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # A quoted cell may hold line breaks, but not whole rows of data.
            if any(has_values(inner.strip().split(separator)) for inner in lines[line : reader.line_num - 1]):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"Line {line} has a quote that is not closed, or a cell that is too long.") from None


def _words(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, start=1):
        yield number, [word.strip('"') for word in WORD.findall(line)] if '"' in line else line.split()


def _aligned(lines: list[str], rows: list[Row]) -> list[Row]:
    """Spaces do not say which cell is empty, or whether a name has two words. The layout may."""
    usual = Counter(len(row.cells) for row in rows).most_common(1)
    width = usual[0][0] if usual else 0
    full = [lines[row.line - 1] for row in rows if len(row.cells) == width][-200:]
    columns = _columns(full)

    def mended(row: Row) -> Row:
        line = lines[row.line - 1].rstrip()
        if not any(map(is_value, row.cells)):
            names = re.split(r"\s{2,}|\t", line.lstrip("#% "))
            names = names if len(names) == width else re.split(r"\s+(?![(\[])", line.lstrip("#% "))
            return Row(row.line, [*names]) if len(names) == width else row
        if len(row.cells) > width or is_comment(line):
            return row
        if "\t" in line and line.count("\t") < width:
            return Row(row.line, [cell.strip() for cell in line.split("\t")])
        cells = [line[column].strip() for column in columns]
        fits = len(cells) == width and list(filter(None, cells)) == row.cells and "  " in line + full[0]
        return Row(row.line, [*cells]) if fits else row._replace(is_short=True)

    return [row if len(row.cells) == width else mended(row) for row in rows]


def _columns(lines: list[str]) -> list[slice]:
    """The stretches between the places at which every line has a space."""
    used = np.zeros(max(map(len, lines), default=0) + 1, bool)
    for line in lines:
        used[: len(line)] |= np.frombuffer(line.encode("ascii", "replace"), np.uint8) > ord(" ")
    starts = np.flatnonzero(np.diff(used, prepend=False) & used).tolist()
    return [slice(start, stop) for start, stop in zip([0, *starts[1:]], [*starts[1:], None], strict=True)]
