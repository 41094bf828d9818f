"""E_q(f, g) = ‖f − g‖ in L^q(μ)."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..bases import Basis, Coordinates
from ..domains import Gaussian
from ..domains.grid import Grid
from ..fitting.interpolant import TOLERANCE, Interpolant
from ..formula import Formula
from ..linalg.probing import squares
from ..support.arrays import Array, Indices, chunks, real_number
from ..support.errors import InputError
from ..targets import Target
from . import maxima
from .grids import Grids
from .rule import Function, Rule, call

NEGLIGIBLE = 1e-8  # rounding below this share of the target is reported rather than withheld
MONTE_CARLO = 2**14  # points of a Gaussian, or fewer in many dimensions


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
        self._grids = Grids(basis, target, self.q)
        # On a surface, kinks and jumps can enclose cells that no node meets.
        self.estimated = basis.domain.dim > (2 if basis.is_smooth else 1)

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

    def rule(self, degree: float = 0) -> Rule:
        """The one on which a fit of this degree is measured."""
        return self._grids.rule(degree)

    def of(self, f: Interpolant) -> float:
        if f.split is None:
            return float(self.of_series(f.coefficients[None], np.array([f.uncertainty]))[0])
        rule = self.rule_for_gaps(len(f.X), least_waves=(f.degree + 1) / 5)
        return self.on_rule(rule, f, look_closer=self.q == math.inf)

    def on_rule(self, rule: Rule, f: Interpolant, look_closer: bool = False) -> float:
        errors = np.abs(np.append(f.on_grid(rule.grid) - rule.values, f(rule.extra) - rule.extra_values))
        closer = maxima.between_nodes(self._grids, f, rule, errors) if look_closer else 0
        error = np.maximum(self.reduce(errors[None], np.append(rule.weights, rule.extra_weights)), closer)
        return float(self._withhold(error, np.array([f.uncertainty]))[0])

    def of_constant(self, value: float) -> float:
        """The error of predicting this everywhere."""
        rule = self.rule()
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
        return self.rule(self.basis.modes(p).degree[-1]).grid

    def rule_for_gaps(self, n: int, least_waves: float = 0) -> Rule:
        """At p = ∞ the error varies on the scale of the gaps, not of the highest degree."""
        domain = self.basis.domain
        waves = domain.gaps_per_turn(n) * (1.5 if domain.dim == 1 else 0.6)
        return self.rule(max(waves, least_waves, 10))

    def reduce(self, errors: Array, weights: Array) -> Array:
        """The norm of each row of pointwise errors, which it overwrites."""
        largest = np.abs(errors, out=errors).max(axis=1, initial=0)
        if self.q == math.inf:
            return largest
        errors /= np.where(largest, largest, 1)[:, None]
        return largest * (errors**self.q @ weights) ** (1 / self.q)

    def _integral(self, c: Array, p: Indices) -> Array:
        parts = np.empty((len(c), 2))
        for rows, rule in self._grids.runs(self._grids.degrees(p)):
            part = c[rows, : p[rows][-1]]
            batches = self._grids.errors(part, rule.values, rule)
            parts[rows, 0] = np.concatenate([self.reduce(errors, rule.weights) for errors in batches])
            off_grid = self.basis.evaluate(part, rule.extra) - rule.extra_values
            parts[rows, 1] = self.reduce(off_grid, rule.extra_weights)
        return self.reduce(parts, np.ones(2))

    def _largest(self, c: Array, p: Indices) -> Array:
        return maxima.largest_errors(self._grids, c, p)

    @property
    def _magnitude(self) -> float:
        return self._grids.magnitude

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
