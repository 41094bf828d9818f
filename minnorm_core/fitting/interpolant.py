"""The result of a fit: a function that can be called."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import svdvals

from ..bases import Basis
from ..domains import Grid
from ..domains.grid import round_up
from ..drawing import Axis, Chart, Drawable, Figure, marks
from ..drawing.scales import padded
from ..drawing.surfaces import Viewpoint, line_limits, surface_of
from ..drawing.text import p_text
from ..kernels import Split
from ..support.arrays import EPS, Array

TOLERANCE = 1e-2  # a result whose estimated relative error is larger is withheld


@dataclass(frozen=True, eq=False)
class Interpolant(Drawable):
    """f = Σ_k coefficients_k φ_k, plus Σ_j amounts_j · tail(·, X_j) when p = ∞.

    Attributes:
        norm: ‖f‖_ω; NaN if float64 resolves the values of f but not its norm.
        interpolates: whether it passes through every sample.
        uncertainty: the estimated largest rounding error in a value of f.
        X: the distinct samples, shape (n, d).
        coefficients: for finite p, those of the basis, shape (p,).
    """

    basis: Basis
    p: float
    norm: float
    interpolates: bool
    uncertainty: float
    X: Array = field(repr=False)
    coefficients: Array = field(repr=False)
    split: Split | None = field(default=None, repr=False)
    amounts: Array = field(default_factory=lambda: np.empty(0), repr=False)

    def __call__(self, points: ArrayLike) -> Array:
        """Values at points of shape (m, d), or (m,) in one dimension."""
        Z = self.basis.domain.points(points, "points")
        return self.basis.evaluate(self.coefficients[None], Z)[0] + self._tail(Z)

    def on_grid(self, grid: Grid) -> Array:
        """Values on one of the domain's grids, by a fast transform if it is fine enough."""
        if not len(self.coefficients) or (grid.axes and grid.size <= 2 * self.degree):
            return self(grid.points)
        synthesis = self.basis.synthesis(grid, len(self.coefficients))
        return synthesis(self.coefficients[None])[0] + self._tail(grid.points)

    @property
    def degree(self) -> int:
        """The highest degree among `coefficients`."""
        return int(self.basis.modes(max(len(self.coefficients), 1)).degree[-1])

    def figure(self) -> Figure:
        """A graph on a line, a map on a surface, and a slice beyond."""
        domain = self.basis.domain
        title = f"The fit with p = {p_text(self.p)}"
        if surface := surface_of(domain, Viewpoint()):
            size = round_up(6 * self.degree if self.p < np.inf else 0, 128)
            values = self(surface.lift(surface.projection.domain.grid(size).points))
            picture = surface.image("fit", values, size, "viridis", padded(values, 0), "value")
            return Figure(
                title, (surface.chart("", picture, surface.dots("samples", self.X, "ink", "samples")),)
            )
        span = padded([*line_limits(domain), *self.X[:, 0]], 0)
        x = np.union1d(np.linspace(*span, max(1024, 8 * len(self.X), 4 * self.degree)), self.X)
        fit = marks.line("fit", x, self(x), "fit", "fit")
        samples = marks.dots("samples", self.X[:, 0], self(self.X), "ink", "at the samples")
        return Figure(title, (Chart((fit, samples), Axis("x", span), Axis("value", padded(fit.data["y"]))),))

    def _tail(self, Z: Array) -> Array | float:
        return self.split.tail_sum(Z, self.X, self.amounts) if self.split else 0.0


def resolved(value: float, uncertainty: float) -> float:
    """`value`, or NaN if its uncertainty is too large a part of it."""
    return float(value) if uncertainty <= TOLERANCE * value else np.nan


def singular_values(basis: Basis, X: Array, p: int) -> Array:
    """Those of the design matrix A_p, largest first; NaN where they are lost in rounding."""
    values = svdvals(basis.values(X, p), check_finite=False)
    return np.where(values * TOLERANCE > EPS * values[0], values, np.nan)


def condition_number(basis: Basis, X: Array, p: int) -> float:
    """Of A_p; NaN if it is beyond about 10¹³."""
    values = singular_values(basis, X, p)
    return float(values[0] / values[-1])
