"""The fits round the peak in extended precision, for the float64 data exactly as given.

With the inverse of the square design at p = n, every neighbouring fit is that interpolant less a
projection: on the inverse's last rows for p < n, and on the null vectors of the new modes for
p > n. Both families are nested, so each side of the peak takes one small elimination.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

import numpy as np
lazy from flint import arb, arb_mat, ctx

from ..bases import Basis, Cosine, Fourier, Hermite, Legendre
from ..linalg.probing import probes
from ..support.arrays import EPS, Array
from ..weights import Weight
from .interpolant import Interpolant
from .samples import Samples

MAX_SAMPLES = 256
MAX_EXCESS = 256  # of p over n
MAX_BITS = 1024
_PRECISION = threading.Lock()  # FLINT has one precision for all threads


@dataclass(frozen=True, eq=False)
class ExactFit:
    f: Interpolant
    from_rounding: float  # the L² size of what rounding y to float64 typically adds to f


@singledispatch
def _values(basis: Basis, x: arb, p: int) -> list[arb]:
    raise NotImplementedError


@_values.register(Fourier)
def _(basis: Fourier, x: arb, p: int) -> list[arb]:
    sine, cosine = (2 * x).sin_cos_pi()
    root = arb(2).sqrt()
    twice = 2 * cosine
    row = [root, arb(0), root * cosine, root * sine]
    for _ in range(p - 3):
        row.append((twice * row[-2] - row[-4]).mid())
    return [arb(1), *row[2 : p + 1]]


@_values.register(Cosine)
def _(basis: Cosine, x: arb, p: int) -> list[arb]:
    root = arb(2).sqrt()
    twice = -2 * x.sin_pi()
    row = [root, root * twice / 2]
    for _ in range(p - 2):
        row.append((twice * row[-1] - row[-2]).mid())
    return [arb(1), *row[1:p]]


@_values.register(Legendre)
def _(basis: Legendre, x: arb, p: int) -> list[arb]:
    row = [arb(1), x]
    for k in range(1, p - 1):
        row.append((((2 * k + 1) * x * row[-1] - k * row[-2]) / (k + 1)).mid())
    return [value * arb(k + 0.5).sqrt() for k, value in enumerate(row[:p])]


@_values.register(Hermite)
def _(basis: Hermite, x: arb, p: int) -> list[arb]:
    row = [arb(0), (-(x**2) / 2).exp() / arb.pi().root(4)]
    for k in range(p - 1):
        row.append(((arb(2).sqrt() * x * row[-1] - arb(k).sqrt() * row[-2]) / arb(k + 1).sqrt()).mid())
    return row[1:]


def within_reach(basis: Basis, samples: Samples, ridge: float) -> bool:
    """Whether `exact_fits` covers this problem: plain interpolation on a line, with p_X = n."""
    n = len(samples.X)
    pivots = basis.independent_modes(samples.X)
    known = type(basis) in _values.registry and pivots is not None and pivots[-1] == n - 1
    return bool(known and n <= MAX_SAMPLES and samples.consistent and not ridge)


def exact_fits(
    basis: Basis, weights: Sequence[Weight], samples: Samples, first: int, last: int
) -> list[dict[int, ExactFit]]:
    """For each weight, f_p for first ≤ p ≤ last, leaving out what is past the limits above."""
    n = len(samples.X)
    bits = 320
    # The cost is cubic in the excess, so a band that cannot be closed gets only half the reach.
    first = int(first)
    last = int(last) if last <= n + MAX_EXCESS else n + MAX_EXCESS // 2
    scales = [weight.scale(basis, max(last, n)) for weight in weights]
    spread = max(math.log2(scale.max() / scale.min()) for scale in scales)
    while first <= last and bits <= MAX_BITS:
        with _PRECISION, ctx.workprec(bits):
            rows = [_values(basis, arb(x), max(last, n)) for x in samples.X[:, 0]]
            inverse = arb_mat([row[:n] for row in rows]).solve(_identity(n), algorithm="approx")
            corner = max(abs(inverse[n - 1, j]) for j in range(n))
            # The eliminations square both the design's condition number and the weights' range.
            needed = 2 * (float(corner.log()) / math.log(2) + 16 + spread / 4) + 96
            if needed <= bits:
                return _fits(basis, scales, samples, inverse, rows, range(first, last + 1))
        bits = max(64 * math.ceil(needed / 64), bits + 128)
    return [{} for _ in weights]


def _fits(
    basis: Basis,
    scales: list[Array],
    samples: Samples,
    inverse: arb_mat,
    rows: list[list[arb]],
    wanted: range,
) -> list[dict[int, ExactFit]]:
    n = len(rows)
    size = len(rows[0])
    rounding = np.spacing(samples.y) * probes(n)[:, 0] / 12**0.5
    square = inverse * arb_mat(np.column_stack([samples.y, rounding]).tolist())
    shared = {n: _floats(square)}
    if wanted.start < n:
        dropped = range(n - 1, wanted.start - 1, -1)
        directions = inverse * _rows(inverse, dropped).transpose()
        fits = _projections(square, directions, _rows(directions, dropped), _rows(square, dropped))
        shared |= dict(zip(dropped, fits, strict=True))
    if size > n:
        null = _stacked(-inverse * arb_mat([row[n:] for row in rows]), _identity(size - n))
        start = _stacked(square, arb_mat(size - n, 2))
    found = []
    for scale in scales:
        solutions = dict(shared)
        if size > n:
            omega = arb_mat(size, size)
            for k, value in enumerate(scale):
                omega[k, k] = 1 / arb(value) ** 2
            weighted = null.transpose() * omega
            fits = _projections(start, null, weighted * null, weighted * start)
            solutions |= dict(enumerate(fits, start=n + 1))
        found.append({p: _as_fit(basis, scale, samples, solutions[p][:p]) for p in wanted})
    return found


def _projections(start: arb_mat, directions: arb_mat, gram: arb_mat, products: arb_mat) -> list[Array]:
    """`start` less its projection on the first 1, 2, … directions, by symmetric elimination."""
    m = gram.nrows()
    amounts = []
    table = _stacked(gram, products.transpose(), _identity(m)).transpose()
    total = arb_mat(m, 2)
    for k in range(m):
        row = [table[k, j].mid() for j in range(2 * m + 2)]
        table -= arb_mat(m, 1, [value / row[k] for value in row[:m]]) * arb_mat([row])
        total += arb_mat(m, 1, row[m + 2 :]) * arb_mat([row[m : m + 2]]) / row[k]
        amounts += total.transpose().tolist()
    repeated = start * arb_mat(np.tile(np.eye(2), m).tolist())
    return np.hsplit(_floats(repeated - directions * arb_mat(amounts).mid().transpose()), m)


def _as_fit(basis: Basis, scale: Array, samples: Samples, columns: Array) -> ExactFit:
    (c, noise) = columns.T * samples.unit
    p = len(columns)
    norm = math.hypot(*c / scale[:p])
    uncertainty = EPS * p * math.hypot(*c)
    return ExactFit(
        Interpolant(basis, p, norm, p >= len(samples.X), uncertainty, samples.X, c), math.hypot(*noise)
    )


def _identity(n: int) -> arb_mat:
    return arb_mat(n, n, 1)


def _rows(matrix: arb_mat, chosen: range) -> arb_mat:
    return arb_mat([[matrix[i, j] for j in range(matrix.ncols())] for i in chosen]).mid()


def _stacked(*matrices: arb_mat) -> arb_mat:
    return arb_mat([row for matrix in matrices for row in matrix.mid().tolist()])


def _floats(matrix: arb_mat) -> Array:
    return np.array(list(map(float, matrix.entries()))).reshape(matrix.nrows(), -1)
