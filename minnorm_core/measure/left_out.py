"""Leave-one-out residuals, with no refitting.

With G = (K + ρI)⁻¹, the residual of sample j is (Gy)_j / G_jj. Where K is singular, ρG tends to the
projector N on its null space, which gives least squares. Where N_jj = 0 too, K⁺ takes G's place.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, qr

from .. import linalg
from ..bases import Basis
from ..fitting.interpolant import TOLERANCE
from ..fitting.limit import best_system
from ..fitting.samples import AGREEMENT, Samples
from ..fitting.solver import MAX_P, Design, checked_ridge
from ..linalg.averaged import roots
from ..linalg.growing import steps_back
from ..linalg.probing import ROUNDING, squares
from ..linalg.solutions import factored, runs
from ..support.arrays import Array, finite_vector, whole_number
from ..support.errors import InputError, PrecisionError
from ..support.tuning import one_thread
from ..weights import Weight
from .norms import NEGLIGIBLE

MAX_SAMPLES = 10_000
NO_SLACK = 1e-24  # a smaller N_jj is rounding: without sample j, the rank falls


class Inverse(NamedTuple):
    """Of a matrix G, as much as the residuals need. A first axis may run over several matrices."""

    times_y: Array
    diagonal: Array

    @classmethod
    def of(cls, root: Array, y: Array) -> Inverse:
        """G = rootᵀ·root."""
        return cls((root @ y) @ root, squares(root.T))


class LeftOut(NamedTuple):
    """For each distinct point, scaled like its `Samples`."""

    residuals: Array  # if all that was measured there is left out
    slack: Array  # 1 − H_jj: the share of that residual that the whole fit keeps


@one_thread
def leave_one_out(
    basis: Basis, weight: Weight, X: ArrayLike, y: ArrayLike, p: float, ridge: float = 0
) -> Array:
    """y_j − f_j(x_j) for every j, where f_j is `fit` without sample j. Shape (n,).

    It takes one factorisation. The arguments are those of `fit`, with at most 10,000 samples. A
    residual that float64 cannot resolve is NaN, and if the fit itself is, PrecisionError is raised.

    >>> mn.leave_one_out(mn.Legendre(), mn.Sobolev(2), [-1, 0, 1], [1, 0, 1], p=2).round(9)
    array([ 2., -1.,  2.])
    """
    rows = Rows.of(basis, X, y)
    ridge = checked_ridge(weight, ridge)
    if isinstance(p, float) and p == math.inf:
        return rows.residuals(_at_infinity(basis, weight, rows.samples, ridge))
    design = Design(basis, rows.samples, whole_number(p, "p, if finite,", 1, MAX_P))
    scale = weight.scale(basis, design.p)
    solution = linalg.solve(design.system, scale, ridge)
    if np.isinf(design.uncertainty(solution)).any():
        raise PrecisionError(
            f"float64 cannot resolve the fit with p = {p}. Move p away from n, or add a ridge."
        )
    rotated = _Rotated(design, scale, ridge)
    return rows.residuals(rotated.left_out(solution, rotated.inverse_at(design.p)))[0]


@one_thread
def leave_one_out_path(
    basis: Basis, weight: Weight, X: ArrayLike, y: ArrayLike, p_max: int, ridge: float = 0
) -> Array:
    """`leave_one_out` for p = 1 … p_max, shape (p_max, n), for about the cost of the last."""
    rows = Rows.of(basis, X, y)
    ridge = checked_ridge(weight, ridge)
    design = Design.for_sweep(basis, X, y, p_max)
    kind = _Averaged if ridge and weight.is_averaging(basis) else _Rotated
    rotated = kind(design, weight.scale(basis, design.p), ridge)
    times_y, diagonal = map(np.vstack, zip(*rotated.inverses(), strict=True))
    parts = []
    for block in chain(design.unweighted_blocks(ridge), design.weighted_blocks(weight, ridge)):
        own = slice(block.p.start - 1, block.p.stop - 1)
        residuals = rows.residuals(rotated.left_out(block, Inverse(times_y[own], diagonal[own])))
        parts.append(np.where(np.isfinite(design.uncertainty(block))[:, None], residuals, np.nan))
    return np.vstack(parts)


@dataclass(frozen=True, eq=False)
class Rows:
    """The samples as given. Where several share a point, leaving one out leaves the others."""

    samples: Samples
    y: Array
    point: np.ndarray  # of `samples`, for each row
    others: Array  # their mean at that point
    count: np.ndarray  # and how many times they count, as in `Samples`

    @classmethod
    def of(cls, basis: Basis, X: ArrayLike, y: ArrayLike) -> Rows:
        samples = Samples.of(basis, X, y)
        if len(samples.X) > MAX_SAMPLES:
            raise InputError(f"Leave-one-out takes at most {MAX_SAMPLES:,} samples, not {len(samples.X):,}.")
        point = basis.domain.distinct(basis.domain.sites(X))[1]
        values = finite_vector(y, len(point), "y") / samples.unit
        count = np.bincount(point)[point] - 1
        others = (np.bincount(point, values)[point] - values) / np.maximum(count, 1)
        for shared in np.flatnonzero(np.bincount(point) > 2):
            for row in _whose_others_agree(np.flatnonzero(point == shared), values):
                count[row] = 1
        return cls(samples, values, point, others, count)

    def residuals(self, found: LeftOut) -> Array:
        """For each row, in the unit of the data."""
        if len(self.y) == len(self.samples.y):
            return found.residuals * self.samples.unit
        residuals, slack = (each[..., self.point] for each in found)
        without = self.samples.y[self.point] - residuals
        pull = self.count * (1 - slack)
        resistance = self.samples.counts[self.point] * slack
        share = np.divide(pull, pull + resistance, out=np.zeros_like(pull), where=self.count > 0)
        return (self.y - without - share * (self.others - without)) * self.samples.unit


def _whose_others_agree(rows: np.ndarray, values: Array) -> np.ndarray:
    rows = rows[np.argsort(values[rows])]
    if np.ptp(values[rows]) <= AGREEMENT:
        return rows
    return rows[[0, -1]][[np.ptp(values[rest]) <= AGREEMENT for rest in (rows[1:], rows[:-1])]]


class _Rotated:
    """The identity, turned like the design's staircase. Its first rows span the range of K."""

    def __init__(self, design: Design, scale: Array, ridge: float) -> None:
        self._system = design.system
        self._scale = scale
        self._ridge = ridge
        self._root = np.sqrt(design.samples.counts)
        self._y = self._root * design.samples.y
        self._rows = self._system.rotate(np.eye(len(self._y)))
        # N at each rank, summed from the last row so that nothing cancels.
        padded = np.vstack([self._rows, np.zeros(len(self._y))])[::-1]
        terms = (padded @ self._y)[:, None] * padded, padded**2
        self._null = Inverse(*(np.cumsum(each, axis=0)[::-1] for each in terms))

    def inverse_at(self, p: int) -> Inverse:
        """G on the range of K."""
        rank = self._rank(p)
        root = self._rows[:rank]
        if rank:
            root = factored(self._system.T[:rank, :p], self._scale[:p], self._ridge).coordinates(root)
        with np.errstate(over="ignore", invalid="ignore"):
            return Inverse.of(root, self._y)

    def inverses(self) -> Iterator[Inverse]:
        """`inverse_at` for each p in turn, where it is needed."""
        for p in range(1, 1 + (0 if self._ridge else self._system.unique_until)):
            is_needed = self._null.diagonal[p].min() < NO_SLACK
            yield self.inverse_at(p) if is_needed else Inverse(*np.ones((2, len(self._y))))
        rhs = np.column_stack([self._system.z, self._rows[: len(self._system.z)]])
        for run, _ in runs(self._system, self._scale, self._ridge, rhs):
            steps = steps_back(len(run.coefficients), len(run.amounts))
            with np.errstate(over="ignore", invalid="ignore"):
                times_y = run.gram[0, 1:] + steps @ (run.amounts[:, :1] * run.amounts[:, 1:])
                diagonal = run.gram.diagonal()[1:] + steps @ run.amounts[:, 1:] ** 2
            yield Inverse(times_y, diagonal)

    def left_out(self, fits: linalg.Solutions, inverse: Inverse) -> LeftOut:
        ranks = [self._rank(p) for p in fits.p]
        null = Inverse(self._null.times_y[ranks], self._null.diagonal[ranks])
        shift = fits.shift[:, None]
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            drift = np.nan_to_num(fits.uncertainty[:, None] / shift) * ROUNDING * self._system.magnitude
        return _combined(inverse, null, self._ridge, self._root, shift, drift)

    def _rank(self, p: int) -> int:
        return len(self._system.pivots) if self._ridge else self._system.rank(p)


class _Averaged(_Rotated):
    """The same for every p, where the ridge grows like p."""

    def inverses(self) -> Iterator[Inverse]:
        for p, root in enumerate(roots(self._system, self._ridge), start=1):
            t = (
                blas.dtrsm(math.sqrt(p), root, self._rows[: len(root)], trans_a=1)
                if len(root)
                else self._rows[:0]
            )
            yield Inverse.of(t, self._y)

    def _rank(self, p: int) -> int:
        return self._system.rank(p)


def _at_infinity(basis: Basis, weight: Weight, samples: Samples, ridge: float) -> LeftOut:
    system = best_system(basis, weight.kernel(basis), samples, ridge)
    root = np.sqrt(samples.counts)
    y = root * samples.y
    blind = basis.blind_spot(samples.X)
    unseen = qr(blind.directions / root[:, None], mode="economic")[0] if blind else np.empty((len(y), 0))
    seen = np.eye(len(y)) - unseen @ unseen.T
    rhs = (seen / root[:, None])[basis.domain.nearest(samples.X, system.f.X)]
    inverse = Inverse.of(system.factor.coordinates(rhs), y)
    drift = system.noise * inverse.diagonal.max()
    return _combined(inverse, Inverse.of(unseen.T, y), ridge, root, system.shift, drift)


def _combined(
    inverse: Inverse, null: Inverse, ridge: float, root: Array, shift: ArrayLike, drift: ArrayLike
) -> LeftOut:
    """Rounding acts like a change in the data by `shift`, and by `drift` times the residual."""
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        if ridge:
            times_y = null.times_y + ridge * inverse.times_y
            diagonal = slack = null.diagonal + ridge * inverse.diagonal
            largest = diagonal.max(axis=-1, keepdims=True)
        else:
            has_slack = null.diagonal >= NO_SLACK
            slack = np.where(has_slack, null.diagonal, 0)
            times_y = np.where(has_slack, null.times_y, inverse.times_y)
            diagonal = np.where(has_slack, null.diagonal, inverse.diagonal)
            largest = np.where(has_slack, 1, inverse.diagonal.max(axis=-1, keepdims=True))
        residuals = times_y / diagonal
        uncertainty = (shift + np.abs(residuals) * drift) * np.sqrt(largest / diagonal)
        typical = np.median(np.abs(residuals), axis=-1, keepdims=True)
        allowed = np.maximum(TOLERANCE * np.maximum(np.abs(residuals), typical), NEGLIGIBLE)
        return LeftOut(np.where(uncertainty <= allowed, residuals / root, np.nan), slack)
