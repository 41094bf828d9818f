"""Linear regression on Gaussian inputs, where the mean error is known exactly or nearly so."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.optimize import brentq

from ..bases import Coordinates
from ..drawing import Axis, Chart, Drawable, Figure, marks
from ..drawing.scales import log_axis, log_limits, series
from ..drawing.text import counted
from ..problem import Problem
from ..support.arrays import Array, Indices, finite_array, real_number, whole_number
from ..support.errors import InputError, PrecisionError
from ..support.tuning import one_thread
from ..targets import Linear
from ..weights import CustomWeight, Unweighted

LEAST_FREEDOM = 10  # modes that are partly learnt; with fewer, a few draws carry the mean
SIZES = 8, 16, 32, 64, 128
COLOURS = "s4", "s2", "s1"
SIGNAL = np.full(2, 0.5**0.5)  # the target's coefficients in `overfitting`


def gaussian_risk(beta: ArrayLike, n: int, p: ArrayLike, noise: float) -> float | Array:
    """The mean of ‖f_p − f‖² for f(x) = β·x, over n Gaussian samples and their noise.

    It is exact (Belkin, Hsu and Xu, 2020), and infinite for n − 1 ≤ p ≤ n + 1 unless there is
    nothing to magnify. p may be an array.

    >>> mn.studies.gaussian_risk([1, 1, 0, 0], n=10, p=4, noise=1)
    0.8
    """
    energy = np.square(finite_array(beta, "beta").ravel())
    n = whole_number(n, "n", 1, 10**9)
    sizes = np.array([whole_number(each, "p", 0, len(energy)) for each in np.ravel(p).tolist()], int)
    missed = np.append(np.cumsum(energy[::-1])[::-1], 0)[sizes]
    like_noise = missed + real_number(noise, "noise", 0, 1e100) ** 2
    unseen = np.maximum(1 - n / np.maximum(sizes, 1), 0) * np.append(0, np.cumsum(energy))[sizes]
    room = np.abs(n - sizes) - 1
    gain = np.divide(np.minimum(sizes, n), room, out=np.where(sizes, np.inf, 0), where=room > 0)
    risk = missed + unseen + like_noise * np.where(like_noise, gain, 0)
    return risk.reshape(np.shape(p)) if np.ndim(p) else float(risk[0])


@dataclass(frozen=True, eq=False)
class GaussianRegression(Drawable):
    """‖f_p − f‖² in each draw, beside its exact mean."""

    p: Indices
    each: Array  # (draws, p)
    risk: Array

    @classmethod
    def joined(cls, parts: Sequence[GaussianRegression]) -> GaussianRegression:
        return replace(parts[0], each=np.vstack([part.each for part in parts]))

    def figure(self) -> Figure:
        finite = np.where(self.risk < np.inf, self.risk, np.nan)
        exact = marks.line("risk", self.p, finite, "ink", "exact mean").with_rows(self.p, self.risk)
        mean = marks.dots(
            "mean",
            self.p,
            self.each.mean(axis=0),
            "accent",
            f"mean of {counted(len(self.each), 'draw')}",
            size=5,
        )
        chart = series(Axis("parameters p", (0, self.p[-1] + 1)), "squared L² error", mean, exact)
        return Figure("Gaussian regression", (chart,))


@one_thread
def gaussian_regression(beta: ArrayLike, n: int, noise: float, seeds: Sequence[int]) -> GaussianRegression:
    """Simulate the fit to β·x with the first p of its coordinates, for every p."""
    target = Linear(finite_array(beta, "beta").ravel())
    d = len(target.beta)
    problem = Problem(Coordinates(d), Unweighted(), target, n, noise=noise, q=2)
    each = np.array([problem.errors([problem.weight], d, seed).table[0] ** 2 for seed in seeds])
    p = np.arange(1, d + 1)
    return GaussianRegression(p, each, np.asarray(gaussian_risk(target.beta, n, p, noise)))


class Predicted(NamedTuple):
    risk: float
    freedom: float  # Σ L(1 − L), where L is the share of a mode that is learnt

    @property
    def holds(self) -> bool:
        return self.freedom >= LEAST_FREEDOM


def predicted_risk(eigenvalues: ArrayLike, beta: ArrayLike, n: int, noise: float) -> Predicted:
    """The mean of ‖f_∞ − f‖² from the kernel's spectrum (Simon and others, The eigenlearning framework).

    It treats the modes at the samples as independent Gaussians, and can be far off where they are
    not, as on the circle. `beta` are the target's first coefficients.
    """
    spectrum = finite_array(eigenvalues, "eigenvalues").ravel()
    if len(spectrum) <= n or spectrum.min() <= 0:
        raise InputError(f"There must be more than n = {n} eigenvalues, all positive.")

    def learnt(log_kappa: float) -> Array:
        return spectrum / (spectrum + math.exp(log_kappa))

    ends = math.log(spectrum.min()) - 40, math.log(spectrum.sum())
    shares = learnt(brentq(lambda log_kappa: learnt(log_kappa).sum() - n, *ends))
    freedom = float(shares @ (1 - shares))
    c = finite_array(beta, "beta").ravel()
    missed = float(np.square((1 - shares[: len(c)]) * c).sum())
    return Predicted(n / freedom * (missed + noise**2) - noise**2, freedom)


def _spiked(n: int) -> Array:
    """A few strong modes, and ever more weak ones that share a fixed total."""
    weak = n * n // 2
    return np.append(np.ones(len(SIGNAL)), np.full(weak, 1 / weak))


SPECTRA = {
    "benign": _spiked,
    "tempered": lambda n: np.arange(1.0, 16 * SIZES[-1] + 1) ** -2,
    "catastrophic": lambda n: np.exp(-np.arange(2.0 * SIZES[-1]) / 2),
}


@dataclass(frozen=True, eq=False)
class Overfitting(Drawable):
    """The squared error of the interpolant of noisy data, for each of `SPECTRA` and each n."""

    n: Indices
    each: Array  # (draws, spectra, n)
    predicted: Array  # (spectra, n); NaN where the prediction does not hold

    @classmethod
    def joined(cls, parts: Sequence[Overfitting]) -> Overfitting:
        return replace(parts[0], each=np.vstack([part.each for part in parts]))

    @property
    def mean(self) -> Array:
        return self.each.mean(axis=0)

    def figure(self) -> Figure:
        return Figure("Three kinds of overfitting", (self.errors_chart(), self.spectra_chart()))

    def errors_chart(self) -> Chart:
        drawn = []
        for name, colour, mean, predicted in zip(SPECTRA, COLOURS, self.mean, self.predicted, strict=True):
            drawn.append(marks.dots(name, self.n, mean, colour, name, size=10))
            drawn.append(
                marks.line(f"{name}, predicted", self.n, predicted, colour, width=1.5, dash="dashed")
            )
        y = log_limits(self.mean, self.predicted)
        return Chart(
            tuple(drawn), log_axis("samples n", self.n.astype(float)), Axis("squared L² error", y, log=True)
        )

    def spectra_chart(self) -> Chart:
        drawn = []
        for (name, spectrum), colour in zip(SPECTRA.items(), COLOURS, strict=True):
            values = spectrum(self.n[-1])
            k = np.unique(np.geomspace(1, len(values), 200).round()).astype(int)
            drawn.append(marks.line(name, k, values[k - 1], colour, name))
        x = log_axis("mode k", np.concatenate([mark.data["x"] for mark in drawn]))
        return Chart(tuple(drawn), x, Axis("eigenvalue", (1e-8, 3), log=True))


@one_thread
def overfitting(noise: float, seeds: Sequence[int], sizes: Sequence[int] = SIZES) -> Overfitting:
    """Simulate each number of Gaussian samples under three spectra, and predict the mean where that holds."""
    for n in sizes:
        whole_number(n, "Each size", 2, SIZES[-1])
    each = np.empty((len(seeds), len(SPECTRA), len(sizes)))
    predicted = np.empty(each.shape[1:])
    for i, spectrum in enumerate(SPECTRA.values()):
        for j, n in enumerate(sizes):
            eigenvalues = spectrum(n)
            each[:, i, j] = [_squared_error(eigenvalues, n, noise, seed) for seed in seeds]
            found = predicted_risk(eigenvalues, SIGNAL, n, noise)
            predicted[i, j] = found.risk if found.holds else np.nan
    return Overfitting(np.array(sizes), each, predicted)


def _squared_error(eigenvalues: Array, n: int, noise: float, seed: int) -> float:
    d = len(eigenvalues)
    problem = Problem(
        Coordinates(d), CustomWeight(lambda modes: 1 / eigenvalues), Linear(SIGNAL), n, noise=noise
    )
    try:
        c = problem.fit(d, seed).coefficients
    except PrecisionError:
        return math.nan
    return float(np.square(c - np.pad(SIGNAL, (0, d - len(SIGNAL)))).sum())
