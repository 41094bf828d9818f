"""How far a fit misses its own samples, in the norm that its test error uses."""

from itertools import chain

import numpy as np

from ..fitting.interpolant import TOLERANCE, Interpolant
from ..fitting.solver import EXACT_FIT, Design
from ..linalg.probing import ROUNDING, squares
from ..support.arrays import Array
from ..support.tuning import one_thread
from ..weights import Weight
from .norms import ErrorNorm


def training_error(f: Interpolant, X: Array, y: Array, norm: ErrorNorm) -> float:
    """0 if f interpolates, and NaN if its misses are lost in the rounding of its own terms."""
    if f.interpolates:
        return 0.0
    return float(_measured((f(X) - y)[None], f.coefficients[None], norm)[0])


@one_thread
def training_errors(
    design: Design, weight: Weight, ridge: float, X: Array, y: Array, norm: ErrorNorm
) -> Array:
    """The same for every p of `design`, which holds these samples."""
    system, samples = design.system, design.samples
    errors = np.zeros(design.p)
    interpolates = np.zeros(design.p, bool)
    if samples.consistent and not ridge:
        ranks = np.searchsorted(system.pivots, np.arange(1, design.p + 1))
        interpolates = system.residuals[ranks] <= EXACT_FIT * len(samples.X) ** 0.5
    last = int(np.count_nonzero(~interpolates))
    values = design.basis.values(X, max(last, 1))
    for block in chain(design.unweighted_blocks(ridge), design.weighted_blocks(weight, ridge)):
        rows = slice(block.p.start - 1, min(block.p.stop - 1, last))
        known = np.isfinite(design.uncertainty(block))[:, None]
        c = np.where(known, block.coefficients, np.nan)[: rows.stop - rows.start, :last] * samples.unit
        errors[rows] = _measured(c @ values[:, : c.shape[1]].T - y, c, norm)
        if rows.stop == last:
            break
    return errors


def _measured(misses: Array, c: Array, norm: ErrorNorm) -> Array:
    count = misses.shape[1]
    errors = norm.reduce(misses, np.full(count, norm.measure / count))
    return np.where(ROUNDING * np.sqrt(squares(c)) <= TOLERANCE * errors, errors, np.nan)
