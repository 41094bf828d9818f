"""What to draw, as plain data. A figure is shown live by `live` and written to a file by `export`."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from minnorm_core.support.arrays import Array

from .markup import plain

FLOOR = 1e-16  # where a log axis draws zero


@dataclass(frozen=True)
class Style:
    """Everything about a mark that stays the same while its data change."""

    kind: str  # line, dots, band, text, image or readings
    colour: str = "ink"  # a role of the theme, or for an image a colour map
    size: float = 2
    alpha: float = 1
    shape: str = ""  # a line's dash, a dot's marker, or a text's alignment
    floating: bool = False  # on a layer of its own, so that moving it repaints nothing else


@dataclass(frozen=True, eq=False)
class Mark:
    style: Style
    data: Mapping[str, ArrayLike]
    label: str = ""  # for the legend; may hold $…$
    limits: tuple[float, float] = (0, 1)  # of an image's colours


def line(
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    label: str = "",
    width: float = 2,
    dash: str = "solid",
    alpha: float = 1,
) -> Mark:
    return Mark(Style("line", colour, width, alpha, dash), {"x": x, "y": y}, label)


def dots(
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    label: str = "",
    size: float = 7,
    marker: str = "circle",
    alpha: float = 1,
) -> Mark:
    return Mark(Style("dots", colour, size, alpha, marker), {"x": x, "y": y}, label)


def path(xy: Array, colour: str, label: str = "", width: float = 2) -> Mark:
    """A line through rows (x, y)."""
    return line(xy[:, 0], xy[:, 1], colour, label, width)


def points(
    xy: Array, colour: str, label: str = "", size: float = 7, marker: str = "circle", alpha: float = 1
) -> Mark:
    return dots(xy[:, 0], xy[:, 1], colour, label, size, marker, alpha)


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, label: str = "", alpha: float = 0.2
) -> Mark:
    """The area between two curves. NaN in either makes a gap."""
    x, low, high = np.broadcast_arrays(*(np.asarray(v, float) for v in (x, low, high)))
    known = np.flatnonzero(np.isfinite(low + high))
    runs = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    xs = [np.concatenate([x[run], x[run[::-1]], [np.nan]]) for run in runs]
    ys = [np.concatenate([low[run], high[run[::-1]], [np.nan]]) for run in runs]
    return Mark(Style("band", colour, 0, alpha), {"x": np.concatenate(xs), "y": np.concatenate(ys)}, label)


def spans(
    intervals: ArrayLike, y: tuple[float, float], colour: str, label: str = "", alpha: float = 0.2
) -> Mark:
    """Vertical strips over rows (start, end)."""
    x = np.reshape(intervals, (-1, 2))[:, [0, 1, 1]] + [0, 0, np.nan]
    return band(x.ravel(), y[0] + 0 * x.ravel(), y[1], colour, label, alpha)


def rules(
    x: ArrayLike,
    y: tuple[float, float],
    colour: str,
    label: str = "",
    width: float = 1.5,
    dash: str = "solid",
) -> Mark:
    """Vertical lines."""
    return line(np.repeat(x, 3), np.tile([*y, np.nan], np.size(x)), colour, label, width, dash)


def floating(*marks: Mark) -> Iterator[Mark]:
    return (replace(mark, style=replace(mark.style, floating=True)) for mark in marks)


def text(x: ArrayLike, y: ArrayLike, words: list[str], colour: str = "muted", align: str = "left") -> Mark:
    return Mark(Style("text", colour, shape=align), {"x": x, "y": y, "text": words})


def image(
    values: Array,
    box: tuple[float, float, float, float],
    colours: str,
    limits: tuple[float, float],
    label: str = "",
) -> Mark:
    """Rows run upward over box = (left, bottom, right, top). NaN is transparent."""
    left, bottom, right, top = box
    data: dict[str, ArrayLike] = {
        "image": values,
        "x": [left],
        "y": [bottom],
        "dw": [right - left],
        "dh": [top - bottom],
    }
    return Mark(Style("image", colours), data, label, limits)


def readings(x: ArrayLike, y: ArrayLike, columns: Mapping[str, ArrayLike]) -> Mark:
    """Values shown on hover and written to CSV, in one named column each."""
    return Mark(Style("readings"), {"x": x, "y": y, **columns})


@dataclass(frozen=True)
class Axis:
    label: str
    limits: tuple[float, float]
    log: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    """One pair of axes. Without axes it is a map, drawn to scale round its last mark."""

    marks: tuple[Mark, ...]
    x: Axis | None = None
    y: Axis | None = None
    caption: str = ""
    share: int = 1  # of the figure's width
    gesture: str = ""  # "tap", "turn" or "edit": what the pointer does besides zooming


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    charts: tuple[Chart, ...]
    summary: str  # for screen readers
    linked: bool = False  # whether the charts zoom together
    note: str = field(default="")


def series(
    x: Axis,
    y_label: str,
    at: ArrayLike,
    lines: Mapping[str, tuple[ArrayLike, str, str]],
    *more: Mark,
    most: float = 1e22,
    caption: str = "",
) -> Chart:
    """Curves on a log axis, by label: (values, colour, dash). All of them can be read on hover."""
    y = log_limits(*(values for values, _, _ in lines.values()), most=most)
    drawn = (line(at, values, colour, label, 2.25, dash) for label, (values, colour, dash) in lines.items())
    table = {x.label.split()[-1]: at} | {plain(label): values for label, (values, _, _) in lines.items()}
    read = readings(at, np.full(np.size(at), height(y, 0.5)), table)
    return Chart((*more, *drawn, read), x, Axis(y_label, y, log=True), caption)


def log_limits(*values: ArrayLike, most: float = 1e22) -> tuple[float, float]:
    """Limits in half decades that hold the values, so that they seldom move."""
    flat = np.concatenate([np.empty(0), *(np.ravel(np.asarray(v, float)) for v in values)])
    flat = np.where(flat == 0, FLOOR, flat)[np.isfinite(flat)].clip(1e-30, most)
    if not len(flat):
        return 1e-3, 10.0
    low, high = 2 * np.log10([flat.min() / 1.3, flat.max() * 1.3])
    return 10 ** (math.floor(low) / 2), 10 ** (max(math.ceil(high), math.floor(low) + 2) / 2)


def padded(values: ArrayLike, margin: float = 0.05) -> tuple[float, float]:
    values = np.asarray(values, float)
    low, high = float(values.min()), float(values.max())
    room = margin * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
    return low - room, high + room


def height(limits: tuple[float, float], share: float) -> float:
    """The value that lies this share of the way up a log axis."""
    return float(limits[0] * (limits[1] / limits[0]) ** share)
