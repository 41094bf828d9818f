"""Fast evaluation of a function of squared distance that is singular only at 0."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.polynomial import chebyshev, legendre, polynomial

from ..support.arrays import EPS, Array

OCTAVES = 108  # down to distances that only the rounding of a coordinate can make
NODES = 26  # per octave: such functions converge like 5.8^−NODES there
BITS = 8  # 2^BITS panels per octave
DEGREE = 4
SHIFT = 52 - BITS


class Table:
    """A piecewise polynomial for f on [0, 2^top], constant beyond.

    The panels are geometric, so the leading bits of a float are the index of its panel and no
    logarithm or search is needed. `error` is the largest deviation found, relative to f(0).
    """

    def __init__(self, f: Callable[[Array], Array], top: int) -> None:
        lows = 2.0 ** np.arange(top - OCTAVES, top)[:, None]
        nodes, refine, to_powers = _layout()
        z = lows * nodes
        values = f(np.append(z, [0, 2.0**top]))
        coarse = values[:-2].reshape(z.shape)
        ends = values[-2:]
        fine = ((coarse - coarse[:, :1]) @ refine).reshape(OCTAVES, -1, DEGREE + 1)
        powers = (fine - fine[..., :1]) @ to_powers
        powers[..., 0] += fine[..., 0] + coarse[:, :1]
        powers /= (lows[..., None] / 2**BITS) ** np.arange(DEGREE + 1)
        constants = np.outer(ends, np.eye(DEGREE + 1)[0])
        self._powers = np.vstack([constants[0], powers.reshape(-1, DEGREE + 1), constants[1]]).T.copy()
        self._first = int(lows[0].view(np.int64)[0] >> SHIFT) - 1
        self.error = max(4 * EPS, float(np.abs(self(z) - coarse).max() / abs(ends[0])))

    def __call__(self, z: Array) -> Array:
        panel = z.view(np.int64) >> SHIFT
        offset = z - (panel << SHIFT).view(float)
        panel -= self._first
        out = self._powers[-1].take(panel, mode="clip")
        for row in self._powers[-2::-1]:
            out *= offset
            out += row.take(panel, mode="clip")
        return out


@cache
def _layout() -> tuple[Array, Array, Array]:
    """Nodes in [1, 2], the map from their values to every panel's nodes, and from those to powers."""
    coarse = chebyshev.chebpts1(NODES)
    local = (chebyshev.chebpts1(DEGREE + 1) + 1) / 2
    fine = (np.arange(2**BITS)[:, None] + local).ravel() / 2 ** (BITS - 1) - 1
    to_series = np.linalg.inv(chebyshev.chebvander(coarse, NODES - 1))
    refine = chebyshev.chebvander(fine, NODES - 1) @ to_series
    return (coarse + 3) / 2, refine.T, np.linalg.inv(polynomial.polyvander(local, DEGREE)).T


@cache
def gauss_rule(count: int) -> tuple[Array, Array]:
    """Gauss–Legendre nodes and weights on [0, 1]."""
    nodes, weights = legendre.leggauss(count)
    return (nodes + 1) / 2, weights / 2


def dyadic_rule(end: float, octaves: int, count: int = 14) -> tuple[Array, Array]:
    """A rule for ∫ over [end / 2^octaves, end] of a function that is singular at 0."""
    nodes, weights = gauss_rule(count)
    lows = end * 2.0 ** -np.arange(1, octaves + 1)[:, None]
    return (lows * (1 + nodes)).ravel(), (lows * weights).ravel()


def exponent_above(value: float) -> int:
    return math.ceil(math.log2(value))
