"""Least-squares solutions of smallest weighted norm, for one p or for all, with their errors.

With `scale` = ω^(−1/2) and c = scale · u, the task is the shortest u with Bᵀu = z, where
B = (T · scale)ᵀ. A ridge ρ adds the rows √ρ·I to B. The matrix BᵀB is never formed.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..support.arrays import Array
from .echelon import Echelon, inverse_of_upper
from .graded import GradedQR
from .growing import LONGEST_RUN, GrowingQR, Run, steps_back
from .probing import PROBES, ROUNDING, probes, rms, squares


@dataclass(frozen=True, eq=False)
class Solutions:
    """Solutions for consecutive p, one row each and padded with zeros; the last has p = width."""

    coefficients: Array  # (count, p)
    uncertainty: Array  # (count,): estimated ℓ² size of the rounding error in each row
    shift: Array  # (count,): the change in the data that rounding amounts to
    weighted_gain: Array | None = None  # (count,): how the weighted norm amplifies it

    @property
    def p(self) -> range:
        count, last = self.coefficients.shape
        return range(last - count + 1, last + 1)


def solve(system: Echelon, scale: Array, ridge: float) -> Solutions:
    """The solution at p = system.size."""
    p = system.size
    r = len(system.pivots)
    if not r:
        return Solutions(np.zeros((1, p)), np.zeros(1), np.zeros(1), np.zeros(1))
    unique = r == p and not ridge
    factor = GradedQR(system.T.T, pivot=False) if unique else factored(system.T, scale, ridge)
    to_c = np.ones((p, 1)) if unique else scale[:, None]
    with np.errstate(over="ignore", invalid="ignore"):
        t = factor.coordinates(np.column_stack([system.z, probes(r)]))
        c = to_c * factor.times(t)[:p]
        push = np.zeros((p + r if ridge else p, PROBES))
        push[:p] = to_c * probes(p)
        slack = rms(np.linalg.norm(to_c * factor.null_part(push)[:p], axis=0))
        gain = rms(np.linalg.norm(c[:, 1:], axis=0))
        drift = slack * rms(t[:, 0] @ t[:, 1:])
        weighted = np.full(1, rms(np.linalg.norm(c[:, 1:] / scale[:, None], axis=0)))
        return _with_errors(system, c.T[:1], gain, drift, system.residuals[r], weighted)


def solution_map(system: Echelon, scale: Array, ridge: float) -> Array:
    """The matrix that takes system.z to the solution at p = len(scale)."""
    p = len(scale)
    r = len(system.pivots) if ridge else system.rank(p)
    if not r:
        return np.zeros((p, 0))
    if r == p and not ridge:
        return inverse_of_upper(system.T[:p, :p])
    factor = factored(system.T[:r, :p], scale, ridge)
    with np.errstate(over="ignore", invalid="ignore"):
        return scale[:, None] * factor.times(factor.coordinates(np.eye(r)))[:p]


def least_squares_path(system: Echelon, scale: Array | None = None) -> Solutions:
    """The solutions for p ≤ system.unique_until, which are partial sums of one expansion."""
    m = system.unique_until
    with np.errstate(over="ignore", invalid="ignore"):
        directions = inverse_of_upper(system.T[:m, :m]).T if m else np.zeros((0, 0))
        gain = np.sqrt(np.cumsum(squares(directions)))
        c = np.cumsum(system.z[:m, None] * directions, axis=0)
        weighted = None if scale is None else np.sqrt(np.cumsum(squares(directions / scale[:m])))
        return _with_errors(system, c, gain, 0.0, system.residuals[1 : m + 1], weighted)


def minimum_norm_path(system: Echelon, scale: Array, ridge: float) -> Iterator[Solutions]:
    """The solutions for every p that `least_squares_path` leaves, or for all p under a ridge."""
    slack: Array = np.zeros(1)  # Σ‖null vector‖⁴ up to each p
    for run, rank in runs(system, scale, ridge, np.column_stack([system.z, probes(len(system.pivots))])):
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            block, slack = _assessed(system, run, slack[-1], system.residuals[rank])
        yield block


def runs(system: Echelon, scale: Array, ridge: float, rhs: Array) -> Iterator[tuple[Run, int]]:
    """That path for any right-hand sides, each run with the number of their rows that it uses."""
    pivot = _needs_pivots(scale, ridge)
    rank = len(system.pivots)
    if ridge:
        start = 0
        factor = GrowingQR(ridge**0.5 * np.eye(rank), np.zeros((rank, 0)), pivot)
    else:
        start = system.unique_until
        square = (system.T[:start, :start] * scale[:start]).T
        factor = GrowingQR(square, np.diag(scale[:start]), pivot)
    rises = [] if ridge else system.pivots[system.pivots > start].tolist()
    for end in [*rises, system.size]:
        r = rank if ridge else system.rank(end)
        while start < end:
            new = slice(start, min(start + LONGEST_RUN, end))
            with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
                run = factor.extend((system.T[:r, new] * scale[new]).T, scale[new], rhs[:r])
            yield run, r
            start = run.coefficients.shape[1]


def merged(blocks: Iterator[Solutions], budget: int = 2**17) -> Iterator[Solutions]:
    """Consecutive blocks joined into ones of about `budget` coefficients, to measure at once."""
    for first in blocks:
        group = [first]
        start = first.p.start
        while (group[-1].p.stop - start) * group[-1].p.stop < budget and (more := next(blocks, None)):
            group.append(more)
        if len(group) == 1:
            yield first
            continue
        c = np.zeros((group[-1].p.stop - start, group[-1].p.stop - 1))
        for block in group:
            c[block.p.start - start : block.p.stop - start, : block.p.stop - 1] = block.coefficients
        errors = zip(*((block.uncertainty, block.shift) for block in group), strict=True)
        yield Solutions(c, *map(np.concatenate, errors))


def _assessed(system: Echelon, run: Run, slack: float, residual: float) -> tuple[Solutions, Array]:
    """A run with its errors, and the `slack` of `minimum_norm_path` after each of its modes."""
    steps = steps_back(len(run.coefficients), len(run.sizes))
    chance = squares(run.amounts[:, 1:])
    gain = np.sqrt((squares(run.last[1:]).sum() + steps @ (chance * run.sizes)) / PROBES)
    weighted = np.sqrt((run.gram.diagonal()[1:].sum() + steps @ chance) / PROBES)
    multipliers = rms(run.gram[0, 1:] + steps @ (run.amounts[:, :1] * run.amounts[:, 1:]))
    slacks = slack + np.cumsum(np.append(run.sizes**2, np.zeros(len(steps)))[: len(steps)][::-1])
    drift = np.sqrt(slacks) * multipliers
    return _with_errors(system, run.coefficients, gain, drift, residual, weighted), slacks


def _with_errors(
    system: Echelon,
    c: Array,
    gain: Array,
    drift: Array | float,
    residual: Array | float,
    weighted_gain: Array | None,
) -> Solutions:
    """First-order effect of rounding each entry of A.

    It shifts the data by δA·c, which the solve amplifies by `gain`; it tilts the range of A into
    the residual; and it tilts the null space into the Lagrange multipliers, which is `drift`.
    """
    rounding = ROUNDING * system.magnitude
    shift = rounding * (np.sqrt(squares(c)) + gain * residual)
    return Solutions(c, shift * gain + rounding * drift, shift, weighted_gain)


def factored(T: Array, scale: Array, ridge: float) -> GradedQR:
    B = (T * scale).T
    if ridge:
        B = np.vstack([B, ridge**0.5 * np.eye(len(T))])
    return GradedQR(B, pivot=_needs_pivots(scale, ridge))


def _needs_pivots(scale: Array, ridge: float) -> bool:
    """A staircase is already in pivot order, as long as its rows come in decreasing size."""
    return bool(ridge) or bool((scale > 16 * np.minimum.accumulate(scale)).any())
