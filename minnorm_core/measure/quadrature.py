"""Quadrature that follows a target: a plain grid, plus nodes wherever the target needs them."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from ..domains import Domain, Grid
from ..domains.grid import kronecker
from ..domains.sphere import normalised, surface_area
from ..domains.torus import wrap
from ..support.arrays import Array
from .creases import Creases
from .rough_cells import RoughCells
from .rule import Function, Rule, call, pole_at
from .search import Climbers, pole_orders, summit

JITTERED_SIZE = {1: 2**15, 2: 192}  # enough random points for about 0.3%
STENCILS = 128  # for each axis
STENCIL_STEP = 0.381966  # of the grid's; irrational, so that no wave keeps step with both
CLIMBERS = 12
MILD_POLE = 0.25  # a pole whose order times q is smaller adds too little to the integral to matter
CLOUD_POINTS = 1024
CLOUD_RADIUS = 0.5


class Quadrature:
    """Rules of any size for E_q against one target. Refuses a target with a pole."""

    def __init__(self, domain: Domain, target: Function, q: float, least_size: int) -> None:
        self.domain = domain
        self.target = target
        self.q = q
        self._keeps_up_from = math.inf  # the least size of grid known to resolve the target
        first = self._following_the_target(least_size)
        self._summits = self._climb(first)
        self._rules = {least_size: self._with_summits(first)}

    def rule(self, size: int) -> Rule:
        if size not in self._rules:
            self._rules[size] = self._with_summits(self._following_the_target(size))
        return self._rules[size]

    def _with_summits(self, rule: Rule) -> Rule:
        return (
            rule.with_nodes(self._summits, call(self.target, self._summits)) if self.q == math.inf else rule
        )

    def _following_the_target(self, size: int) -> Rule:
        dim = self.domain.dim
        grid = self.domain.grid(max(size, self._rough.least_size) if dim == 1 else size)
        if dim > 2:
            plain = Rule.plain(grid, self.target)
            return plain if self.q == math.inf else self._with_cloud(plain)
        if size < self._keeps_up_from:
            if _outruns(self.target, grid, nodes_per_wave=16 if self.q < 2 else 8):
                return Rule.plain(self.domain.grid(max(size, JITTERED_SIZE[dim])).jittered(), self.target)
            self._keeps_up_from = size
        plain = Rule.plain(grid, self.target)
        if dim == 1:
            return self._rough.added_to(plain)
        return self._creases.added_to(plain, for_maximum=self.q == math.inf)

    @cached_property
    def _rough(self) -> RoughCells:
        return RoughCells.of(self.domain, self.target)

    @cached_property
    def _creases(self) -> Creases:
        return Creases.of(self.domain, self.target)

    def _climb(self, rule: Rule) -> Array:
        """The places where the target is farthest from its median, which nodes may have missed."""
        middle = np.median(rule.values)
        # On a tensor grid, all that is not smooth has extra nodes.
        points, values = (
            (rule.extra, rule.extra_values) if rule.grid.axes else (rule.grid.points, rule.values)
        )
        starts = points[np.argsort(np.abs(values - middle))[-CLIMBERS:]]
        if not len(starts):
            return starts

        def height(points: Array) -> Array:
            return np.abs(call(self.target, points) - middle)

        step = spacing(self.domain, rule.grid)
        top = summit(height, self.domain, starts, step)
        orders = pole_orders(height, self.domain, top)
        if orders.max() > MILD_POLE / self.q:
            raise pole_at(top.points[orders.argmax()])
        apart = self.domain.distance(top.points[:, None], top.points) > step
        higher = np.argsort(np.argsort(top.heights))
        return top.points[(apart | (higher[:, None] >= higher)).all(axis=1)]

    def _with_cloud(self, plain: Rule) -> Rule:
        """In many dimensions even points miss a spike, so more are drawn round the target's highest.

        They are placed in the unit cube, and each point's weight is one over the density of all.
        """
        dim = self.domain.dim
        middle = np.median(plain.values)

        def height(U: Array) -> Array:
            points = self.domain.from_cube(U.reshape(-1, dim))
            return np.abs(call(self.target, points) - middle).reshape(U.shape[:-1])

        even = self.domain.spread_in_cube(len(plain.values))
        start = even[[np.abs(plain.values - middle).argmax()]]
        centre = Climbers.at(start, height, 0.1).climb(height, lambda U: U % 1, rounds=12).points
        U = kronecker(CLOUD_POINTS, dim + 1)
        cloud = (centre + CLOUD_RADIUS * U[:, :1] * normalised(ndtri(U[:, 1:]))) % 1

        def weights(U: Array) -> Array:
            r = np.linalg.norm(wrap(U - centre), axis=1).clip(1e-12)
            room = CLOUD_RADIUS * surface_area(dim) * r ** (dim - 1)  # in many dimensions it underflows
            return np.where(r <= CLOUD_RADIUS, room / (len(even) * room + CLOUD_POINTS), 1 / len(even))

        scale = self.domain.measure / (weights(even).sum() + weights(cloud).sum())
        points = self.domain.from_cube(cloud)
        thinned = replace(plain, weights=scale * weights(even))
        return thinned.with_nodes(points, call(self.target, points), scale * weights(cloud))


def spacing(domain: Domain, grid: Grid) -> float:
    """About half the distance between neighbouring nodes."""
    return float(domain.measure / len(grid.points)) ** (1 / domain.dim) / 2


def _outruns(target: Function, grid: Grid, nodes_per_wave: int) -> bool:
    """Whether much of the target has fewer nodes to a wave than this.

    The eighth difference of a wave is its sixth times the square of its phase per step.
    """
    dim = len(grid.axes)
    nodes = (kronecker(STENCILS, 1)[:, 0] * len(grid.points)).astype(np.intp)
    along = np.arange(-5, 6)[:, None, None] * STENCIL_STEP * np.diag(grid.steps)
    values = call(target, grid.chart(grid.scattered_in(nodes, 1)[:, None] + along))
    sixth, eighth = (np.abs(np.diff(values, order, axis=1)).max(axis=1) for order in (6, 8))
    phase = 2 * np.pi * STENCIL_STEP / nodes_per_wave
    fast = (eighth > phase**2 * sixth) & (eighth > 1e-10 * np.abs(values).max())
    return bool(fast.reshape(-1, dim).any(axis=1).mean() > 0.25)
