"""From the interpolant at p = n to its neighbours, by short recurrences in extended precision.

Going down, each fit loses a polynomial that is orthogonal on the samples. Going up, it loses its
component along a new function that vanishes on them. Both kinds follow from the last few of their
kind by one multiplication by t, so a step costs a few operations for each mode.
"""

import sys
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
lazy from flint import arb

from ...linalg import NullChain
from ...support.arrays import Array
from .families import Family, Vector, padded


class Summit(NamedTuple):
    """What the recurrences start from, at p = n."""

    fits: list[Vector]  # one for each set of data
    nulls: list[Vector]  # ending with modes n, n + 1, …
    orthogonal: list[Vector]  # on the samples, ending with modes n − 1, n − 2, …
    lost_in_descent: int  # bits: an error in the coefficients must be small beside every value
    lost_in_ascent: int

    @classmethod
    def of(cls, family: Family, data: list[Vector]) -> Summit:
        n = len(data[0])
        nulls = [family.null(n + k) for k in range(family.width)]
        annihilators = [family.annihilator(n - 1 - k) for k in range(family.width)]
        found = [_shortened(c, nulls[::-1]) for c in family.interpolants([*data, *annihilators])]
        orthogonal: list[Vector] = []
        for c in found[len(data) :]:
            orthogonal.append(_shortened(c, orthogonal))
        values = sorted(_log_size([value]) for value in annihilators[0])
        size = _log_size(orthogonal[0])
        growth = max(size - values[-1], 0)
        return cls(found[: len(data)], nulls, orthogonal, growth + max(size - values[1], 0), growth)

    @property
    def accuracy(self) -> int:
        """The bits of the least accurate of them that interval arithmetic vouches for."""
        return min(map(_accurate_bits, (*self.fits, *self.nulls, *self.orthogonal)))


def descend(family: Family, summit: Summit, first: int) -> Array:
    """The least-squares fits for p = first … n, shape (data, count, n)."""
    fits = summit.fits
    n = len(fits[0])
    table = np.zeros((len(fits), n - first + 1, n))
    table[:, -1] = fits
    recent = deque(summit.nulls[::-1], maxlen=2 * family.width)
    for step, p in enumerate(range(n - 1, first - 1, -1)):
        if step < family.width:
            recent.append(summit.orthogonal[step])
        else:
            recent.append(_shortened(family.times_t(recent[family.width]), list(recent), exact=False))
        fits = [_shortened(c, [recent[-1]], exact=False) for c in fits]
        table[:, p - first, :p] = fits
    return table


def ascend(family: Family, summit: Summit, last: int) -> NullChain:
    """The fits of smallest L² norm for p = n … last."""
    n = len(summit.fits[0])
    fits = [padded(c, last) for c in summit.fits]
    nulls = np.zeros((last - n, last))
    amounts = np.zeros((last - n, len(fits)))
    recent: deque[Vector] = deque(maxlen=2 * family.width)
    for k in range(last - n):
        u = summit.nulls[k].copy() if k < family.width else family.times_t(recent[-family.width])
        for earlier in recent:
            _remove(earlier, u)
        u *= (u @ u).mid().rsqrt()
        recent.append(u)
        nulls[k, : len(u)] = u
        amounts[k] = [_remove(u, c) for c in fits]
    return NullChain(nulls, amounts, np.array(fits, float))


def _remove(unit: Vector, c: Vector) -> float:
    """Take from c its component along a unit vector, and return its size."""
    head = c[: len(unit)]
    amount = (head @ unit).mid()
    head -= unit * amount
    return float(amount)


def _shortened(c: Vector, others: list[Vector], exact: bool = True) -> Vector:
    """c less the multiples of ever shorter vectors that cancel its last coefficients."""
    for other in others:
        if len(c) == len(other):
            ratio = c[-1] / other[-1] if exact else c[-1].mid() / other[-1].mid()
            c = c[:-1] - other[:-1] * ratio
    return c


def _accurate_bits(c: Vector) -> int:
    if not all(each.is_finite() for each in c):
        return 0
    radii = [each.rad() for each in c]
    return _log_size(c) - _log_size(radii) if any(radii) else sys.maxsize


def _log_size(numbers: Iterable[arb]) -> int:
    """log₂ of the largest, which may be beyond float64."""
    largest = max(abs(each).mid() for each in numbers)
    mantissa, exponent = largest.man_exp() if largest.is_finite() else (0, 0)
    return int(exponent) + int(mantissa).bit_length()
