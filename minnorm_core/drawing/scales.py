"""Axes and their limits, and the chart of curves on a log axis that most studies draw."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import Array
from .marks import readings
from .parts import Axis, Chart, Limits, Mark
from .text import plain

FLOOR = 1e-16  # where a log axis draws zero
LOG_RANGE = 1e-30, 1e22  # beyond it, a curve leaves the picture
ROOM = 1.3  # as a factor, at each end of a log axis


def log_limits(*values: ArrayLike) -> Limits:
    """Limits in half decades that hold the values, so that they seldom move."""
    flat = np.concatenate([np.empty(0), *map(np.ravel, values)])
    flat = np.where(flat == 0, FLOOR, flat)[np.isfinite(flat)].clip(*LOG_RANGE)
    if not len(flat):
        return 1e-3, 10.0
    low = math.floor(2 * math.log10(flat.min() / ROOM)) / 2
    high = math.ceil(2 * math.log10(flat.max() * ROOM)) / 2
    return 10**low, 10 ** max(high, low + 1)


def padded(values: ArrayLike, margin: float = 0.05) -> Limits:
    known = np.asarray(values, float)
    known = known[np.isfinite(known)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 1)
    is_flat = high - low <= 1e-9 * abs(high)
    room = margin * ((abs(high) or 1) if is_flat else high - low)
    return low - room, high + room


def height(limits: Limits, share: float) -> float:
    """The value that lies this share of the way up a log axis."""
    return float(limits[0] * (limits[1] / limits[0]) ** share)


def p_axis(last: int) -> Axis:
    """With room on the right for p = ∞."""
    return Axis("parameters p", (0.9, 1.25 * last), log=True)


def log_axis(label: str, values: Array) -> Axis:
    return Axis(label, (float(np.min(values)) / 1.4, float(np.max(values)) * 1.4), log=True)


def error_label(q: float) -> str:
    return {math.inf: "largest error", 2: "L² error", 1: "L¹ error"}.get(q, f"error in the {q:g}-norm")


def series(x: Axis, y_label: str, *curves: Mark) -> Chart:
    """Curves over the same x on a log axis. All of them can be read on hover."""
    y = log_limits(*(curve.data["y"] for curve in curves))
    at = curves[0].data["x"]
    columns = {x.label: at} | {plain(curve.label): curve.data["y"] for curve in curves if curve.is_drawn}
    return Chart((*curves, readings(at, columns, y)), x, Axis(y_label, y, log=True))
