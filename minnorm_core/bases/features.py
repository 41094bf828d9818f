"""Random features: the hidden layer of a network, with weights that are drawn and never trained."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache, singledispatch

import numpy as np
from numpy.typing import DTypeLike
from scipy.special import gammaincinv, ndtri

from ..domains import Box, Domain, Gaussian, Grid, Interval, Sphere, Torus
from ..domains.grid import round_up
from ..support.arrays import Array, whole_number
from ..support.errors import InputError
from .base import Basis, BlindSpot, Modes, Synthesis, tabulated
from .harmonics import NTKHarmonics

KINDS = "relu", "fourier", "tangent"
LENGTHS = {1: 0.12, 2: 0.6}  # of the waves' kernel, by dimension; beyond, it is 2
FREEDOM = 3  # of the waves' Student distribution, whose transform is Matérn 3/2
TURNS_PER_FREQUENCY = 1.75  # the most waves in a full turn, for a frequency of 1
HIGHEST_DEGREE = 340
BESIDE = 1e-11  # a jump


@dataclass(frozen=True)
class RandomFeatures(Basis):
    """With u(x) the point at unit scale, followed by 1 for a bias, and w standard normal:

    | `kind` | Features | K_p tends to |
    |---|---|---|
    | "relu" | √2 max(w·u, 0) | The arc-cosine kernel of order 1 |
    | "fourier" | √2 cos(v·u + b), with v from Student's distribution | Matérn 3/2 |
    | "tangent" | For each neuron, multiples of max(w·u, 0) and of 1[w·u > 0]·u | The NTK |

    Feature k depends only on `seed` and k. They are not orthonormal. On a torus, u holds the cosine
    and sine of each coordinate. On a sphere, "tangent" has no bias, and so tends to `NTKWeight`'s kernel.

    >>> basis = mn.RandomFeatures(mn.Interval(), "relu")
    >>> mn.fit(basis, mn.Unweighted(), [-0.5, 0, 0.7], [1, 2, 0], p=50).interpolates
    True
    """

    space: Domain
    kind: str
    seed: int
    averaged = True

    def __init__(self, domain: Domain, kind: str, seed: int = 0) -> None:
        if kind not in KINDS:
            raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}.")
        if type(domain) not in at_unit_scale.registry:
            raise InputError(
                f"Random features need an interval, a box, a torus, a sphere or a Gaussian, not {domain!r}."
            )
        vars(self).update(space=domain, kind=kind, seed=whole_number(seed, "seed", 0, 2**53))

    @property
    def domain(self) -> Domain:
        return self.space

    @property
    def is_smooth(self) -> bool:
        return self.kind == "fourier"

    @property
    def length(self) -> float:
        """Of the waves' kernel, in units of u."""
        return LENGTHS.get(self.space.dim, 2.0)

    @property
    def per_neuron(self) -> int:
        """Features."""
        return self.width + 1 if self.kind == "tangent" else 1

    def inputs(self, X: Array) -> Array:
        """u."""
        u = at_unit_scale(self.space, X)
        has_bias = self.kind != "tangent" or not isinstance(self.space, Sphere)
        return np.column_stack([u, np.ones(len(u))]) if has_bias else u

    def neurons(self, count: int) -> Array:
        """w, one row each. For waves, v and then b."""
        return _neurons(self, round_up(count, 512))[:count]

    def modes(self, p: int) -> Modes:
        degree = np.zeros(p, np.intp)
        if self.kind == "fourier" and self.space.dim == 1:
            fastest = np.maximum.accumulate(np.linalg.norm(self.neurons(p)[:, :-1], axis=1))
            degree[:] = np.minimum(np.ceil(TURNS_PER_FREQUENCY * fastest / 2), HIGHEST_DEGREE)
        return Modes(degree, np.zeros(p))

    def values(self, X: Array, p: int) -> Array:
        u = self.inputs(X)
        signals = u @ self.neurons(math.ceil(p / self.per_neuron)).T
        if self.kind == "fourier":
            return math.sqrt(2) * np.cos(signals)
        if self.kind == "relu":
            return math.sqrt(2) * np.maximum(signals, 0)
        gradients = np.empty((*signals.shape, self.per_neuron))
        gradients[..., 0] = np.maximum(signals, 0)
        np.multiply((signals > 0)[..., None], u[:, None], out=gradients[..., 1:])
        return (
            math.sqrt(2 * self.per_neuron)
            * gradients.reshape(len(X), signals.shape[1] * self.per_neuron)[:, :p]
        )

    def synthesis(self, grid: Grid, p: int, dtype: DTypeLike = float) -> Synthesis:
        return tabulated(self, grid, p, dtype)

    def corners(self, p: int) -> Array:
        if self.is_smooth or self.space.dim > 1:
            return super().corners(p)
        switches = self._switches(p)
        if self.kind == "tangent":
            switches = np.vstack([switches - BESIDE, switches + BESIDE])
        return self.space.confine(switches)

    def _switches(self, p: int) -> Array:
        """Where each neuron turns on or off."""
        *slopes, bias = self.neurons(math.ceil(p / self.per_neuron)).T
        if isinstance(self.space, Torus):
            ratio = -bias / np.hypot(*slopes)
            half = np.arccos(ratio.clip(-1, 1))
            return (np.arctan2(*slopes[::-1]) + np.stack([half, -half])).reshape(-1, 1) / (2 * np.pi)
        per_unit = at_unit_scale(self.space, np.ones((1, 1)))[0, 0]
        return -(bias / slopes[0] / per_unit)[:, None]

    @cached_property
    def width(self) -> int:
        """The length of u."""
        return self.inputs(np.zeros((0, self.space.d))).shape[1]

    def __repr__(self) -> str:
        return f"RandomFeatures({self.space!r}, {self.kind!r}, seed={self.seed})"

    def reseeded(self, seed: int) -> RandomFeatures:
        return RandomFeatures(self.space, self.kind, seed)

    def blind_spot(self, X: Array) -> BlindSpot | None:
        """Without a bias, they share that of the NTK."""
        return NTKHarmonics(self.width).blind_spot(X) if self.width == self.space.d else None


@lru_cache(maxsize=32)
def _neurons(basis: RandomFeatures, count: int) -> Array:
    """The draws are used row by row, and only through `random`, so that links keep their meaning."""
    U = np.random.Generator(np.random.PCG64([basis.seed, 2])).random((count, basis.width + 1)) + 2.0**-54
    w = ndtri(U[:, :-1])
    if basis.kind == "fourier":
        w /= basis.length * np.sqrt(2 * gammaincinv(FREEDOM / 2, U[:, -1:]) / FREEDOM)
        w[:, -1] = 2 * np.pi * U[:, -2]
    return w


@singledispatch
def at_unit_scale(domain: Domain, X: Array) -> Array:
    """Coordinates whose mean square length over the domain is 1."""
    raise NotImplementedError


at_unit_scale.register(Sphere, lambda domain, X: X)
at_unit_scale.register(Interval, lambda domain, X: X * 3**0.5)
at_unit_scale.register(Box, lambda domain, X: X * (12 / domain.d) ** 0.5)
at_unit_scale.register(Gaussian, lambda domain, X: X / domain.d**0.5)
at_unit_scale.register(
    Torus, lambda domain, X: np.hstack([np.cos(2 * np.pi * X), np.sin(2 * np.pi * X)]) / domain.d**0.5
)
