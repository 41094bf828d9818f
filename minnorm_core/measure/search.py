"""The search for maxima that lie between the points of a rule."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..bases import Basis
from ..domains import Domain
from ..support.arrays import Array, Indices, chunks
from .rule import Function, call

type Height = Callable[[Array], Array]  # from points (climbers, m, d) to values (climbers, m)
type Confine = Callable[[Array], Array]

EXPLORING_ROUNDS = 3
POLISHING_ROUNDS = 2, 2, 2
LEVEL = 1e-3  # a climber whose surroundings are this close to its own height has arrived
MOST_ROUNDS = 60  # enough to close in on a pole to the last digit
NEAR = 1e-6  # a peak is as high at this distance from its top, and a pole is not
BATCH = 2**17  # basis values at a time


class Climbers(NamedTuple):
    points: Array  # (climbers, d)
    heights: Array
    steps: Array
    arrived: bool = False

    @classmethod
    def at(cls, points: Array, height: Height, step: float) -> Climbers:
        return cls(points, height(points[:, None])[:, 0], np.full(len(points), step))

    def climb(self, height: Height, confine: Confine, rounds: int) -> Climbers:
        for _ in range(rounds):
            self = self._higher(height, confine)
            if self.arrived:
                break
        return self

    def _higher(self, height: Height, confine: Confine) -> Climbers:
        """Look one step along each axis, and then try the top of the parabolas through those points."""
        count, d = self.points.shape
        here = self.points[:, None]
        step = self.steps[:, None, None]
        looks = np.broadcast_to(np.vstack([np.eye(d), -np.eye(d)]), (count, 2 * d, d))
        around = height(confine(here + step * looks))
        slope = (around[:, :d] - around[:, d:]) / 2
        bend = 2 * self.heights[:, None] - around[:, :d] - around[:, d:]
        top = slope / np.maximum(bend, np.abs(slope) / 2 + 1e-300)  # at most two steps away
        leaps = np.stack([top, top / 2], axis=1)
        moves = np.hstack([np.zeros((count, 1, d)), looks, leaps])
        heights = np.column_stack([self.heights, around, height(confine(here + step * leaps))])
        move = moves[np.arange(count), heights.argmax(axis=1)]
        return Climbers(
            confine(self.points + self.steps[:, None] * move),
            heights.max(axis=1),
            self.steps * np.abs(move).max(axis=1).clip(0.35, 1.2),
            bool((np.ptp(heights, axis=1) <= LEVEL * heights.max(axis=1)).all()),
        )


def starts_for(fits: int) -> int:
    """Climbers for each fit. Many fits share theirs, and one alone needs more."""
    return max(8, 48 // fits)


def highest(values: Array, count: int) -> Indices:
    """The places of the largest values in each row, largest first. It overwrites them."""
    places = np.empty((len(values), count), np.intp)
    for column in places.T:
        column[:] = values.argmax(axis=1)
        values[np.arange(len(values)), column] = -np.inf
    return places


def summit(height: Height, domain: Domain, starts: Array, step: float) -> Climbers:
    """Where `height` is largest near each start."""
    return Climbers.at(starts, height, step).climb(height, domain.confine, MOST_ROUNDS)


def pole_orders(height: Height, domain: Domain, top: Climbers) -> Array:
    """The a for which `height` grows like distance^(−a) towards each top; 0 where it is bounded."""
    d = domain.d
    nearby = height(domain.confine(top.points[:, None] + NEAR * np.vstack([np.eye(d), -np.eye(d)])))
    beside = np.maximum(nearby[:, :d], nearby[:, d:]).min(axis=1)  # a jump is high on one side
    growth = np.log(np.maximum(top.heights, 1e-300) / np.maximum(beside, 1e-300))
    return np.where(growth > 0.3, growth / math.log(NEAR / 1e-16), 0)


def largest_errors(basis: Basis, target: Function, c: Array, p: Indices, starts: Array, step: float) -> Array:
    """max |fit − target| for the fits with coefficients c, from `starts` of shape (fits, k, d).

    Neighbouring fits have their maxima in the same places, so one climber serves many: each climbs
    for one fit, and then every fit takes the best of them all.
    """
    domain = basis.domain
    by_rank = starts.transpose(1, 0, 2).reshape(-1, domain.d)
    points, first = np.unique(by_rank, axis=0, return_index=True)
    owners = first % len(c)
    steps = np.full(len(points), step)
    largest = np.zeros(len(c))
    places = starts[:, 0]
    for rounds in (EXPLORING_ROUNDS, *POLISHING_ROUNDS):
        order = np.argsort(owners)
        height = _errors_of(basis, target, c[owners[order]], p[owners[order]])
        climbers = Climbers.at(points[order], height, step)._replace(steps=steps[order])
        climbers = climbers.climb(height, domain.confine, rounds)
        errors = np.abs(basis.evaluate(c, climbers.points) - call(target, climbers.points))
        best = errors.argmax(axis=1)
        places = np.where((errors.max(axis=1) >= largest)[:, None], climbers.points[best], places)
        largest = np.maximum(largest, errors.max(axis=1))
        owners = _ends_of_runs(places)
        points = places[owners]
        steps = np.maximum(climbers.steps[best[owners]], step / 4)
    return largest


def _ends_of_runs(places: Array) -> Indices:
    """The fits that differ most among those that share a place: the first and the last."""
    first = np.unique(places, axis=0, return_index=True)[1]
    last = len(places) - 1 - np.unique(places[::-1], axis=0, return_index=True)[1]
    return np.union1d(first, last)


def _errors_of(basis: Basis, target: Function, c: Array, p: Indices) -> Height:
    """Each climber has its own row of c. They come in order of p, so early ones need few modes."""

    def errors(points: Array) -> Array:
        count, m, d = points.shape
        values = np.empty((count, m))
        for part in chunks(count, m * int(p[-1]), BATCH):
            used = p[part][-1]
            design = basis.values(points[part].reshape(-1, d), used).reshape(-1, m, used)
            values[part] = np.matvec(design, c[part, :used])
        return np.abs(values - call(target, points))

    return errors
