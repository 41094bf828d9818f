"""How a domain of two or more dimensions is laid on the screen."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache, singledispatch
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .. import domains
from ..domains import Domain, Grid, Sphere, Torus
from ..domains.grid import product
from ..domains.sphere import from_angles, normalised
from ..domains.torus import wrap
from ..support.arrays import Array
from . import marks
from .marks import Box
from .parts import Axis, Chart, Limits, Mark
from .scales import FLOOR

FRAME = 1.02  # room round a map
TURN = np.linspace(0, 2 * np.pi, 181)[:, None]


class Projection(ABC):
    """A picture of a domain of two dimensions."""

    domain: ClassVar[Domain]
    box: ClassVar[Box]
    pixels: ClassVar[tuple[int, int]]  # rows, columns

    @abstractmethod
    def project(self, X: Array) -> Array:
        """Screen positions (m, 2); NaN for a point out of sight."""

    @abstractmethod
    def locate(self, xy: Array) -> Array:
        """The grid coordinates of screen positions; NaN outside the picture."""

    @abstractmethod
    def circle(self, centre: Array, radius: float) -> Array:
        """Points of the domain at this distance from `centre`."""

    @abstractmethod
    def along(self, segments: Array) -> Array:
        """Points (m, k, d) on the geodesic of each segment (m, 2, d)."""

    @property
    def outline(self) -> Array:
        return np.hstack([np.cos(TURN), np.sin(TURN)]) * [self.box.right, self.box.top]

    def coordinates(self, X: Array) -> Array:
        """The two numbers by which a table names each point."""
        return wrap(X)

    def path(self, curves: Array) -> Array:
        """Curves (m, k, d) as one polyline, broken between curves and where one leaves the picture."""
        xy = self.project(curves.reshape(-1, curves.shape[2])).reshape(*curves.shape[:2], 2)
        xy = np.pad(xy, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
        leaps = np.flatnonzero(np.abs(np.diff(xy, axis=0)).max(axis=1, initial=0) > self.box.top / 3)
        return np.insert(xy, leaps + 1, np.nan, axis=0)

    def paint(self, values: Array, grid: Grid) -> Array:
        """Values on a grid of the domain, as pixels."""
        return (_resampler(self, grid) @ values).reshape(self.pixels)


@dataclass(frozen=True)
class Square(Projection):
    domain: ClassVar[Domain] = Torus(2)
    box = Box(-0.5, -0.5, 0.5, 0.5)
    pixels = 128, 128

    @property
    def outline(self) -> Array:
        return np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) / 2

    def project(self, X: Array) -> Array:
        return wrap(X)

    def locate(self, xy: Array) -> Array:
        return xy

    def circle(self, centre: Array, radius: float) -> Array:
        return centre + radius * np.hstack([np.cos(TURN), np.sin(TURN)])

    def along(self, segments: Array) -> Array:
        start = segments[:, :1]
        step = np.diff(segments, axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):  # cut each to the square
            times = np.sort([(-0.4999 - start) / step, (0.4999 - start) / step], axis=0)
        enter, leave = (np.nanmax(times[0], axis=2).clip(0, 1), np.nanmin(times[1], axis=2).clip(0, 1))
        shares = enter + np.maximum(leave - enter, 0) * np.linspace(0, 1, _steps(segments))
        return start + shares[..., None] * step


@dataclass(frozen=True)
class Sheet(Square):
    """A square whose edges are not joined."""

    domain = domains.Box(2)

    def project(self, X: Array) -> Array:
        return np.where((np.abs(X) <= 0.5).all(axis=1, keepdims=True), X, np.nan)

    def coordinates(self, X: Array) -> Array:
        return X


class _OfSphere(Projection):
    domain = Sphere(3)

    def coordinates(self, X: Array) -> Array:
        """Longitude and latitude in degrees."""
        ring = np.hypot(X[:, 0], X[:, 1])
        return np.degrees(np.column_stack([np.arctan2(X[:, 1], X[:, 0]), np.arctan2(X[:, 2], ring)]))

    def circle(self, centre: Array, radius: float) -> Array:
        _, first, second = np.linalg.svd(centre[None])[2]
        return np.cos(radius) * centre + np.sin(radius) * (np.cos(TURN) * first + np.sin(TURN) * second)

    def along(self, segments: Array) -> Array:
        shares = np.linspace(0, 1, _steps(segments))[:, None]
        return normalised(segments[:, :1] + shares * np.diff(segments, axis=1))


@dataclass(frozen=True)
class Map(_OfSphere):
    """Hammer's equal-area projection."""

    box = Box(-2, -1, 2, 1)
    pixels = 128, 256

    def project(self, X: Array) -> Array:
        half = np.arctan2(X[:, 1], X[:, 0]) / 2
        ring = np.hypot(X[:, 0], X[:, 1])
        xy = np.column_stack([2 * ring * np.sin(half), X[:, 2]])
        return xy / np.sqrt(1 + ring * np.cos(half))[:, None]

    def locate(self, xy: Array) -> Array:
        x, y = xy.T
        squared = np.where((x / 2) ** 2 + y**2 <= 1, 2 - (x / 2) ** 2 - y**2, np.nan)
        root = np.sqrt(squared)
        return np.column_stack([np.arccos((y * root).clip(-1, 1)), 2 * np.arctan2(root * x / 2, squared - 1)])


@dataclass(frozen=True)
class Globe(_OfSphere):
    """The near side, seen from above a longitude and a latitude in degrees."""

    longitude: float
    latitude: float
    box = Box(-1, -1, 1, 1)
    pixels = 160, 160

    @property
    def _frame(self) -> Array:
        """Rows: right, up, and towards the viewer."""
        theta, phi = np.radians([90 - self.latitude, self.longitude])
        return from_angles(np.array([[np.pi / 2, phi + np.pi / 2], [theta - np.pi / 2, phi], [theta, phi]]))

    def project(self, X: Array) -> Array:
        seen = X @ self._frame.T
        return np.where(seen[:, 2:] >= 0, seen[:, :2], np.nan)

    def locate(self, xy: Array) -> Array:
        depth = 1 - np.square(xy).sum(axis=1)
        X = np.column_stack([xy, np.sqrt(np.where(depth >= 0, depth, np.nan))]) @ self._frame
        return np.column_stack([np.arccos(X[:, 2].clip(-1, 1)), np.arctan2(X[:, 1], X[:, 0])])


@dataclass(frozen=True)
class Surface:
    """The domain itself, or its slice along `axes` with every other coordinate at `offset`."""

    projection: Projection
    d: int
    axes: tuple[int, ...]
    offset: float = 0
    radius: float = 1  # of a sphere's slice

    @property
    def is_slice(self) -> bool:
        return len(self.axes) < self.d

    @property
    def unturned(self) -> Surface:
        """The same slice for every way of looking at it."""
        return replace(self, projection=Map()) if isinstance(self.projection, Globe) else self

    def lift(self, flat: Array) -> Array:
        X = np.full((len(flat), self.d), self.offset, float)
        X[:, self.axes] = self.radius * flat
        return X

    def flatten(self, X: Array) -> Array:
        """The point of the picture that is nearest to each point of the domain."""
        flat = X[:, self.axes]
        return normalised(flat + 1e-150) if isinstance(self.projection, _OfSphere) else flat

    def dots(self, name: str, X: Array, colour: str, label: str = "", **style: Any) -> Mark:
        flat = self.flatten(X)
        x, y = self.projection.project(flat).T
        return marks.dots(name, x, y, colour, label, **style).with_rows(*self.projection.coordinates(flat).T)

    def lines(self, name: str, curves: Array, colour: str, label: str = "", width: float = 1) -> Mark:
        x, y = self.projection.path(curves).T
        return marks.line(name, x, y, colour, label, width=width).as_decoration()

    def image(
        self, name: str, values: Array, size: int, colours: str, limits: Limits, label: str = ""
    ) -> Mark:
        """Values on the grid of this size. A table gets those, and not the pixels between them."""
        grid = self.projection.domain.grid(size)
        mark = marks.image(
            name, self.projection.paint(values, grid), self.projection.box, colours, limits, label
        )
        return mark.with_rows(*_named_nodes(self.unturned.projection, grid).T, values)

    def image_of_size(self, name: str, signed: Array, size: int, colours: str, label: str) -> Mark:
        """|signed|, taken after interpolation so that its zeros stay sharp."""
        limits = 0, max(float(np.abs(np.nan_to_num(signed)).max()), FLOOR)
        mark = self.image(name, signed, size, colours, limits, label)
        assert mark.rows
        pixels = np.abs(mark.data["image"])
        return replace(mark, data={**mark.data, "image": pixels}, rows=(*mark.rows[:2], np.abs(signed)))

    def chart(self, caption: str, *drawn: Mark) -> Chart:
        box = self.projection.box
        x, y = self.projection.outline.T
        frame = marks.line("frame", x, y, "faint", width=2).as_decoration()
        return Chart(
            (*drawn, frame),
            Axis("", (FRAME * box.left, FRAME * box.right)),
            Axis("", (FRAME * box.bottom, FRAME * box.top)),
            caption,
            is_map=True,
            gesture="turn" if isinstance(self.projection, Globe) else "",
        )


class Viewpoint(NamedTuple):
    globe: Globe | None = None  # how a sphere is seen, if not as a map
    axis: int = 1  # the first coordinate that varies across a slice
    offset: float = 0  # of a slice, from −1/2 to 1/2


@singledispatch
def surface_of(domain: Domain, viewpoint: Viewpoint) -> Surface | None:
    """None for a domain of one dimension, which is drawn as a graph."""
    return None


@surface_of.register
def _(domain: Torus, viewpoint: Viewpoint) -> Surface | None:
    return _sliced(Square(), domain.d, viewpoint) if domain.d > 1 else None


@surface_of.register
def _(domain: domains.Box, viewpoint: Viewpoint) -> Surface | None:
    return _sliced(Sheet(), domain.d, viewpoint) if domain.d > 1 else None


@surface_of.register
def _(domain: Sphere, viewpoint: Viewpoint) -> Surface | None:
    return _sliced(viewpoint.globe or Map(), domain.d, viewpoint)


def _sliced(projection: Projection, d: int, viewpoint: Viewpoint) -> Surface:
    shown = projection.domain.d
    if d == shown:
        return Surface(projection, d, tuple(range(d)))
    axes = tuple((viewpoint.axis - 1 + i) % d for i in range(shown))
    if isinstance(projection, Square):
        return Surface(projection, d, axes, viewpoint.offset)
    # On a sphere, offset ±1/2 takes the slice 90% of the way to where it shrinks to a point.
    away = 1.8 * viewpoint.offset
    return Surface(projection, d, axes, away / (d - shown) ** 0.5, (1 - away**2) ** 0.5)


def _steps(segments: Array) -> int:
    return int(np.clip(3000 / max(len(segments), 1), 4, 48))


@lru_cache(maxsize=12)
def _named_nodes(projection: Projection, grid: Grid) -> Array:
    return projection.coordinates(grid.points)


@lru_cache(maxsize=12)
def _resampler(projection: Projection, grid: Grid) -> csr_array:
    """Bilinear weights from the nodes to the pixels. The last axis is periodic."""
    (left, bottom, right, top) = projection.box
    (rows, columns) = projection.pixels
    ys = bottom + (top - bottom) * (np.arange(rows) + 0.5) / rows
    xs = left + (right - left) * (np.arange(columns) + 0.5) / columns
    place = (projection.locate(product(ys, xs)[:, ::-1]) - [a[0] for a in grid.axes]) / grid.steps
    corner = np.floor(np.nan_to_num(place)).astype(np.int32)
    corners = product(*[np.arange(2.0)] * 2).astype(np.int32)
    nodes = np.ravel_multi_index(tuple((corner[:, None] + corners).T), grid.shape, mode="wrap").T
    weights = np.abs(1 - corners - (place - corner)[:, None]).prod(axis=2)
    starts = np.arange(0, nodes.size + 1, 4)
    return csr_array((weights.ravel(), nodes.ravel(), starts), (rows * columns, len(grid.points)))


def line_limits(domain: Domain) -> Limits:
    """The stretch of a one-dimensional domain in which samples are drawn."""
    half = -float(domain.from_cube(np.zeros((1, 1)))[0, 0])
    return -half, half
