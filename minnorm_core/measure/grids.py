"""The grids on which fits are compared with one target. They grow with the degree of the fit."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ..bases import Basis
from ..domains.grid import round_up
from ..support.arrays import Array, Indices, chunks
from .quadrature import Quadrature
from .rule import Function, Rule

NODES_PER_WAVE = 12
LEAST_SIZE = {1: 1024, 2: 96}  # by dimension; beyond, the points are a fixed scattered set
BATCH = {1: 2**16, 2: 2**18}  # grid values at a time, so that they stay in the CPU cache
LARGEST_BATCH = 2**22
ROWS_PER_TABLE = 96  # fits that make it worth reading or building a large table


class Grids:
    def __init__(self, basis: Basis, target: Function, q: float) -> None:
        self.basis = basis
        self.target = target
        self._q = q
        self._dim = basis.domain.dim

    def rule(self, degree: float = 0) -> Rule:
        return self._quadrature.rule(self._size(degree))

    def degrees(self, p: Indices) -> Indices:
        """Of fits in increasing p."""
        return self.basis.modes(p[-1]).degree[p - 1]

    def runs(self, degrees: Indices) -> Iterator[tuple[slice, Rule]]:
        """The fits, in increasing degree, that share a grid."""
        each = degrees.tolist()
        start = 0
        while start < len(each):
            stop = bisect_right(each, self._size(each[start]), start, key=self._size)
            yield slice(start, stop), self.rule(each[start])
            start = stop

    def errors(self, c: Array, values: Array, rule: Rule) -> Iterator[Array]:
        """Pointwise errors on the grid in the precision of c, a few rows at a time."""
        synthesis = self.basis.synthesis(rule.grid, c.shape[1], c.dtype)
        is_transform = self.basis.has_transform and rule.grid.axes
        worth_a_call = 0 if is_transform else min(ROWS_PER_TABLE * len(values), LARGEST_BATCH)
        for batch in chunks(len(c), len(values), max(BATCH.get(self._dim, LARGEST_BATCH // 4), worth_a_call)):
            errors = synthesis(c[batch])
            errors -= values
            yield errors

    @cached_property
    def magnitude(self) -> float:
        """Of the target."""
        rule = self.rule()
        return float(np.abs(np.append(rule.values, rule.extra_values)).max())

    @cached_property
    def glance(self) -> Rule:
        """Too coarse to measure on, but it shows how large an error is at least."""
        return Rule.plain(self.basis.domain.grid(self._size(0) // 3), self.target)

    @cached_property
    def _quadrature(self) -> Quadrature:
        return Quadrature(self.basis.domain, self.target, self._q, self._size(0))

    def _size(self, degree: float) -> int:
        if self._dim > 2:
            return 0
        finer = 4 / 3 if self._q < 2 else 1  # |error|^q has a kink at each zero
        return round_up(finer * max(NODES_PER_WAVE * degree, LEAST_SIZE[self._dim]), 1)
