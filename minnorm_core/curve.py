"""The error against p: the double-descent curve."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices
from .bases import Basis
from .errors import PrecisionError
from .extended import ExactFit, exact_fits, within_reach
from .limit import kernel_fit
from .linalg import Solutions, merged
from .norms import ErrorNorm, error_norm
from .quadrature import Function
from .samples import Samples
from .solver import Design, checked_ridge
from .tuning import one_thread
from .weights import Weight


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """E_q(f, f_p) for p = 1 … p_max; NaN where float64 cannot vouch for the value."""

    p: Indices
    error: Array
    least_squares_until: int  # up to this p, the fit does not depend on the weight
    estimated: bool  # whether E_q comes from scattered points rather than a grid
    _plateau: Callable[[], float | None] = field(repr=False)
    exact: dict[int, ExactFit] = field(default_factory=dict, repr=False)  # found in extended precision, by p

    @cached_property
    def plateau(self) -> float | None:
        """E_q(f, f_∞), computed on first use; None where no kernel exists, NaN if withheld."""
        return self._plateau()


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

    With `extended`, values that float64 cannot resolve are computed in extended precision if possible.
    """
    return error_curves(basis, [weight], X, y, target, p_max, q, ridge, extended)[0]


@one_thread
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
    design, norm = Design.for_sweep(basis, X, y, p_max), ErrorNorm.shared(basis, target, q)
    samples = design.samples
    for weight in weights:
        ridge = checked_ridge(weight, ridge)

    def measure(blocks: Iterator[Solutions]) -> list[Array]:
        errors = []
        for block in merged(blocks):
            c, uncertainty = block.coefficients, design.uncertainty(block) * samples.unit
            errors.append(norm.of_series(np.multiply(c, samples.unit, out=c), uncertainty))
        return errors

    curves: list[ErrorCurve] = []
    shared = design.unweighted_blocks(ridge)
    split = sum(len(block.p) for block in shared)
    for weight in weights:
        own = design.weighted_blocks(weight.scale(basis, design.p), ridge)
        errors = [curves[0].error[:split], *measure(own)] if curves else measure(chain(shared, own))
        plateau = partial(_plateau, basis, weight, samples, ridge, target, q)
        curves.append(
            ErrorCurve(np.arange(1, design.p + 1), np.concatenate(errors), split, norm.estimated, plateau)
        )
    if extended and within_reach(basis, samples, ridge):
        _fill(curves, weights, samples, norm)
    return curves


@one_thread
def _plateau(
    basis: Basis, weight: Weight, samples: Samples, ridge: float, target: Function, q: float
) -> float | None:
    if not weight.has_kernel(basis):
        return None
    try:
        return error_norm(kernel_fit(basis, weight.kernel(basis), samples, ridge), target, q)
    except PrecisionError:
        return math.nan


def _fill(curves: list[ErrorCurve], weights: Sequence[Weight], samples: Samples, norm: ErrorNorm) -> None:
    withheld = np.flatnonzero(np.isnan(np.array([curve.error for curve in curves])).any(axis=0)) + 1
    if not len(withheld):
        return
    for curve, fits in zip(
        curves, exact_fits(norm.basis, weights, samples, int(withheld[0]), int(withheld[-1])), strict=True
    ):
        if fits:
            c = np.array([np.pad(each.f.coefficients, (0, max(fits) - p)) for p, each in fits.items()])
            uncertainty = np.array([each.f.uncertainty for each in fits.values()])
            curve.error[min(fits) - 1 : max(fits)] = norm.of_series(c, uncertainty)
            curve.exact.update(fits)
