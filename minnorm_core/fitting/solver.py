"""f_p: the least-squares fit of smallest weighted norm among the first p modes."""

import itertools
import math
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import linalg
from ..bases import Basis
from ..linalg.probing import squares
from ..support.arrays import Array, real_number, whole_number
from ..support.errors import InputError, PrecisionError
from ..support.tuning import one_thread
from ..weights import Weight
from .extended import Peak, within_reach
from .interpolant import TOLERANCE, Interpolant, resolved
from .limit import kernel_fit
from .samples import Samples, require_basis

MAX_P = 1_000_000
MAX_SWEEP = 20_000
MAX_RIDGE = 1e100
THREADS_PAY_FROM = 1000  # samples
EXACT_FIT = 1e-12  # a smaller residual, relative to the data, is interpolation
SHARP = 1e-9  # of the data: rounding below it cannot hide any error of a fit


def fit(
    basis: Basis,
    weight: Weight,
    X: ArrayLike,
    y: ArrayLike,
    p: float,
    ridge: float = 0.0,
    extended: bool = False,
) -> Interpolant:
    """argmin ‖f‖_ω among the minimisers of Σ(f(x_j) − y_j)² + ridge·‖f‖²_ω in span(φ_1 … φ_p).

    That is least squares for p ≤ n and the minimum-norm interpolant for p ≥ p_X. Raises
    PrecisionError if rounding may change it by over 1%.

    Args:
        basis: the functions φ_k and their domain.
        weight: the ω_k of the norm.
        X: the points, shape (n, d), or (n,) in one dimension.
        y: their values, shape (n,).
        p: the number of basis functions, or `math.inf` for the kernel interpolant.
        ridge: the penalty on the squared norm.
        extended: whether a fit that float64 resolves poorly, or not at all, is found in extended precision.

    >>> f = mn.fit(mn.Fourier(1), mn.Sobolev(2), X=[-0.3, 0.0, 0.2], y=[1, 2, 0], p=73)
    >>> f([-0.3, 0.0]).round(2), f.interpolates
    (array([1., 2.]), True)
    """
    samples = Samples.of(basis, X, y)
    ridge = checked_ridge(weight, ridge)
    with threads_for(len(samples.X)):
        if isinstance(p, float) and p == math.inf:
            return kernel_fit(basis, weight.kernel(basis), samples, ridge)
        design = Design(basis, samples, whole_number(p, "p, if finite,", 1, MAX_P))
        scale = weight.scale(basis, design.p)
        (f,) = design.interpolants(linalg.solve(design.system, scale, ridge), scale, ridge)
    if extended:
        f = sharpened(basis, weight, samples, ridge, {design.p: f}).fits[design.p]
    if f is None:
        raise PrecisionError(
            f"float64 cannot resolve the fit with p = {design.p} on these {len(samples.X)} "
            "samples: it is so ill-conditioned that rounding alone could change it by over 1%. "
            "Move p away from n, spread the samples more evenly, or add a ridge."
        )
    return f


@one_thread
def sweep(
    basis: Basis, weight: Weight, X: ArrayLike, y: ArrayLike, p_max: int, ridge: float = 0.0
) -> Iterator[Interpolant | None]:
    """f_1, …, f_p_max for about the cost of the last; None where `fit` raises PrecisionError.

    >>> fits = mn.sweep(mn.Legendre(), mn.Sobolev(2), [-1, 0, 1], [1, 0, 1], p_max=4)
    >>> [f.interpolates for f in fits]
    [False, False, True, True]
    """
    design = Design.for_sweep(basis, X, y, p_max)
    ridge = checked_ridge(weight, ridge)
    scale = weight.scale(basis, design.p)
    blocks = itertools.chain(design.unweighted_blocks(ridge, scale), design.weighted_blocks(weight, ridge))
    solved = iter(one_thread(lambda: next(blocks, None)), None)
    fits = (f for block in solved for f in design.interpolants(block, scale, ridge))
    if weight.is_averaging(basis):
        return (f and replace(f, norm=f.norm * math.sqrt(f.p / design.p)) for f in fits)
    return fits


class Sharpened(NamedTuple):
    fits: dict[int, Interpolant | None]  # by p
    peak: Peak | None  # if it was needed


def fits_at(basis: Basis, weight: Weight, X: Array, y: Array, p: Iterable[int], ridge: float) -> Sharpened:
    """What `fit` gives with `extended` for each of these p, at the cost of one sweep."""
    wanted = set(map(int, p))
    fits = {k: f for k, f in enumerate(sweep(basis, weight, X, y, max(wanted), ridge), 1) if k in wanted}
    return sharpened(basis, weight, Samples.of(basis, X, y), ridge, fits)


def sharpened(
    basis: Basis, weight: Weight, samples: Samples, ridge: float, fits: dict[int, Interpolant | None]
) -> Sharpened:
    """These fits, in increasing p, with extended precision in place of those that it improves."""
    uncertainty = {p: f.uncertainty if f else math.inf for p, f in fits.items()}
    blunt = np.array([p for p in fits if uncertainty[p] > SHARP * samples.unit], np.intp)
    peak = Peak.of(basis, samples, blunt) if len(blunt) and within_reach(basis, samples, ridge) else None
    found = peak.fits(weight, blunt) if peak else {}
    return Sharpened(
        fits | {p: each.f for p, each in found.items() if each.f.uncertainty < uncertainty[p]}, peak
    )


@one_thread
def sampling_number(basis: Basis, X: ArrayLike, p_max: int = MAX_SWEEP) -> int:
    """p_X: the fewest modes that can interpolate any data on the distinct points of X.

    Raises InputError if X is not a sampling set, or if more than `p_max` modes are needed.

    >>> mn.sampling_number(mn.Fourier(1), [-0.25, 0.25])
    3
    """
    points = require_basis(basis).domain.sites(X)
    samples = Samples.of(basis, points, np.zeros(len(points)))
    if blind := basis.blind_spot(samples.X):
        raise InputError(blind.reason)
    n = len(samples.X)
    p = 0
    p_max = int(min(p_max, basis.size))
    pivots = basis.independent_modes(samples.X)
    while pivots is None or len(pivots) < n:
        if p >= p_max:
            raise InputError(f"The first {p_max:,} modes cannot interpolate all data on these samples.")
        p = min(max(3 * p, n), p_max)
        pivots = samples.echelon(basis, p).pivots
    return int(pivots[-1]) + 1


def threads_for(n: int) -> AbstractContextManager[None]:
    return one_thread if n < THREADS_PAY_FROM else nullcontext()


def checked_ridge(weight: object, ridge: object) -> float:
    if not isinstance(weight, Weight):
        raise InputError(
            f"weight must be a Weight such as Sobolev(s=2) or CustomWeight(function), not {weight!r}."
        )
    return real_number(ridge, "ridge", 0, MAX_RIDGE)


@dataclass(frozen=True, eq=False)
class Design:
    """The first p modes at the samples, factored once for every weight."""

    basis: Basis
    samples: Samples
    p: int

    @classmethod
    def for_sweep(cls, basis: Basis, X: ArrayLike, y: ArrayLike, p_max: int) -> Design:
        return cls(basis, Samples.of(basis, X, y), whole_number(p_max, "p_max", 1, MAX_SWEEP))

    @cached_property
    def system(self) -> linalg.Echelon:
        return self.samples.echelon(self.basis, self.p)

    def unweighted_blocks(self, ridge: float, scale: Array | None = None) -> list[linalg.Solutions]:
        """The first fits, which are plain least squares whatever the weight."""
        return [] if ridge else [linalg.least_squares_path(self.system, scale)]

    def weighted_blocks(self, weight: Weight, ridge: float) -> Iterator[linalg.Solutions]:
        if ridge and weight.is_averaging(self.basis):
            return linalg.averaged_path(self.system, ridge)
        return linalg.minimum_norm_path(self.system, weight.scale(self.basis, self.p), ridge)

    def uncertainty(self, block: linalg.Solutions) -> Array:
        """The largest rounding error in each fit's values; infinite where it is over 1% of the fit."""
        size = np.sqrt(squares(block.coefficients))
        size = np.maximum(size, EXACT_FIT * self._root_measure / TOLERANCE)  # f = 0 is an answer
        largest = block.uncertainty * self._peaks[block.p.start - 1 : block.p.stop - 1]
        return np.where(block.uncertainty <= TOLERANCE * size, largest, np.inf)

    def interpolants(
        self, block: linalg.Solutions, scale: Array, ridge: float
    ) -> Iterator[Interpolant | None]:
        X, unit = self.samples.X, self.samples.unit
        gains = np.asarray(block.weighted_gain)
        for p, c, error, shift, gain in zip(
            block.p, block.coefficients, self.uncertainty(block), block.shift, gains, strict=True
        ):
            if error == np.inf:
                yield None
                continue
            exact = self.system.residuals[self.system.rank(p)] <= EXACT_FIT * len(X) ** 0.5
            norm = resolved(float(np.linalg.norm(c[:p] / scale[:p])), shift * gain) * unit
            interpolates = bool(exact and self.samples.consistent and not ridge)
            yield Interpolant(self.basis, p, norm, interpolates, float(error * unit), X, c[:p] * unit)

    @property
    def _root_measure(self) -> float:
        return self.basis.domain.measure**0.5

    @cached_property
    def _peaks(self) -> Array:
        """max|f| / ‖c‖ at worst, for each p."""
        values = self.basis.values(self.basis.domain.spread(3), self.p)
        return np.sqrt(np.cumsum(np.square(values), axis=1).max(axis=0))
