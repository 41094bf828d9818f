"""Array types, and the checks that turn what a user passes into them."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

type Array = NDArray[np.float64]
type Indices = NDArray[np.intp]
EPS = float(np.finfo(float).eps)


def finite_array(values: ArrayLike, name: str) -> Array:
    """A float64 copy of `values`, all real and finite."""
    if np.ma.is_masked(values):
        row = np.argwhere(np.atleast_1d(np.ma.getmaskarray(values)))[0][0]
        raise InputError(f"Row {row} of {name} is masked. Leave the masked rows out.")
    try:
        given = np.asarray(values)
        if np.iscomplexobj(given):
            raise TypeError("they are complex")
        if _holds_times(given):
            raise TypeError("they are dates or durations, so divide their differences by a unit of time")
        array = given.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a rectangular array of real numbers: {error}.") from None
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0][0]
        kind = "NaN" if np.isnan(np.atleast_1d(array)[row]).any() else "an infinite value"
        raise InputError(f"{name} must be finite, but row {row} holds {kind}.")
    return array


def finite_vector(values: ArrayLike, length: int, name: str) -> Array:
    """One finite value per point, given with shape (length,) or (length, 1)."""
    array = finite_array(values, name)
    if array.shape not in ((length,), (length, 1)):
        raise InputError(
            f"{name} must hold one value for each of the {length} points, but has shape {array.shape}."
        )
    return array.reshape(length)


def real_number(value: Any, name: str, low: float, high: float = math.inf) -> float:
    """`value` as a float in [low, high]."""
    if not _is_real(value) or not low <= value <= high:
        limits = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise InputError(f"{name} must be a number {limits}, not {value!r}.")
    return float(value)


def whole_number(value: Any, name: str, low: int, high: int) -> int:
    """`value` as an int in [low, high]."""
    if not _is_real(value) or not low <= value <= high or value % 1:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)


def chunks(count: int, width: int, budget: int) -> Iterator[slice]:
    """Slices of `count` rows of `width` entries, with about `budget` entries in each."""
    step = max(1, budget // max(width, 1))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def _holds_times(array: NDArray[Any]) -> bool:
    """NumPy would turn them into counts of whatever unit they happen to have."""
    if array.dtype == object:
        return any(isinstance(value, np.datetime64 | np.timedelta64) for value in array.flat)
    return array.dtype.kind in "mM"


def _is_real(value: object) -> bool:
    # int and float come first because the abstract class is slow to check.
    return isinstance(value, (int, float, Real)) and not isinstance(value, (bool, np.timedelta64))
