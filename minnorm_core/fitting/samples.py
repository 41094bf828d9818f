"""The data (X, y), checked, with coincident points merged."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space

from ..bases import Basis
from ..linalg import Echelon
from ..linalg.echelon import has_near_dependence
from ..support.arrays import Array, finite_vector
from ..support.errors import InputError

AGREEMENT = 1e-12  # values at one point that differ by less, relative to max|y|, are one value
CLOSE_PAIR = 1e-7  # a smaller q_X can pass for exact rank deficiency
LOOKAHEAD = 256  # modes that are searched for near dependence, however small p is
MAX_ENTRIES = 10**8  # of a design matrix


@dataclass(frozen=True, eq=False)
class Samples:
    """Distinct points with values y·unit, where max|y| is near 1 so that nothing overflows.

    A point whose values disagree holds their mean and counts once for each: that is least squares.
    """

    X: Array
    y: Array
    unit: float
    counts: Array

    @classmethod
    def of(cls, basis: Basis, X: ArrayLike, y: ArrayLike) -> Samples:
        points = require_basis(basis).domain.sites(X)
        distinct, group = basis.domain.distinct(points)
        values = finite_vector(y, len(points), "y")
        unit = math.ldexp(1, math.frexp(np.abs(values).max())[1] - 1)
        values = values / unit
        counts = np.bincount(group)
        means = np.bincount(group, values) / counts
        disagree = np.bincount(group, np.abs(values - means[group]) > AGREEMENT) > 0
        return cls(distinct, means, unit, np.where(disagree, counts, 1.0))

    @property
    def consistent(self) -> bool:
        return bool((self.counts == 1).all())

    def echelon(self, basis: Basis, p: int) -> Echelon:
        """The factored design of the first p modes."""
        n = len(self.X)
        if n * p > MAX_ENTRIES:
            raise InputError(f"n·p may be at most {MAX_ENTRIES:,}, but n = {n:,} and p = {p:,}.")
        A = np.asarray(basis.values(self.X, p), float)
        if A.shape != (n, p) or not np.isfinite(A).all():
            raise InputError(f"The basis must give finite values of shape {(n, p)}; got {A.shape}.")
        pivots = basis.independent_modes(self.X)
        root = np.sqrt(self.counts)
        A = A if self.consistent else root[:, None] * A
        system = Echelon.of(A, root * self.y, pivots)
        is_doubtful = pivots is None and basis.is_smooth and system.unique_until < min(n, p)
        if is_doubtful and self._are_nearly_degenerate(basis, p):
            return self._undecided(basis, A, root)
        return system

    def _undecided(self, basis: Basis, A: Array, root: Array) -> Echelon:
        """With no dependence assumed but what theory gives, each fit is found as it is or withheld."""
        y = root * self.y
        if not (blind := basis.blind_spot(self.X)):
            return Echelon.of(A, y, np.arange(len(y)))
        seen = null_space((blind.directions / root[:, None]).T).T
        system = Echelon.of(seen @ A, seen @ y, np.arange(len(seen)))
        unseen = null_space(seen).T
        return replace(
            system,
            residuals=np.hypot(system.residuals, np.linalg.norm(unseen @ y)),
            rotate=lambda B: np.vstack([system.rotate(seen @ B), unseen @ B]),
        )

    def _are_nearly_degenerate(self, basis: Basis, p: int) -> bool:
        """Points that miss a line by δ leave columns of size δ², which pass for exact dependence.

        Columns of size δ give them away, and may come later.
        """
        if basis.domain.separation_radius(self.X) < CLOSE_PAIR:
            return True
        return has_near_dependence(basis.values(self.X, int(min(max(p, LOOKAHEAD), basis.size))))


def require_basis(basis: object) -> Basis:
    if not isinstance(basis, Basis):
        raise InputError(f"basis must be a Basis such as Fourier(d=1), not {basis!r}.")
    return basis
