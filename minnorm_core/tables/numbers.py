"""Numbers and angles as people write them. What can be read in two ways is refused, not guessed."""

import itertools
import operator
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ..support.arrays import Array

type Cell = str | float  # only a workbook has floats

LONGEST = 64  # characters in a number or a date
LARGEST = 1e100
MISSING = frozenset(
    ["", "na", "n/a", "#n/a", "nan", "null", "none", "nil", "missing", "-", "--", "---", ".", "?"]
)
PLAIN_SIGNS = tuple(zip("−–’\xa0\u202f\u2009", "--'   ", strict=True))
NUMBER = re.compile(
    r"""(?P<bracket>['(]?) (?P<sign>[-+]?)
    \ ? (?P<currency>(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|JPY|CAD|AUD)?)
    \ ? (?P<late>[-(]?) (?P<digits>[.,]?[0-9](?:[0-9.,]++|[ '](?=[0-9]{3}(?![0-9])))*)
    (?:[eEdD](?P<exponent>[-+]?[0-9]+))? (?P<trailing>[-)]?)
    \ ? (?P<unit>(?:°\ ?|[%‰$€£¥₹]|[^\W\d_])[^\s\d()]{0,11}[23]?)? \)?""",
    re.VERBOSE,
)
EACH_LINE = re.compile(rf"^(?:{NUMBER.pattern}|.*)$", re.VERBOSE | re.MULTILINE)
ANGLE = re.compile(
    r"""(?P<before>[NSEW]?) \ ? (?P<minus>-?) (?P<degrees>[0-9]+(?:\.[0-9]+)?) \ ? °? \ ?
    (?:(?P<minutes>[0-9]+(?:\.[0-9]+)?) ['′] \ ? (?:(?P<seconds>[0-9]+(?:\.[0-9]+)?) (?:["″]|''))?)?
    \ ? (?P<after>[NSEW]?)""",
    re.VERBOSE | re.IGNORECASE,
)
OTHER_MARK = {".": ",", ",": "."}
GROUPED = {mark: rf"[1-9]\d{{0,2}}(?:\{mark}\d\d)*(?:\{mark}\d{{3}})+" for mark in OTHER_MARK}
CODE = re.compile(r"-99+(\.9+)?|99+\.99+|999+(\.9+)?")


class Numbers:
    """A column, read as one text with a line for each cell, since a loop over cells is slow."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells
        texts = (
            cell if isinstance(cell, str) and len(cell) <= LONGEST and "\n" not in cell else ""
            for cell in cells
        )
        found = EACH_LINE.findall(_plain("\n".join(texts)))
        bracket, sign, currency, late, digits, self._exponents, trailing, unit = zip(*found, strict=True)
        signs = map("".join, zip(bracket, sign, late, trailing, strict=True))
        self._signs = np.array([-1.0 if each.strip("+'") else 1.0 for each in signs])
        self._digits = "\n".join(digits).replace(" ", "").replace("'", "")
        self._units = list(map(operator.add, currency, unit, strict=True))
        units = Counter(itertools.compress(self._units, digits))
        self.unit = max(units, key=units.__getitem__, default="")

    @property
    def evident_marks(self) -> set[str]:
        """Those that some cell can only be using as its decimal mark."""
        return {
            mark
            for mark, other in OTHER_MARK.items()
            if self._find(mark, rf"(?!{GROUPED[mark]}$)(\d*|{GROUPED[other]})\{mark}\d+") is not None
            or self._find(other, rf"\d{{1,3}}(\{other}\d{{3}}){{2,}}") is not None
        }

    def first_doubtful(self, marks: Iterable[str]) -> int | None:
        """The first row in which one of these marks may be a decimal mark or a thousands mark."""
        rows = (self._find(mark, rf"[1-9]\d{{0,2}}\{mark}\d{{3}}") for mark in marks)
        return min((row for row in rows if row is not None), default=None)

    def values(self, decimal: str) -> Array:
        """NaN where a cell is not a number."""
        other = OTHER_MARK[decimal]
        malformed = rf"^(?!(?:\d*|{GROUPED[other]})(?:\{decimal}\d*)?$).*"
        digits = (
            re.sub(malformed, "", self._digits, flags=re.MULTILINE).replace(other, "").replace(decimal, ".")
        )
        pairs = zip(digits.split("\n"), self._exponents, strict=True)
        values: Array = self._signs * [
            float(f"{each}e{power}" if each and power else each or "nan") for each, power in pairs
        ]
        exact = np.array([np.nan if isinstance(cell, str) else cell for cell in self._cells])
        values = np.where(np.isnan(exact), values, exact)
        return np.where(np.abs(values) < LARGEST, values, np.nan)

    @property
    def in_other_units(self) -> np.ndarray:
        """Zero is zero in any unit, and is often written without one."""
        pairs = zip(self._units, self._digits.split("\n"), strict=True)
        return np.array([unit != self.unit and bool(digits.strip("0.,")) for unit, digits in pairs])

    def _find(self, mark: str, pattern: str) -> int | None:
        """The first row whose digits match. The pattern needs this mark."""
        found = mark in self._digits and re.search(f"^{pattern}$", self._digits, re.MULTILINE)
        return self._digits.count("\n", 0, found.start()) if found else None


def is_number(cell: Cell) -> bool:
    if isinstance(cell, float):
        return True
    return len(cell) <= LONGEST and bool(NUMBER.fullmatch(_plain(cell)) or isinstance(as_angle(cell), float))


def _plain(text: str) -> str:
    for odd, usual in PLAIN_SIGNS if not text.isascii() else ():
        text = text.replace(odd, usual)
    return text


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING


def as_angle(cell: Cell) -> Cell:
    """Degrees, if it is written as 30S or 47°36′N. Anything else stays as it is."""
    found = isinstance(cell, str) and len(cell) <= LONGEST and ANGLE.fullmatch(_plain(cell).replace(",", "."))
    if not found or not (found["before"] or found["after"] or found["minutes"]):
        return cell
    before, minus, degrees, minutes, seconds, after = found.groups("0")
    size = float(degrees) + float(minutes) / 60 + float(seconds) / 3600
    return -size if minus or (before + after).upper() in ("S", "W") else size


def missing_code(values: Array) -> float | None:
    """A value such as −99.99 or 9999 that stands far from all the others."""
    known = values[~np.isnan(values)]
    for code in (known.min(initial=0), known.max(initial=0)):
        rest = known[known != code]
        if len(rest) >= 3 and CODE.fullmatch(f"{code:.15g}"):
            # A large positive value that occurs once may well be real.
            ranges = 0.5 if code < 0 or len(known) - len(rest) > 1 else 10
            if np.abs(rest - code).min() > ranges * np.ptp(rest):
                return float(code)
    return None
