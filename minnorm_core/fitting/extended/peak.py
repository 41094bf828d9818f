"""What the recurrences find for one set of samples, as fits under any weight."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas
lazy from flint import ctx

from ...bases import Basis
from ...linalg import NullChain
from ...linalg.probing import probes
from ...support.arrays import EPS, Array, Indices
from ...support.tuning import no_collection
from ...weights import Weight
from ..interpolant import TOLERANCE, Interpolant
from ..samples import Samples
from .chains import Summit, ascend, descend
from .families import exactly, family

MAX_SAMPLES = 1000
MAX_P = 2000
MAX_BITS = 8192
SPARE_BITS = 128  # float64's own, as many again for a peak made of the data's rounding, and a margin
HUGE = 1e300  # a larger fit could overflow as it is evaluated
_PRECISION = threading.Lock()  # FLINT has one precision for all threads


@dataclass(frozen=True, eq=False)
class ExactFit:
    f: Interpolant
    from_rounding: float  # the L² size of what rounding y to float64 typically adds to f


def within_reach(basis: Basis, samples: Samples, ridge: float) -> bool:
    """Whether `Peak` covers this problem: plain interpolation on a line, with p_X = n."""
    n = len(samples.X)
    pivots = basis.independent_modes(samples.X)
    known = type(basis) in family.registry and pivots is not None and pivots[-1] == n - 1
    return bool(known and 1 < n <= MAX_SAMPLES and samples.consistent and not ridge)


@dataclass(frozen=True, eq=False)
class Peak:
    """The unweighted fits over a range of p: to y, and to a typical rounding of y."""

    basis: Basis
    samples: Samples
    below: Array  # (2, count, n), up to p = n
    above: NullChain

    @classmethod
    def of(cls, basis: Basis, samples: Samples, p: Indices) -> Peak | None:
        """Over all these p, in increasing order. None if they are past the limits above."""
        n = len(samples.X)
        if not len(p := p[p <= MAX_P]):
            return None
        first = min(int(p[0]), n)
        last = max(int(p[-1]), n)
        order = np.argsort(samples.X[:, 0])
        rounding = np.spacing(samples.y) * probes(n)[:, 0] / 12**0.5
        bits = 2 * SPARE_BITS + 3 * n // 2
        with _PRECISION, no_collection():
            while bits <= MAX_BITS:
                with ctx.workprec(bits):
                    functions = family(basis, exactly(samples.X[order, 0]), last + 1)
                    summit = Summit.of(functions, [exactly(samples.y[order]), exactly(rounding[order])])
                    lacking = summit.lost_in_descent + SPARE_BITS - summit.accuracy
                if lacking <= 0:
                    with ctx.workprec(summit.lost_in_descent + SPARE_BITS):
                        below = descend(functions, summit, first)
                    with ctx.workprec(summit.lost_in_ascent + SPARE_BITS):
                        return cls(basis, samples, below, ascend(functions, summit, last))
                bits += lacking + SPARE_BITS if summit.accuracy > 0 else bits
        return None

    @property
    def last(self) -> int:
        """The largest p that it covers."""
        return self.above.nulls.shape[1]

    def fits(self, weight: Weight, p: Indices) -> dict[int, ExactFit]:
        """Less those that float64 cannot hold."""
        n = len(self.samples.X)
        scale = weight.scale(self.basis, self.last)
        found = *self._least_squares(scale, p[p <= n]), *self._interpolants(scale, p[(n < p) & (p <= MAX_P)])
        return {int(each.f.p): each for each in found if each}

    def interpolant_of(self, weight: Weight, c: Array) -> Interpolant:
        """The function of smallest norm, with as many modes as c, that agrees with c at the samples."""
        p = len(c)
        scale = weight.scale(self.basis, p)
        if p == len(self.samples.X):
            return Interpolant(self.basis, p, blas.dnrm2(c / scale), True, 0.0, self.samples.X, c)
        nulls = self.above.until(p).nulls
        found = NullChain(nulls, np.zeros((len(nulls), 1)), c[None]).weighted(scale, np.array([p]))
        uncertainty = found.uncertainty[0] * p**0.5
        return Interpolant(
            self.basis, p, found.norms[0], True, uncertainty, self.samples.X, found.coefficients[0, 0]
        )

    @np.errstate(over="ignore", invalid="ignore")
    def _least_squares(self, scale: Array, p: Indices) -> list[ExactFit | None]:
        rows = self.below[:, p - len(self.samples.X) - 1].swapaxes(0, 1)
        return [
            self._fit(sides[:, :k], blas.dnrm2(sides[0, :k] / scale[:k]), 0.0)
            for k, sides in zip(p, rows, strict=True)
        ]

    def _interpolants(self, scale: Array, p: Indices) -> Iterator[ExactFit | None]:
        if len(p):
            found = self.above.until(p[-1]).weighted(scale, p)
            for row, k in enumerate(p):
                yield self._fit(found.coefficients[:, row, :k], found.norms[row], found.uncertainty[row])

    def _fit(self, sides: Array, norm: float, uncertainty: float) -> ExactFit | None:
        X, unit = self.samples.X, self.samples.unit
        c, noise = sides
        size = blas.dnrm2(c)
        if not (size * unit < HUGE and uncertainty <= TOLERANCE * size):
            return None
        p = len(c)
        in_a_value = (uncertainty + EPS * size) * p**0.5 * unit
        f = Interpolant(self.basis, p, float(norm) * unit, p >= len(X), in_a_value, X, c * unit)
        return ExactFit(f, blas.dnrm2(noise) * unit)
