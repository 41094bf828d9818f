"""Learning from a table: n rows train, and the others give the error."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..domains import Domain
from ..measure.norms import HeldOut
from ..measure.rule import Function
from ..problem import Problem
from ..support.arrays import Array, Indices, finite_array, finite_vector
from ..support.errors import InputError
from .frames import Frame
from .rows import MAX_ROWS

MAX_HELD_OUT = 10_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """Values y at points X of a domain. Two are equal if all their contents are."""

    domain: Domain
    X: Array = field(repr=False)
    y: Array = field(repr=False)
    name: str = "data"
    labels: tuple[str, str] = ("x", "value")
    units: tuple[float, float] = (0, 1)  # on a line, the table's x is units[0] + units[1]·X
    frame: Frame | None = field(default=None, repr=False)  # how its own positions became X
    level: float = 0.0  # the fits are to y less this, so that they do not sag to 0 between the rows

    def __post_init__(self) -> None:
        X = self.domain.sites(self.X)
        if not 3 <= len(X) <= MAX_ROWS:
            raise InputError(f"A table needs from 3 to {MAX_ROWS:,} usable rows, not {len(X):,}.")
        if not finite_array(self.units, "units").shape == (2,) or self.units[1] <= 0:
            raise InputError(f"units must be an offset and a positive scale, not {self.units}.")
        if self.frame and self.frame.domain != self.domain:
            raise InputError(f"The frame leads to {self.frame.domain.name}, not to {self.domain.name}.")
        object.__setattr__(self, "level", float(finite_vector([self.level], 1, "level")[0]))
        object.__setattr__(self, "X", X)
        object.__setattr__(self, "y", finite_vector(self.y, len(X), "y"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        about = repr(
            (self.domain, self.name, self.labels, tuple(map(float, self.units)), self.frame, self.level)
        )
        return hashlib.sha256(about.encode() + self.X.tobytes() + self.y.tobytes()).hexdigest()

    def nearest_value(self, Z: Array) -> Array:
        """A picture of the table: at each point, the value of the closest row."""
        return self.y[self.domain.nearest(self.X, Z)]

    def __call__(self, Z: Array) -> Array:
        raise InputError("This needs a target function, and a table is known only at its rows.")


@dataclass(frozen=True)
class DataProblem(Problem):
    """A problem whose target is a Dataset. The seed shuffles its rows; the sampler is not used."""

    target: Dataset

    def points(self, seed: int) -> Array:
        return self.target.X[self._split(seed)[0]]

    def exact_values(self, X: Array, seed: int) -> Array:
        return self.target.y[self._split(seed)[0]] - self.target.level

    def truth(self, seed: int) -> Function:
        rest = self._split(seed)[1]
        return HeldOut(self.target.X[rest], self.target.y[rest] - self.target.level)

    def _split(self, seed: int) -> tuple[Indices, Indices]:
        """At least one row is always held out."""
        rows = len(self.target.y)
        order = np.argsort(self.generator(seed).random(rows), kind="stable")
        n = min(self.n, rows - 1)
        return order[:n], order[n : n + MAX_HELD_OUT]
