"""Random right-hand sides. How their solutions grow is how rounding errors grow."""

from functools import cache

import numpy as np

from ..support.arrays import EPS, Array

PROBES = 4
ROUNDING = 8 * EPS  # in one entry of the design, with a margin


def probes(length: int) -> Array:
    return _normal(1 << int(length).bit_length())[:length]


def rms(values: Array) -> Array:
    """Root mean square over the probes, on the last axis."""
    return np.sqrt(np.square(values).sum(axis=-1) / PROBES)


def squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


@cache
def _normal(length: int) -> Array:
    return np.random.Generator(np.random.PCG64(0)).standard_normal((length, PROBES))
