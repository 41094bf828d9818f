"""Choosing a weight and a ridge by leave-one-out. Each trial costs one eigendecomposition."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..bases import Basis, Cosine, Harmonics
from ..domains.sphere import normalised
from ..measure.left_out import Rows
from ..measure.scores import Gram, RidgePath, kernel_of
from ..support.arrays import Array
from ..weights import BoxSobolev, Sobolev, Weight
from .axes import Axes

MAX_ROWS = 1000  # that the choice is made on
MAX_ENTRIES = 2 * 10**7  # of the kernel matrices of all axes
ABOVE_THRESHOLD = 0.5, 1, 1.5, 2.5, 4  # the values of s, less the one at which the kernel begins to exist
FIRST_TRIED = 2
RIDGES = 10 ** np.arange(-12.5, 1.1, 1 / 3)  # relative to the kernel matrix's largest eigenvalue
GAPS_PER_LENGTH = 0.5, 4  # on a line
SHORT_LENGTH = 1 / 8  # in more dimensions
ISOTROPIC_UP_TO = 3  # columns
CAP = 0.5  # a box's side, in radii of the sphere that it is laid on


class Wanted(NamedTuple):
    """None is for what is to be chosen."""

    s: float | None
    ridge: float | None
    p: float


class Choice(NamedTuple):
    score: float
    basis: Basis
    weight: Sobolev | BoxSobolev
    ridge: float


def on_cap(X: Array) -> Array:
    """A box as a small part of a sphere, whose kernel treats all directions alike."""
    return normalised(np.column_stack([CAP * X, np.ones(len(X))]))


def select(basis: Basis, X: Array, y: Array, wanted: Wanted) -> Choice:
    most = min(MAX_ROWS, math.isqrt(MAX_ENTRIES // basis.domain.d))
    if len(y) > most:
        some = np.random.Generator(np.random.PCG64(0)).permutation(len(y))[:most]
        X, y = X[some], y[some]
    if not isinstance(basis, Cosine):
        return _over_s(
            partial(_trial, basis, Rows.of(basis, X, y), wanted), Sobolev, basis.domain.dim, wanted
        )
    rows = Rows.of(basis, X, y)
    if wanted.p < math.inf:
        return _over_s(partial(_trial, basis, rows, wanted), BoxSobolev, 1, wanted)
    best = _on_a_box(basis, rows, wanted)
    if 1 < basis.d <= ISOTROPIC_UP_TO and (wanted.s is None or wanted.s > basis.d / 2):
        return min(best, select(Harmonics(basis.d + 1), on_cap(X), y, wanted), key=_score)
    return best


def _on_a_box(basis: Cosine, rows: Rows, wanted: Wanted) -> Choice:
    """First each axis's γ, then the length, and then s."""
    axes = Axes(rows.samples)
    start = BoxSobolev(wanted.s or 1 / 2 + ABOVE_THRESHOLD[FIRST_TRIED])
    start.kernel(basis)  # refuses an s that has none
    if basis.d > 1:
        start = replace(start, gamma=axes.relevance(start, start.by_axis(basis)))
    lengths = [SHORT_LENGTH]
    if basis.d == 1:  # powers of two, since each length needs a table that is then kept
        lengths = [min(2.0 ** round(math.log2(gaps / len(rows.samples.X))), 1) for gaps in GAPS_PER_LENGTH]

    def trial(weight: BoxSobolev) -> Choice:
        return _trial(basis, rows, wanted, weight, axes.gram(weight, weight.by_axis(basis)))

    tried = {each: trial(each) for each in (replace(start, length=length) for length in [1, *lengths])}
    best = min(tried, key=lambda each: tried[each].score)
    return _over_s(trial, lambda s: replace(best, s=s), 1, wanted, tried[best])


def _over_s[W: Weight](
    trial: Callable[[W], Choice],
    weight: Callable[[float], W],
    dim: int,
    wanted: Wanted,
    first: Choice | None = None,
) -> Choice:
    """Upward from the middle while that helps, or else downward."""
    orders = [dim / 2 + each for each in ABOVE_THRESHOLD]
    best = first = first or trial(weight(orders[FIRST_TRIED] if wanted.s is None else wanted.s))
    for onward in (orders[FIRST_TRIED + 1 :], orders[FIRST_TRIED - 1 :: -1]) if wanted.s is None else ():
        for s in onward if best is first else ():
            found = trial(weight(s))
            if found.score >= best.score < math.inf:
                break
            best = min(best, found, key=_score)
    return best


def _trial(
    basis: Basis, rows: Rows, wanted: Wanted, weight: Sobolev | BoxSobolev, gram: Gram | None = None
) -> Choice:
    path = RidgePath(gram or Gram.of(basis, kernel_of(basis, weight, wanted.p), rows.samples.X), rows)
    ridges = path.top * RIDGES if wanted.ridge is None else np.array([wanted.ridge])
    scores = np.nan_to_num(path.scores(ridges), nan=math.inf, posinf=math.inf)
    return Choice(float(scores.min()), basis, weight, float(ridges[scores.argmin()]))


def _score(choice: Choice) -> float:
    return choice.score
