"""The kinds of mark. In all of them NaN leaves a gap."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import Array
from .parts import Limits, Mark, Style


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


def line(
    name: str,
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    label: str = "",
    *,
    width: float = 2.25,
    dash: str = "solid",
    alpha: float = 1,
) -> Mark:
    return Mark(name, Style("line", colour, width, alpha, dash), _columns(x=x, y=y), label)


def dots(
    name: str,
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    label: str = "",
    *,
    size: float = 7,
    marker: str = "circle",
    alpha: float = 1,
) -> Mark:
    return Mark(name, Style("dots", colour, size, alpha, marker), _columns(x=x, y=y), label)


def band(
    name: str, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, label: str = "", alpha: float = 0.2
) -> Mark:
    """The area between two curves."""
    x, low, high = np.broadcast_arrays(x, low, high)
    return Mark(name, Style("band", colour, 0, alpha), _columns(x=x, y=low, high=high), label)


def spans(
    name: str, intervals: ArrayLike, y: Limits, colour: str, label: str = "", alpha: float = 0.2
) -> Mark:
    """Vertical strips over rows (start, end)."""
    x = np.reshape(intervals, (-1, 2))[:, [0, 1, 1]].ravel()
    low = np.resize([y[0], y[0], np.nan], len(x))
    return band(name, x, low, y[1], colour, label, alpha).as_decoration()


def rules(
    name: str, x: ArrayLike, y: Limits, colour: str, *, width: float = 1.5, dash: str = "solid"
) -> Mark:
    """Vertical lines."""
    heights = np.tile([*y, np.nan], np.size(x))
    return line(name, np.repeat(x, 3), heights, colour, width=width, dash=dash).as_decoration()


def text(name: str, x: float, y: float, words: str, colour: str = "muted", align: str = "left") -> Mark:
    """Nothing is drawn if there are no words."""
    count = 1 if words else 0
    data = _columns(x=np.full(count, x), y=np.full(count, y)) | {"text": [words] * count}
    return Mark(name, Style("text", colour, shape=align), data, rows=())


def image(name: str, values: Array, box: Box, colours: str, limits: Limits, label: str = "") -> Mark:
    """Its rows run upward."""
    place = _columns(x=[box.left], y=[box.bottom], dw=[box.right - box.left], dh=[box.top - box.bottom])
    return Mark(name, Style("image", colours), place | {"image": values}, label, limits)


def readings(x: ArrayLike, columns: Mapping[str, ArrayLike], y: Limits) -> Mark:
    """Values that are shown on hover, in one named column each."""
    data = _columns(x=x, y=np.full(np.size(x), y[0])) | _columns(**columns)
    return Mark("readings", Style("readings"), data, rows=())


def _columns(**columns: ArrayLike) -> dict[str, Array]:
    return {name: np.asarray(values, float) for name, values in columns.items()}
