"""How positions in a table's own units lie on a domain."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..domains import Box, Domain, Interval, Sphere, Torus
from ..domains.grid import product
from ..domains.sphere import from_angles
from ..support.arrays import Array, finite_array
from ..support.errors import InputError

type Period = ArrayLike | None
type Values = tuple[float, ...]

DAY = np.timedelta64(1, "D")
EPOCH = np.datetime64("1970-01-01")
DAYS_IN_YEAR = 365.2425
MARGIN = 0.1  # of the data's range, between them and each face of a box
REGION = 35  # degrees from their middle within which points are drawn on a flat map


@dataclass(frozen=True)
class Frame(ABC):
    """`low` and `high` bound the table's positions. Dates count as days since 1970."""

    names: tuple[str, ...]
    low: Values
    high: Values
    has_dates: bool
    is_on_earth: ClassVar[bool] = False

    @property
    @abstractmethod
    def domain(self) -> Domain: ...

    @abstractmethod
    def _placed(self, X: Array) -> Array: ...

    def place(self, X: ArrayLike) -> Array:
        """Points of the domain. Where it ends, positions beyond it go to its edge."""
        return self.domain.confine(self._placed(as_numbers(X)))

    def covers(self, X: ArrayLike) -> np.ndarray:
        placed = self._placed(as_numbers(X))
        return self.domain.distance(placed, self.domain.confine(placed)) < 1e-9

    def grid(self, count: int) -> np.ndarray:
        """About this many positions in even steps over the table's range."""
        side = max(round(count ** (1 / len(self.low))), 2)
        axes = [_even(low, high, side, self.has_dates) for low, high in zip(self.low, self.high, strict=True)]
        X = product(*axes)
        return as_dates(X[:, 0]) if self.has_dates else X

    def axis(self, name: str) -> tuple[str, tuple[float, float]]:
        """For a graph: its label, and the offset and scale that lead from the domain to it."""
        if self.domain.dim > 1:
            return name, (0.0, 1.0)
        low, high = self._placed(np.array([self.low, self.high]))[:, 0]
        start = self.low[0]
        span = self.high[0] - start
        if self.has_dates and span > 2 * DAYS_IN_YEAR:
            name, start, span = "year", 1970 + start / DAYS_IN_YEAR, span / DAYS_IN_YEAR
        elif self.has_dates:
            name, start = f"days since {EPOCH + int(start // 1) * DAY}", start % 1
        scale = span / float(high - low)
        return name, (start - float(low) * scale, scale)


@dataclass(frozen=True)
class Stretch(Frame):
    """The range of x becomes [−1, 1]."""

    domain = Interval()

    def _placed(self, X: Array) -> Array:
        return _centred(X, self.low, self.high) * 2


@dataclass(frozen=True)
class Cuboid(Frame):
    """Each column's range, with a margin, becomes a side of the box."""

    margin: float = MARGIN

    @property
    def domain(self) -> Box:
        return Box(len(self.low))

    def _placed(self, X: Array) -> Array:
        return _centred(X, self.low, self.high) / (1 + 2 * self.margin)


@dataclass(frozen=True)
class Cycle(Frame):
    """One period from `low` on goes once round."""

    period: Values

    @property
    def domain(self) -> Torus:
        return Torus(len(self.low))

    def place(self, X: ArrayLike) -> Array:
        # Whole periods go first, while it is still known how coarsely x was rounded.
        turns = self.domain.sites(as_numbers(X) / self.period)
        return self.domain.confine(turns - np.divide(self.low, self.period) % 1 - 0.5)

    def _placed(self, X: Array) -> Array:
        return (X - self.low) / self.period - 0.5


@dataclass(frozen=True)
class Year(Frame):
    """Each calendar year goes once round."""

    domain = Torus(1)

    def axis(self, name: str) -> tuple[str, tuple[float, float]]:
        return "day of the year", (183.5, 365.0)

    def _placed(self, X: Array) -> Array:
        year = as_dates(X).astype("datetime64[Y]")
        start, end = (as_numbers(each) for each in (year, year + np.timedelta64(1, "Y")))
        return (X - start) / (end - start) - 0.5


@dataclass(frozen=True)
class Earth(Frame):
    """Latitude and longitude in degrees."""

    domain = Sphere(3)
    is_on_earth = True

    def _placed(self, X: Array) -> Array:
        return on_sphere(X)


@dataclass(frozen=True)
class Region(Frame):
    """A square map that keeps distances and bearings from its centre. `side` is in radians."""

    centre: Values
    side: float
    domain = Box(2)
    is_on_earth = True

    def flat(self, points: Array) -> Array:
        """Points of the sphere, on the map: east, then north."""
        latitude, longitude = self.centre
        east, north, up = on_sphere(np.array([[0, longitude + 90], [latitude + 90, longitude], self.centre]))
        across = np.stack([points @ east, points @ north], axis=-1)
        angle = np.arctan2(np.linalg.norm(across, axis=-1), points @ up)[..., None]
        return across / np.sinc(angle.clip(max=3) / np.pi) / self.side

    def _placed(self, X: Array) -> Array:
        return self.flat(on_sphere(X))


FRAMES: dict[str, type[Frame]] = {
    kind.__name__.lower(): kind for kind in (Stretch, Cuboid, Cycle, Year, Earth, Region)
}


def frame_around(kind: str, X: ArrayLike, period: Period = None, names: tuple[str, ...] = ()) -> Frame:
    """For one of a `Table`'s kinds."""
    numbers = as_numbers(X)
    low, high = (tuple(each.tolist()) for each in (numbers.min(axis=0), numbers.max(axis=0)))
    common = names, low, high, np.asarray(X).dtype.kind == "M"
    match kind:
        case "interval":
            return Stretch(*common)
        case "year":
            return Year(*common)
        case "periodic":
            return Cycle(*common, _periods(numbers, period))
        case "globe":
            return _region(numbers, names) or Earth(names, (-90.0, -180.0), (90.0, 180.0), False)
    return Cuboid(*common)


def as_numbers(X: Any) -> Array:
    """Shape (n, d). Dates and durations become days."""
    given = X if np.ma.is_masked(X) else np.asarray(X)
    if given.dtype.kind in "mM":
        given = (given - EPOCH if given.dtype.kind == "M" else given) / DAY
    numbers = finite_array(given, "X")
    return numbers[:, None] if numbers.ndim == 1 else numbers


def as_dates(days: Array) -> np.ndarray:
    return EPOCH + np.rint(days * 86_400_000).astype(np.int64).astype("timedelta64[ms]")


def on_sphere(X: Array) -> Array:
    """Rows of latitude and longitude in degrees. Each pole and the date line have one spelling."""
    longitude = np.where(np.abs(X[:, 0]) == 90, 0, (X[:, 1] + 180) % 360 - 180)
    return from_angles(np.radians(np.column_stack([90 - X[:, 0], longitude])))


def _centred(X: Array, low: Values, high: Values) -> Array:
    span = np.subtract(high, low)
    return (X - np.add(high, low) / 2) / np.where(span, span, np.inf)


def _periods(X: Array, given: Period) -> Values:
    """Unless they are given, the last row is one usual step short of the first."""
    if given is None:
        steps = (np.diff(np.unique(column)) for column in X.T)
        return tuple(float(each.sum() + np.median(each)) if len(each) else 1.0 for each in steps)
    periods = as_numbers(np.ravel(given)).ravel()
    if len(periods) not in (1, X.shape[1]) or periods.min() <= 0:
        raise InputError(f"period must be a positive number, or one for each column, not {given!r}.")
    return tuple(np.resize(periods, X.shape[1]).tolist())


def _region(X: Array, names: tuple[str, ...]) -> Region | None:
    points = on_sphere(X)
    x, y, z = points.mean(axis=0)
    towards = np.degrees(np.arctan2(y, x))
    eastward = (X[:, 1] - towards + 180) % 360 - 180 + towards  # unbroken across the date line
    low, high = ((float(end(X[:, 0])), float(end(eastward))) for end in (np.min, np.max))
    is_polar = high[1] - low[1] > 180
    centre = (np.degrees(np.arctan2(z, np.hypot(x, y))), towards) if is_polar else np.add(low, high) / 2
    latitude, longitude = float(np.clip(centre[0], -89.9, 89.9)), float(centre[1])
    offsets = Region(names, low, high, False, (latitude, longitude), 1).flat(points)
    if np.degrees(np.linalg.norm(offsets, axis=1).max()) > REGION:
        return None
    side = 2 * (1 + 2 * MARGIN) * float(np.abs(offsets).max())
    return Region(names, low, high, False, (latitude, longitude), side or 1.0)


def _even(low: float, high: float, count: int, is_days: bool) -> Array:
    """The multiples of a round step that lie between the ends."""
    rough = (high - low) / max(count - 1, 1)
    if count <= 3 or not rough:
        return np.unique(np.linspace(low, high, count))
    unit = 10 ** np.floor(np.log10(rough))
    steps = [1 / 86_400, 1 / 1440, 1 / 24, 1] if is_days and rough < 1 else [unit, 2 * unit, 5 * unit]
    step = max((each for each in steps if each <= rough), default=rough)
    return np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step
