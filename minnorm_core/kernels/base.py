"""A kernel as a head of features plus a small tail.

A Gram matrix of K loses every eigenvalue below eps·K(x, x). With the large part of K kept as
features and sent through QR, only those below eps·tail(x, x) are lost.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial, singledispatch
from itertools import product
from typing import Any

import numpy as np

from ..bases import Basis
from ..support.arrays import EPS, Array, chunks
from ..support.errors import InputError

type Pairwise = Callable[[Array, Array], Array]
CACHE_BUDGET = 2**14  # kernel values per pass, so that its temporaries stay in the CPU cache
TILE_WIDTH = 256  # many kernels do some work for each point, so passes are nearly square
FIRST_HEAD = 1000  # features; fewer would save little
HEAD_BUDGET = 2**25  # entries of the head's design matrix


@dataclass(frozen=True, eq=False)
class Split:
    """K(x, z) = Σ_k head_k φ_k(x) φ_k(z) + tail(x, z), both parts positive definite."""

    head: Array
    tail: Pairwise
    accuracy: float = 4 * EPS  # of the tail, relative to its largest value
    remake: Callable[[], Split] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A tail is a closure over large tables, so a pickle holds only how to make it again."""
        return (self.remake, ()) if self.remake else (Split, (self.head, self.tail, self.accuracy))

    def features(self, basis: Basis, X: Array) -> Array:
        """√head_k·φ_k(x_j), one row for each k."""
        if not len(self.head):
            return np.empty((0, len(X)))
        return np.multiply(basis.values(X, len(self.head)).T, np.sqrt(self.head)[:, None], order="C")

    def tail_matrix(self, X: Array, Z: Array) -> Array:
        out = np.empty((len(X), len(Z)))
        for rows, columns in _tiles(len(X), len(Z)):
            out[rows, columns] = self.tail(X[rows], Z[columns])
        return out

    def tail_gram(self, X: Array) -> Array:
        """The upper triangle of tail(X, X), in Fortran's order."""
        out = np.zeros((len(X), len(X)))
        for rows, columns in _tiles(len(X), len(X)):
            if columns.start < rows.stop:
                out[rows, columns] = self.tail(X[rows], X[columns])
        return out.T

    def diagonal(self, X: Array) -> Array:
        """tail(x, x)."""
        return np.concatenate([self.tail(X[part], X[part]).diagonal() for part in chunks(len(X), 1, 32)])

    def tail_sum(self, X: Array, centres: Array, amounts: Array) -> Array:
        """Σ_j amounts_j · tail(x, centres_j), for each column of `amounts`."""
        out = np.zeros((len(X), *amounts.shape[1:]))
        for rows, columns in _tiles(len(X), len(centres)):
            out[rows] += self.tail(X[rows], centres[columns]) @ amounts[columns]
        return out


def _tiles(height: int, width: int) -> Iterator[tuple[slice, slice]]:
    across = min(width, max(TILE_WIDTH, CACHE_BUDGET // max(height, 1)))
    return product(chunks(height, across, CACHE_BUDGET), chunks(width, 1, across))


class Kernel(ABC):
    @abstractmethod
    def _split(self, size: int) -> Split: ...

    def split(self, size: int) -> Split:
        """A split whose head has roughly `size` features, or as near to that as it can."""
        return replace(self._split(size), remake=partial(self.split, size))

    def head_sizes(self, n: int) -> Iterator[int]:
        """Sizes to try on n samples, until one is accurate enough."""
        size = min(12 * n, max(FIRST_HEAD, 2 * n))
        largest = min(192 * n, HEAD_BUDGET // n)
        while size < largest:
            yield size
            size *= 3
        yield largest


@dataclass(frozen=True)
class ClosedForm(Kernel):
    """A kernel known by a formula alone: all tail and no head."""

    function: Pairwise

    def _split(self, size: int) -> Split:
        return Split(np.empty(0), self.function)

    def head_sizes(self, n: int) -> Iterator[int]:
        yield 0


@dataclass(frozen=True, eq=False)
class Truncated(Kernel):
    """The kernel of finitely many modes: all head and no tail."""

    variances: Array

    def _split(self, size: int) -> Split:
        return Split(self.variances, lambda X, Z: np.zeros((len(X), len(Z))))

    def head_sizes(self, n: int) -> Iterator[int]:
        yield 0


@singledispatch
def sobolev_kernel(basis: Basis, s: float) -> Kernel:
    """The kernel of the weight (1 + λ)^s. Each kind of basis registers its own."""
    raise InputError(
        f"p = ∞ needs a kernel, and none is known for {type(basis).__name__} with a Sobolev "
        "weight. Use a finite p, or give the kernel to CustomWeight."
    )


def require_convergence(s: float, threshold: float, where: str) -> None:
    if s <= threshold:
        raise InputError(
            f"There is no kernel, and so no interpolant at p = ∞, for s = {s:g}: {where} its "
            f"series converges only for s > {threshold:g}. Raise s or use a finite p."
        )
