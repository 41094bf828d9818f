"""The error against p: the double-descent curve."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..bases import Basis
from ..drawing import Drawable, Figure, marks
from ..drawing.scales import p_axis, series
from ..fitting.extended import ExactFit, Peak, within_reach
from ..fitting.interpolant import Interpolant
from ..fitting.samples import Samples
from ..fitting.solver import Design, checked_ridge
from ..linalg import Solutions, merged
from ..support.arrays import Array, Indices
from ..support.tuning import one_thread
from ..weights import Weight
from .norms import ErrorNorm
from .plateau import Plateau
from .rule import Function


@dataclass(frozen=True, eq=False)
class ErrorCurve(Drawable):
    """E_q(f, f_p) for p = 1 … p_max; NaN where float64 cannot vouch for the value.

    Attributes:
        p, error: arrays of shape (p_max,).
        least_squares_until: up to this p, the fit does not depend on the weight.
        estimated: whether E_q comes from scattered points, as it does beyond two dimensions.
    """

    p: Indices
    error: Array
    least_squares_until: int
    estimated: bool
    _plateau: Plateau = field(repr=False)
    exact: dict[int, ExactFit] = field(default_factory=dict, repr=False)  # found in extended precision, by p

    @property
    def plateau(self) -> float | None:
        """E_q(f, f_∞); None where no kernel exists, NaN if withheld."""
        return self._plateau.value

    def figure(self) -> Figure:
        level = np.full(len(self.p), math.nan if self.plateau is None else self.plateau)
        error = marks.line("error", self.p, self.error, "accent", "test error")
        plateau = marks.line("plateau", self.p, level, "muted", "plateau", width=1)
        return Figure("Error against $p$", (series(p_axis(len(self.p)), "error", error, plateau),))


class Errors(NamedTuple):
    """The curves of several weights on one draw, without their plateaus."""

    table: Array  # (weights, p_max)
    least_squares_until: int
    exact: list[dict[int, ExactFit]]


def error_curve(
    basis: Basis,
    weight: Weight,
    X: ArrayLike,
    y: ArrayLike,
    target: Function,
    p_max: int,
    q: float = math.inf,
    ridge: float = 0.0,
    extended: bool = False,
) -> ErrorCurve:
    """E_q(target, f_p) for every p up to p_max, for about the cost of a few fits.

    Args:
        basis, weight, X, y, ridge: as for `fit`.
        target: maps points of shape (m, d) to m values.
        p_max: the last p, at most 20,000.
        q: the exponent of the norm, from 1 to ∞.
        extended: whether values that float64 cannot resolve are found in extended precision.

    >>> curve = mn.error_curve(mn.Fourier(1), mn.Sobolev(1), [0.0], [1.0], mn.Formula("cos(2*pi*x)"), 3)
    >>> curve.error[:1].round(2)
    array([2.])
    """
    return error_curves(basis, [weight], X, y, target, p_max, q, ridge, extended)[0]


def error_curves(
    basis: Basis,
    weights: Sequence[Weight],
    X: ArrayLike,
    y: ArrayLike,
    target: Function,
    p_max: int,
    q: float = math.inf,
    ridge: float = 0.0,
    extended: bool = False,
) -> list[ErrorCurve]:
    """`error_curve` for several weights, which share the design and the least-squares branch."""
    with one_thread:
        design = Design.for_sweep(basis, X, y, p_max)
        norm = ErrorNorm.shared(basis, target, q)
        found = errors(design, norm, weights, ridge, extended)
        plateaus = [Plateau(norm, weight, design.samples, float(ridge)) for weight in weights]
    p = np.arange(1, design.p + 1)
    return [
        ErrorCurve(p, error, found.least_squares_until, norm.estimated, plateau, exact)
        for error, plateau, exact in zip(found.table, plateaus, found.exact, strict=True)
    ]


@one_thread
def errors(
    design: Design, norm: ErrorNorm, weights: Sequence[Weight], ridge: float, extended: bool
) -> Errors:
    unit = design.samples.unit
    for weight in weights:
        ridge = checked_ridge(weight, ridge)

    def measure(blocks: Iterator[Solutions]) -> Array:
        parts = [np.empty(0)]
        for block in merged(blocks):
            uncertainty = design.uncertainty(block) * unit
            parts.append(
                norm.of_series(np.multiply(block.coefficients, unit, out=block.coefficients), uncertainty)
            )
        return np.concatenate(parts)

    shared = design.unweighted_blocks(ridge)
    split = sum(len(block.p) for block in shared)
    table = np.empty((len(weights), design.p))
    for row, weight in enumerate(weights):
        own = design.weighted_blocks(weight, ridge)
        if row:
            table[row, split:] = measure(own)
        else:
            table[:] = measure(chain(shared, own))
    if extended and np.isnan(table).any() and within_reach(design.basis, design.samples, ridge):
        return Errors(table, split, _fill(table, weights, design.samples, norm))
    return Errors(table, split, [{} for _ in weights])


def _fill(
    table: Array, weights: Sequence[Weight], samples: Samples, norm: ErrorNorm
) -> list[dict[int, ExactFit]]:
    """Put errors found in extended precision into the gaps of `table`, and return their fits."""
    p = np.arange(1, table.shape[1] + 1)
    peak = Peak.of(norm.basis, samples, p[np.isnan(table).any(axis=0)])
    found = [
        peak.fits(weight, p[np.isnan(row)]) if peak else {}
        for weight, row in zip(weights, table, strict=True)
    ]
    shared: Array = np.full(len(p), np.nan)  # the least-squares errors, which no weight changes
    for row, fits in zip(table, found, strict=True):
        np.copyto(row, shared, where=np.isnan(row))
        if missing := [k for k in fits if np.isnan(row[k - 1])]:
            span = slice(missing[0] - 1, missing[-1])
            np.copyto(row[span], _errors([fits[k].f for k in missing], norm), where=np.isnan(row[span]))
        shared[: len(samples.X)] = row[: len(samples.X)]
    return found


def _errors(fits: list[Interpolant], norm: ErrorNorm) -> Array:
    """For every p from the first fit's to the last's; NaN where there is none."""
    first = int(fits[0].p)
    last = int(fits[-1].p)
    c = np.zeros((last - first + 1, last))
    uncertainty = np.full(len(c), np.inf)
    for f in fits:
        c[int(f.p) - first, : int(f.p)] = f.coefficients
        uncertainty[int(f.p) - first] = f.uncertainty
    return norm.of_series(c, uncertainty)
