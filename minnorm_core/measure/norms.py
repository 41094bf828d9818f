"""E_q(f, g) = ‖f − g‖ in L^q(μ)."""

import math
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..bases import Basis, Coordinates
from ..domains import Gaussian
from ..domains.grid import Grid, round_up
from ..fitting.interpolant import TOLERANCE, Interpolant
from ..formula import Formula
from ..linalg.probing import squares
from ..support.arrays import Array, Indices, chunks, real_number
from ..support.errors import InputError
from ..targets import Target
from . import search
from .quadrature import Quadrature, spacing
from .rule import Function, Rule, call

NODES_PER_WAVE = 12
LEAST_SIZE = {1: 1024, 2: 96}
NEGLIGIBLE = 1e-8  # rounding below this share of the target is reported rather than withheld
FAINT = 1e-4  # an error this far below its fit is lost in single precision
SUSPECTS = 48  # nodes that stand in for the grid once the fits hardly change
CLOSER_LOOKS = 8  # nodes round which a kernel interpolant's error is examined
BESIDE = 1e-11  # a corner
MONTE_CARLO = 2**14  # points of a Gaussian, or fewer in many dimensions
BATCH = 2**16  # grid values at a time


def error_norm(f: Interpolant, target: Function, q: float = math.inf) -> float:
    """E_q(target, f), or NaN if rounding in f could be more than 1% of it.

    Args:
        f: a fit.
        target: maps points of shape (m, d) to m values. One with a pole is refused.
        q: the exponent of the norm, from 1 to ∞.

    >>> zero = mn.fit(mn.Fourier(1), mn.Sobolev(1), [0.0], [0.0], p=1)
    >>> round(mn.error_norm(zero, mn.Formula("sin(2*pi*x)"), q=2), 4)
    0.7071
    """
    return ErrorNorm.shared(f.basis, target, q).of(f)


def is_fixed(target: Function) -> bool:
    """Whether the target is known never to change, as a function of the caller's may."""
    return isinstance(target, Target | Formula | HeldOut)


class ErrorNorm:
    """E_q against one target, on grids that grow with the degree of the fit.

    Beyond two dimensions the grid is a fixed scattered set, and the result is an estimate. From
    scattered points the maximum is found by climbing.
    """

    def __init__(self, basis: Basis, target: Function, q: float) -> None:
        self.basis = basis
        self.target = target
        self.q = real_number(q, "q", 1)
        self._dim = basis.domain.dim
        # On a surface, kinks and jumps can enclose cells that no node meets.
        self.estimated = self._dim > (2 if basis.is_smooth else 1)

    @classmethod
    def shared(cls, basis: Basis, target: Function, q: float) -> ErrorNorm:
        """One that keeps its rules between calls, if the target is known never to change."""
        if isinstance(target, HeldOut):
            return _HeldOutNorm(basis, target, q)
        if isinstance(basis.domain, Gaussian):
            return _on_gaussian(basis, target, q)
        if is_fixed(target) and isinstance(basis, Hashable):
            return _remembered(basis, target, real_number(q, "q", 1))
        return cls(basis, target, q)

    @property
    def measure(self) -> float:
        """The total of the weights."""
        return self.basis.domain.measure

    def rule(self, size: int) -> Rule:
        return self._quadrature.rule(size)

    @cached_property
    def _quadrature(self) -> Quadrature:
        return Quadrature(self.basis.domain, self.target, self.q, self._size(0))

    def of(self, f: Interpolant) -> float:
        if f.split is None:
            return float(self.of_series(f.coefficients[None], np.array([f.uncertainty]))[0])
        rule = self.rule_for_gaps(len(f.X), least_waves=(f.degree + 1) / 5)
        return self.on_rule(rule, f, look_closer=self.q == math.inf)

    def on_rule(self, rule: Rule, f: Interpolant, look_closer: bool = False) -> float:
        errors = np.abs(np.append(f.on_grid(rule.grid) - rule.values, f(rule.extra) - rule.extra_values))
        closer = self._between_nodes(f, rule, errors) if look_closer else 0
        error = np.maximum(self.reduce(errors[None], np.append(rule.weights, rule.extra_weights)), closer)
        return float(self._withhold(error, np.array([f.uncertainty]))[0])

    def of_constant(self, value: float) -> float:
        """The error of predicting this everywhere."""
        rule = self.rule(self._size(0))
        errors = np.append(rule.values, rule.extra_values) - value
        return float(self.reduce(errors[None], np.append(rule.weights, rule.extra_weights))[0])

    def of_series(self, c: Array, uncertainty: Array, same_p: bool = False) -> Array:
        """E_q for rows of coefficients with consecutive p, or all with the same. The last fills its row."""
        errors = np.full(len(c), np.nan)
        known = np.isfinite(uncertainty)
        if known.any():
            p = (
                np.full(known.sum(), c.shape[1])
                if same_p
                else np.flatnonzero(known) + 1 + c.shape[1] - len(c)
            )
            measure = self._largest if self.q == math.inf else self._integral
            errors[known] = measure(c if known.all() else c[known, : p[-1]], p)
        return self._withhold(errors, uncertainty)

    def grid_for(self, p: int) -> Grid:
        """The grid on which a fit with p modes is measured."""
        return self.rule(self._size(self.basis.modes(p).degree[-1])).grid

    def rule_for_gaps(self, n: int, least_waves: float = 0) -> Rule:
        """At p = ∞ the error varies on the scale of the gaps, not of the highest degree."""
        domain = self.basis.domain
        waves = domain.gaps_per_turn(n) * (1.5 if domain.dim == 1 else 0.6)
        return self.rule(self._size(max(waves, least_waves, 10)))

    def reduce(self, errors: Array, weights: Array) -> Array:
        """The norm of each row of pointwise errors, which it overwrites."""
        largest = np.abs(errors, out=errors).max(axis=1, initial=0)
        if self.q == math.inf:
            return largest
        errors /= np.where(largest, largest, 1)[:, None]
        return largest * (errors**self.q @ weights) ** (1 / self.q)

    def _between_nodes(self, f: Interpolant, rule: Rule, errors: Array) -> float:
        """The largest error near the worst nodes, and at the samples, where a rough kernel has cusps."""
        domain = self.basis.domain

        def error_at(points: Array) -> Array:
            values = f(points.reshape(-1, domain.d)).reshape(points.shape[:-1])
            return np.abs(values - call(self.target, points))

        if rule.grid.axes:
            worst = np.argpartition(errors[: len(rule.values)], -CLOSER_LOOKS)[-CLOSER_LOOKS:]
            return error_at(np.vstack([*rule.grid.around(worst), f.X])).max()
        starts = np.vstack([rule.grid.points, rule.extra])[np.argsort(errors)[-2 * CLOSER_LOOKS :]]
        climbers = search.Climbers.at(starts, error_at, spacing(domain, rule.grid))
        return max(climbers.climb(error_at, domain.confine, rounds=6).heights.max(), error_at(f.X).max())

    def _size(self, degree: float) -> int:
        if self._dim > 2:
            return 0
        finer = 4 / 3 if self.q < 2 else 1  # |error|^q has a kink at each zero
        return round_up(finer * max(NODES_PER_WAVE * degree, LEAST_SIZE[self._dim]), 1)

    def _by_grid(self, p: Indices) -> Iterator[tuple[slice, Rule]]:
        """Runs of fits, in increasing p, that share a grid."""
        degrees = self.basis.modes(p[-1]).degree[p - 1].tolist()
        start = 0
        while start < len(p):
            size = self._size(degrees[start])
            stop = bisect_right(degrees, size, start, key=self._size)
            yield slice(start, stop), self.rule(size)
            start = stop

    def _grid_errors(self, c: Array, values: Array, rule: Rule) -> Iterator[Array]:
        """Pointwise errors on the grid in the precision of c, a few rows at a time."""
        synthesis = self.basis.synthesis(rule.grid, c.shape[1], c.dtype)
        budget = BATCH * 4 ** (self._dim - 1)
        for batch in chunks(
            len(c), len(values), max(budget, min(self.basis.least_batch * len(values), 2**22))
        ):
            errors = synthesis(c[batch])
            errors -= values
            yield errors

    def _integral(self, c: Array, p: Indices) -> Array:
        parts = np.empty((len(c), 2))
        for rows, rule in self._by_grid(p):
            part = c[rows, : p[rows][-1]]
            batches = self._grid_errors(part, rule.values, rule)
            parts[rows, 0] = np.concatenate([self.reduce(errors, rule.weights) for errors in batches])
            off_grid = self.basis.evaluate(part, rule.extra) - rule.extra_values
            parts[rows, 1] = self.reduce(off_grid, rule.extra_weights)
        return self.reduce(parts, np.ones(2))

    def _largest(self, c: Array, p: Indices) -> Array:
        if all(rule.grid.axes for _, rule in self._by_grid(p)):
            return np.maximum(self._largest_on_grids(c, p), self._at_corners(c))
        rule = self.rule(self._size(self.basis.modes(p[-1]).degree[-1]))
        points = np.vstack([rule.grid.points, rule.extra])
        worst = []
        off_grid = self.basis.evaluate(c, rule.extra) - rule.extra_values
        done = 0
        for on_grid in self._grid_errors(c, rule.values, rule):
            errors = np.abs(np.hstack([on_grid, off_grid[done : done + len(on_grid)]]))
            worst.append(search.highest(errors, search.starts_for(len(c))))
            done += len(on_grid)
        step = spacing(self.basis.domain, rule.grid)
        return search.largest_errors(self.basis, self.target, c, p, points[np.vstack(worst)], step)

    def _at_corners(self, c: Array) -> Array | float:
        """The largest error on either side of the kinks and jumps of the basis."""
        corners = np.unique(self.basis.corners(c.shape[1]), axis=0)
        if not len(corners):
            return 0.0
        sides = self.basis.domain.confine(np.vstack([corners - BESIDE, corners + BESIDE]))
        return np.abs(self.basis.evaluate(c, sides) - call(self.target, sides)).max(axis=1)

    def _largest_on_grids(self, c: Array, p: Indices, precision: type[np.floating] = np.float32) -> Array:
        """Find the worst node in single precision, which is twice as fast; measure round it in double."""
        unit = self._magnitude or 1
        rough = np.empty(c.shape, precision)
        with np.errstate(over="ignore", invalid="ignore"):  # such a row is measured again below
            np.multiply(c, 1 / unit, out=rough)
            sizes = unit * np.sqrt(1.0 + squares(rough), dtype=float)
            runs, places = zip(*self._worst_places(rough, p, unit), strict=True)
        near = np.vstack(places)
        design = self.basis.values(near, c.shape[1])
        target = call(self.target, near)
        largest = np.empty(len(c))
        start = 0
        for rows, place in zip(runs, places, strict=True):
            own = slice(start, start + len(place))
            start = own.stop
            used = p[rows][-1]
            errors = design[own, :used] @ c[rows, :used].T - target[own, None]
            largest[rows] = np.abs(errors).max(axis=0)
        if precision is np.float32 and (faint := largest < FAINT * sizes).any():
            largest[faint] = self._largest_on_grids(c[faint, : p[faint][-1]], p[faint], np.float64)
        return largest

    def _worst_places(self, c: Array, p: Indices, unit: float) -> Iterator[tuple[slice, Array]]:
        """Runs of fits, each with points among which their errors are largest. c is in this unit."""
        runs = list(self._by_grid(p))
        finest = runs[-1][1]
        settled, suspects = self._settled(c, finest, unit)
        points = np.vstack([finest.grid.points[suspects], finest.extra])
        values = (np.append(finest.values[suspects], finest.extra_values) / unit).astype(c.dtype)
        off_grid = np.abs(self.basis.evaluate(c, points) - values)

        def places(rule: Rule, nodes: Indices, rows: slice) -> tuple[slice, Array]:
            near = rule.grid.around(np.unique(nodes)).reshape(-1, points.shape[1])
            worst = np.unique(off_grid[rows].argmax(axis=1)) if len(points) else slice(0)
            return rows, np.vstack([near, points[worst]])

        for run, rule in runs:
            if (rows := slice(run.start, min(run.stop, settled))).start < settled:
                on_grid = (rule.values / unit).astype(c.dtype)
                batches = self._grid_errors(c[rows, : p[rows][-1]], on_grid, rule)
                yield places(rule, np.concatenate([np.abs(e, out=e).argmax(axis=1) for e in batches]), rows)
        if settled < len(c):
            rows = slice(settled, None)
            yield places(finest, suspects[off_grid[rows, :SUSPECTS].argmax(axis=1)], rows)

    def _settled(self, c: Array, rule: Rule, unit: float) -> tuple[int, Indices]:
        """The first of the fits so close to the last that their largest error lies at one of a few
        nodes, and those nodes. On the plateau this spares most transforms."""
        if len(c) < SUSPECTS or self.basis.bound == math.inf:
            return len(c), np.empty(0, np.intp)
        (errors,) = np.abs(next(self._grid_errors(c[-1:], (rule.values / unit).astype(c.dtype), rule)))
        suspects = np.argpartition(errors, -SUSPECTS)[-SUSPECTS:]
        change = c - c[-1]
        moved = self.basis.bound * np.einsum("ij->i", np.abs(change, out=change))
        far = np.flatnonzero(~(2 * moved <= np.ptp(errors[suspects])))
        return int(far[-1]) + 1 if len(far) else 0, suspects

    @cached_property
    def _magnitude(self) -> float:
        rule = self.rule(self._size(0))
        return float(np.abs(np.append(rule.values, rule.extra_values)).max())

    def _withhold(self, errors: Array, uncertainty: Array) -> Array:
        in_norm = uncertainty * self.measure ** (1 / self.q)
        allowed = np.maximum(TOLERANCE * errors, NEGLIGIBLE * self._magnitude)
        return np.where(in_norm <= allowed, errors, np.nan)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Rows that stand in for a target. E_q is then their q-th power mean, or their maximum."""

    X: Array
    y: Array

    def __call__(self, Z: Array) -> Array:
        raise InputError("Held-out rows have no values between them.")


class _HeldOutNorm(ErrorNorm):
    target: HeldOut

    def __init__(self, basis: Basis, target: HeldOut, q: float, estimated: bool = False) -> None:
        super().__init__(basis, target, q)
        self.estimated = estimated

    def of_constant(self, value: float) -> float:
        return float(self.reduce((self.target.y - value)[None], self._shares)[0])

    def of(self, f: Interpolant) -> float:
        error = self.reduce((f(self.target.X) - self.target.y)[None], self._shares)
        return float(self._withhold(error, np.array([f.uncertainty]))[0])

    def _largest(self, c: Array, p: Indices) -> Array:
        return self._integral(c, p)

    def _integral(self, c: Array, p: Indices) -> Array:
        return self.reduce(self.basis.evaluate(c, self.target.X) - self.target.y, self._shares)

    @property
    def measure(self) -> float:
        return 1.0

    @property
    def _shares(self) -> Array:
        return np.full(len(self.target.y), 1 / len(self.target.y))

    @cached_property
    def _magnitude(self) -> float:
        return float(np.abs(self.target.y).max())


class _LinearNorm(_HeldOutNorm):
    """For a target β·x and a linear fit, the error is normal with deviation ‖c − β‖. Its rows hold β."""

    def of(self, f: Interpolant) -> float:
        return ErrorNorm.of(self, f)

    def _integral(self, c: Array, p: Indices) -> Array:
        beta = self.target.y
        missed = beta[c.shape[1] :]
        return normal_size(self.q) * np.sqrt(squares(c - beta[: c.shape[1]]) + missed @ missed)


def normal_size(q: float) -> float:
    """(E|Z|^q)^(1/q) for a standard normal Z."""
    return math.sqrt(2) * math.exp((math.lgamma((q + 1) / 2) - math.lgamma(0.5)) / q)


def _on_gaussian(basis: Basis, target: Function, q: float) -> ErrorNorm:
    if q == math.inf:
        raise InputError("On a Gaussian the largest error is unbounded. Give a finite q, such as 2.")
    domain = basis.domain
    if isinstance(basis, Coordinates):
        axes = (
            np.eye(part.stop - part.start, domain.d, part.start) for part in chunks(domain.d, domain.d, 2**22)
        )
        beta = np.concatenate([call(target, each) for each in axes])
        Z = domain.spread(16)
        if np.allclose(call(target, Z), Z @ beta, rtol=0, atol=1e-12 * np.linalg.norm(beta)):
            return _LinearNorm(basis, HeldOut(np.empty((0, domain.d)), beta), q)
    Z = domain.spread(min(MONTE_CARLO, 2**24 // domain.d))
    return _HeldOutNorm(basis, HeldOut(Z, call(target, Z)), q, estimated=True)


_remembered = lru_cache(maxsize=8)(ErrorNorm)
