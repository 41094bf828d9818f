"""Least-squares solutions of smallest weighted norm, for one p or for all, with their errors.

With `scale` = ω^(−1/2) and c = scale · u, the task is the shortest u with Bᵀu = z, where
B = (T · scale)ᵀ. A ridge ρ adds the rows √ρ·I to B. The matrix BᵀB is never formed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.linalg import blas

from ..arrays import EPS, Array
from .echelon import Echelon, inverse_of_upper
from .graded import GradedQR, GrowingQR

PROBES = 4
ROUNDING = 8 * EPS  # in one entry of the design, with a margin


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


def probes(length: int) -> Array:
    """Random right-hand sides. How their solutions grow is how rounding errors grow."""
    return _normal(1 << int(length).bit_length())[:length]


@cache
def _normal(length: int) -> Array:
    return np.random.default_rng(0).standard_normal((length, PROBES))


def rms(values: Array) -> Array:
    """Root mean square over the probes, on the last axis."""
    return np.sqrt(np.square(values).sum(axis=-1) / PROBES)


def solve(system: Echelon, scale: Array, ridge: float) -> Solutions:
    """The solution at p = system.size."""
    p, r = system.size, len(system.pivots)
    if not r:
        return Solutions(np.zeros((1, p)), np.zeros(1), np.zeros(1), np.zeros(1))
    unique = r == p and not ridge
    B = (system.T if unique else system.T * scale).T
    if ridge:
        B = np.vstack([B, ridge**0.5 * np.eye(r)])
    factor = GradedQR(B, pivot=not unique and _needs_pivots(scale, ridge))
    to_c = np.ones((p, 1)) if unique else scale[:, None]
    with np.errstate(over="ignore", invalid="ignore"):
        t = factor.coordinates(np.column_stack([system.z, probes(r)]))
        c = to_c * factor.times(t)[:p]
        push = np.zeros((len(B), PROBES))
        push[:p] = to_c * probes(p)
        slack = rms(np.linalg.norm(to_c * factor.null_part(push)[:p], axis=0))
        gain = rms(np.linalg.norm(c[:, 1:], axis=0))
        drift = slack * rms(t[:, 0] @ t[:, 1:])
        weighted = np.full(1, rms(np.linalg.norm(c[:, 1:] / scale[:, None], axis=0)))
        return _with_errors(system, c.T[:1], gain, drift, system.residuals[r], weighted)


def least_squares_path(system: Echelon, scale: Array | None = None) -> Solutions:
    """The solutions for p ≤ system.unique_until, which are partial sums of one expansion."""
    m = system.unique_until
    with np.errstate(over="ignore", invalid="ignore"):
        directions = inverse_of_upper(system.T[:m, :m]).T if m else np.zeros((0, 0))
        gain = np.sqrt(np.cumsum(_squares(directions)))
        c = np.cumsum(system.z[:m, None] * directions, axis=0)
        weighted = None if scale is None else np.sqrt(np.cumsum(_squares(directions / scale[:m])))
        return _with_errors(system, c, gain, 0.0, system.residuals[1 : m + 1], weighted)


def minimum_norm_path(system: Echelon, scale: Array, ridge: float) -> Iterator[Solutions]:
    """The solutions for every p that `least_squares_path` leaves, or for all p under a ridge.

    The solution at p is the one at a larger size plus the shortest null vector that cancels the
    later coefficients. Those conditions are nested, so one small QR of the new null vectors gives
    a whole block of p as partial sums.
    """
    pivot, rank = _needs_pivots(scale, ridge), len(system.pivots)
    if ridge:
        start, factor = 0, GrowingQR(ridge**0.5 * np.eye(rank), np.zeros((rank, 0)), pivot)
    else:
        start = system.unique_until
        square = (system.T[:start, :start] * scale[:start]).T
        factor = GrowingQR(square, np.diag(scale[:start]), pivot)
    rhs = np.column_stack([system.z, probes(rank)])
    slack = np.zeros(1)  # Σ‖null vector‖⁴ up to each p
    for stop in _block_ends(system, start, ridge):
        r, count = rank if ridge else system.rank(stop), stop - start
        null, triangle = factor.append((system.T[:r, start:stop] * scale[start:stop]).T, scale[start:stop])
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            t = factor.coordinates(rhs[:r])
            last = t.T @ factor.to_c
            final = (last[:, start:] / scale[start:stop]).T[::-1][: len(null)]
            a = blas.dtrsm(-1.0, triangle, final, trans_a=1) if len(null) else final
            a[count - 1 :] = 0  # that step would lead back to the block before
            steps, sizes = _steps(count, len(null)), _squares(null)
            c = (steps * a[:, 0]) @ null
            c += last[0]
            c[:, start:] *= _steps(count + 1, count)[-2::-1]
            chance = _squares(a[:, 1:])
            gain = np.sqrt((_squares(last[1:]).sum() + steps @ (chance * sizes)) / PROBES)
            weighted = np.sqrt((_squares(t[:, 1:]).sum() + steps @ chance) / PROBES)
            multipliers = rms(t[:, 0] @ t[:, 1:] + (steps * a[:, 0]) @ a[:, 1:])
            slack = slack[-1] + (1 - steps) @ sizes**2
            drift = np.sqrt(slack) * multipliers
            block = _with_errors(system, c, gain, drift, system.residuals[r], weighted)
        yield block
        start = stop


def merged(blocks: Iterator[Solutions], budget: int = 2**17) -> Iterator[Solutions]:
    """Consecutive blocks joined into ones of about `budget` coefficients, to measure at once."""
    for first in blocks:
        group, start = [first], first.p.start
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


@lru_cache(maxsize=32)
def _steps(count: int, vectors: int) -> Array:
    """Row i marks the null vectors that lead back from the last solution of a block to its i-th."""
    return np.tri(count, vectors, -1)[::-1].copy()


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
    shift = rounding * (np.sqrt(_squares(c)) + gain * residual)
    return Solutions(c, shift * gain + rounding * drift, shift, weighted_gain)


def _squares(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def _needs_pivots(scale: Array, ridge: float) -> bool:
    """A staircase is already in pivot order, as long as its rows come in decreasing size."""
    return bool(ridge) or bool((scale > 16 * np.minimum.accumulate(scale)).any())


def _block_ends(system: Echelon, start: int, ridge: float) -> Iterator[int]:
    """Blocks of p within which the rank is constant."""
    width = 64 if len(system.pivots) < 80 else 112
    rises = [] if ridge else system.pivots[system.pivots > start].tolist()
    for end in [*rises, system.size]:
        while start < end:
            start = min(start + width, end)
            yield start
