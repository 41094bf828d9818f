"""Point sets. Each sampler maps (domain, n, generator) to an array of shape (n, d).

Links store only the seed, so these draws must never change. They use nothing of the generator but
`random`, the most stable of its methods, and consume it point by point: raising n keeps the
earlier random points.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import PCG64, Generator
from scipy.special import ndtri

from .domains import Domain, Torus
from .domains.grid import kronecker, product
from .support.arrays import Array

type Sampler = Callable[[Domain, int, Generator], Array]


def generator(seed: int | list[int]) -> Generator:
    """The bit generator is named, since NumPy may change its default."""
    return Generator(PCG64(seed))


def uniform(domain: Domain, n: int, rng: Generator) -> Array:
    """Independent draws from μ, as in the paper."""
    return domain.from_cube(rng.random((n, domain.dim)))


def equispaced(domain: Domain, n: int, rng: Generator) -> Array:
    """An even grid; on T^d, the largest cubic grid with at most n points."""
    side = math.floor(n ** (1 / domain.dim) + 1e-9)
    axis = np.linspace(0, 1, side, endpoint=not isinstance(domain, Torus))
    return domain.from_cube(product(*[axis] * domain.dim))


def jittered(domain: Domain, n: int, rng: Generator) -> Array:
    """Evenly spread points, each moved at random within its own cell."""
    shift = (rng.random((n, domain.dim)) - 0.5) / n ** (1 / domain.dim)
    return domain.from_cube((_spiral(n, domain.dim) + shift) % 1)


def low_discrepancy(domain: Domain, n: int, rng: Generator) -> Array:
    """A randomly shifted Kronecker sequence: even at every n, and nested."""
    return domain.from_cube((kronecker(n, domain.dim) + rng.random(domain.dim)) % 1)


def clustered(domain: Domain, n: int, rng: Generator) -> Array:
    """Half of the points in three tight groups, the others uniform."""
    centres, U = rng.random((3, domain.dim)), rng.random((n, domain.dim))
    width = 0.03 ** (1 / domain.dim)
    U[1::2] = np.resize(centres, U[1::2].shape) + width * (U[1::2] - 0.5)
    return domain.from_cube(U % 1)


def chebyshev(domain: Domain, n: int, rng: Generator) -> Array:
    """The zeros of T_n, which crowd towards both ends."""
    return domain.from_cube((1 - np.cos(np.pi * (np.arange(n)[:, None] + 0.5) / n)) / 2)


def fibonacci(domain: Domain, n: int, rng: Generator) -> Array:
    """A golden-angle spiral from pole to pole."""
    return domain.from_cube(_spiral(n, domain.dim))


def lattice(domain: Domain, n: int, rng: Generator) -> Array:
    """The rank-1 lattice j·(1, a, a², …)/n whose closest pair is farthest apart."""

    def points(a: int) -> Array:
        return np.outer(np.arange(n), [pow(a, k, n) for k in range(domain.dim)]) % n / n

    def separation(a: int) -> float:
        U = points(a)[1:]
        return round(float(np.square(np.minimum(U, 1 - U)).sum(axis=1).min(initial=9)), 12)

    return domain.from_cube(points(max(range(1, min(n // 2, 1000) + 2), key=separation)))


def antipodal(domain: Domain, n: int, rng: Generator) -> Array:
    """Uniform points, each followed by its opposite."""
    half = uniform(domain, (n + 1) // 2, rng)
    return np.stack([half, -half], axis=1).reshape(-1, domain.d)[:n]


def sparse_grid(domain: Domain, n: int, rng: Generator) -> Array:
    """The first n points of the dyadic sparse grid, coarse levels first."""

    def new_points(level: int) -> Array:
        return np.arange(1, 2**level, 2) / 2**level if level else np.zeros(1)

    def nodes() -> Iterator[Array]:
        for total in itertools.count():
            for axes in itertools.combinations_with_replacement(range(domain.dim), total):
                yield from product(*(new_points(axes.count(j)) for j in range(domain.dim)))

    return domain.from_cube(np.array(list(itertools.islice(nodes(), n))))


@dataclass(frozen=True)
class Given:
    """The first n of these points of a line. Each has the noise of its id, or else of its place."""

    points: tuple[float, ...]
    ids: tuple[int, ...] = ()

    def __call__(self, domain: Domain, n: int, rng: Generator) -> Array:
        return domain.points(self.points[:n])


def standard_noise(n: int, seed: int) -> Array:
    """n standard normal values, independent of the points drawn with the same seed."""
    return ndtri(generator([seed, 1]).random(n) + 2.0**-54)


def _spiral(n: int, dim: int) -> Array:
    """Even in the first coordinate, a Kronecker sequence in the others."""
    return np.column_stack([(np.arange(n) + 0.5) / n, kronecker(n, dim - 1)])
