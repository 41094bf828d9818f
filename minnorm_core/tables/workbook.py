"""The sheets of an xlsx workbook."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time, timedelta
from typing import Any

lazy from python_calamine import CalamineWorkbook, SheetVisibleEnum

from ..support.errors import InputError
from .numbers import Cell
from .rows import Row, kept

SIGNATURE = b"PK\x03\x04"
MEGABYTE = 2**20
MAX_UNPACKED = 20 * MEGABYTE
MAX_AREA = 2_000_000  # cells from A1 to the last in use, over all sheets
MAX_TEXT = 200 * MEGABYTE  # once each cell has its own copy of a shared text
FILLED = re.compile(rb"""r\s*=\s*["']([A-Za-z]*)(\d{1,20})["'][^<>]*(?<!/)>""")
UNCALCULATED = re.compile(rb"</f>\s*(?:<v\s*/>|<v></v>|</c>)")


class Workbook:
    """Its limits are checked on the raw XML, since a sheet is read as one dense rectangle."""

    def __init__(self, content: bytes) -> None:
        with _reading(), zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise InputError(
                    f"This workbook unpacks to over {MAX_UNPACKED // MEGABYTE} MB. Save the sheet as CSV."
                )
            parts = [archive.read(part) for part in archive.infolist()]
            sheets = [part for part in parts if b"sheetData" in part]
            _check_size(sheets, parts)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.has_uncalculated = any(map(UNCALCULATED.search, sheets))
        about = self._book.sheets_metadata
        self.visible = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible]
        self.names = [sheet.name for sheet in about]

    def rows(self, name: str) -> list[Row]:
        with _reading():
            cells = self._book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
        filled = ((line, row) for line, row in enumerate(cells, start=1) if row.count("") < len(row))
        return kept((line, [_cell(each) if each != "" else "" for each in row]) for line, row in filled)


def _check_size(sheets: list[bytes], parts: list[bytes]) -> None:
    area = 0
    for sheet in sheets:
        if places := FILLED.findall(sheet):
            letters = max({column.upper() for column, _ in places}, key=lambda column: (len(column), column))
            last = max(int(row) for _, row in places)
            area += last * sum((letter - 64) * 26**place for place, letter in enumerate(letters[:8][::-1]))
            if area > MAX_AREA:
                raise InputError(
                    f"A sheet reaches to the cell {letters[:8].decode()}{last}, and a workbook may span"
                    f" at most"
                    f" {MAX_AREA:,} cells. Delete what lies outside the table, or save it as CSV."
                )
    longest = max(
        (len(text) for part in parts if b"<sst" in part for text in part.split(b"</si>")), default=0
    )
    if longest * sum(sheet.count(b't="s"') for sheet in sheets) > MAX_TEXT:
        raise InputError("This workbook holds too much text. Delete the long remarks, or save it as CSV.")


def _cell(value: Any) -> Cell:
    """Whole numbers become text, since 19871213 may be a date. Others keep their exact value."""
    match value:
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 1e15 else value
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value / timedelta(hours=1)
    return str(value)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException:  # damage raises all sorts, and a panic in Rust is not even an Exception
        raise InputError(
            "This file cannot be read as an xlsx workbook. Save it again as xlsx or CSV."
        ) from None
