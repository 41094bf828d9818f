"""The kernels that random features tend to."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from ..bases import RandomFeatures
from ..support.arrays import Array
from .sphere import neural_tangent_kernel


def limiting_kernel(basis: RandomFeatures, X: Array, Z: Array) -> Array:
    u, v = basis.inputs(X), basis.inputs(Z)
    if basis.kind == "fourier":
        r = cdist(u, v) * (math.sqrt(3) / basis.length)
        return (1 + r) * np.exp(-r)
    u_lengths, v_lengths = (np.linalg.norm(each, axis=1, keepdims=True) for each in (u, v))
    on_sphere = neural_tangent_kernel if basis.kind == "tangent" else arc_cosine_kernel
    return u_lengths * on_sphere(u / u_lengths, v / v_lengths) * v_lengths.T


def arc_cosine_kernel(X: Array, Z: Array) -> Array:
    """κ₁(x·z), from the two chords so that x·z = ±1 loses no digits."""
    apart = cdist(X, Z)
    together = cdist(X, -Z)
    cosine = (together**2 - apart**2) / 4
    return (2 * cosine * np.arctan2(together, apart) + apart * together / 2) / np.pi
