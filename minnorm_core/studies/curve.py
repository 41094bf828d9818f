"""The error against p: the double-descent curve."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Indices
from ..bases import Basis
from ..errors import PrecisionError
from ..limit import kernel_fit
from ..linalg import Solutions, merged
from ..norms import ErrorNorm
from ..quadrature import Function
from ..solver import Design, checked_ridge
from ..weights import Weight


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """E_q(f, f_p) for p = 1 … p_max; NaN where float64 cannot vouch for the value."""

    p: Indices
    error: Array
    least_squares_until: int  # up to this p, the fit does not depend on the weight
    estimated: bool  # whether E_q comes from scattered points rather than a grid
    _plateau: Callable[[], float | None] = field(repr=False)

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
) -> ErrorCurve:
    """E_q(target, f_p) for every p up to p_max, for about the cost of a few fits."""
    return error_curves(basis, [weight], X, y, target, p_max, q, ridge)[0]


def error_curves(
    basis: Basis,
    weights: Sequence[Weight],
    X: ArrayLike,
    y: ArrayLike,
    target: Function,
    p_max: int,
    q: float = math.inf,
    ridge: float = 0.0,
) -> list[ErrorCurve]:
    """`error_curve` for several weights, which share the design and the least-squares branch."""
    design = Design.for_sweep(basis, X, y, p_max)
    return measure_curves(design, weights, ErrorNorm.shared(basis, target, q), ridge)


def measure_curves(
    design: Design, weights: Sequence[Weight], norm: ErrorNorm, ridge: float
) -> list[ErrorCurve]:
    """`error_curves` with a norm that the caller can reuse across draws."""
    basis, samples = design.basis, design.samples

    def measure(blocks: Iterable[Solutions]) -> list[Array]:
        return [
            norm.of_series(block.coefficients * samples.unit, design.uncertainty(block) * samples.unit)
            for block in blocks
        ]

    def plateau(weight: Weight) -> float | None:
        if not weight.has_kernel(basis):
            return None
        try:
            return norm.of(kernel_fit(basis, weight.kernel(basis), samples, ridge))
        except PrecisionError:
            return math.nan

    def weighted(weight: Weight) -> list[Array]:
        return measure(merged(design.weighted_blocks(weight.scale(basis, design.p), ridge)))

    for weight in weights:
        ridge = checked_ridge(weight, ridge)
    shared = measure(design.unweighted_blocks(ridge))
    return [
        ErrorCurve(
            np.arange(1, design.p + 1),
            np.concatenate(shared + weighted(weight)),
            sum(map(len, shared)),
            norm.estimated,
            partial(plateau, weight),
        )
        for weight in weights
    ]
