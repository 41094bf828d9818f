"""A real two-layer ReLU network beside its tangent model, as both grow wide."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..bases import RandomFeatures
from ..drawing import Axis, Chart, Drawable, Figure, marks
from ..drawing.scales import log_axis, log_limits
from ..drawing.theme import pen
from ..fitting.descent import Spectrum
from ..fitting.solver import fit
from ..measure.norms import HeldOut
from ..measure.rule import call
from ..problem import Problem
from ..support.arrays import Array, whole_number
from ..support.errors import PrecisionError
from ..support.tuning import one_thread
from ..weights import Unweighted

TEST_POINTS = 512
STEPS = np.unique(np.geomspace(1, 1000, 16).round())
MAX_WIDTH = 100_000
CAUTION = 0.5  # of the tangent model's default rate, since a narrow network's curvature grows


class Network:
    """x ↦ Σ a_j max(w_j·u, 0)/√m, over 2m neurons. They start in pairs of opposite a, so its output is 0.

    u is that of the features, so on a sphere there is no bias.
    """

    def __init__(self, features: RandomFeatures, pairs: int) -> None:
        self._features = features
        self._scale = pairs**-0.5
        self.w = np.tile(features.neurons(pairs), (2, 1))
        self.a = np.repeat([1.0, -1.0], pairs)

    def __call__(self, X: Array) -> Array:
        return self._scale * np.maximum(self._features.inputs(X) @ self.w.T, 0) @ self.a

    def train(self, X: Array, y: Array, rate: float, steps: int) -> None:
        """Gradient descent on half the sum of squares, for both layers."""
        u = self._features.inputs(X)
        for _ in range(steps):
            active = (u @ self.w.T > 0).astype(float)
            outputs = np.vecdot(active @ (self.a[:, None] * self.w), u)
            pulls = active.T @ (rate * self._scale * (self._scale * outputs - y)[:, None] * u)
            self.a, self.w = self.a - np.vecdot(pulls, self.w), self.w - self.a[:, None] * pulls


class Width(NamedTuple):
    """Root mean squares over the test points. Arrays run over `STEPS`."""

    neurons: int
    network_error: Array
    tangent_error: Array
    gap: float  # between the two, after the last step
    to_kernel: float  # from the tangent model's interpolant to the NTK's; NaN if either is withheld


@dataclass(frozen=True, eq=False)
class Networks(Drawable):
    """One `Width` for each width."""

    widths: Sequence[Width]

    def figure(self) -> Figure:
        return Figure("A network and its tangent model", (self.over_time(), self.over_width()))

    def over_time(self) -> Chart:
        drawn = []
        for i, each in enumerate(self.widths[::2]):
            colour = pen(i + 1).colour
            name = f"{each.neurons:,} neurons"
            drawn.append(marks.line(f"tangent model, {name}", STEPS, each.tangent_error, colour, width=1.75))
            drawn.append(marks.dots(f"network {i}", STEPS, each.network_error, colour, name, size=8))
        y = log_limits(*(mark.data["y"] for mark in drawn))
        return Chart(
            tuple(drawn), log_axis("steps of gradient descent", STEPS), Axis("test error", y, log=True)
        )

    def over_width(self) -> Chart:
        neurons, gap, to_kernel = np.array(
            [(each.neurons, each.gap, each.to_kernel) for each in self.widths]
        ).T
        drawn = []
        for name, label, values, colour in (
            ("gap", "network to tangent model", gap, "s1"),
            ("to kernel", "tangent interpolant to NTK", to_kernel, "accent"),
        ):
            drawn.append(marks.line(f"{name}, joined", neurons, values, colour, width=2).as_decoration())
            drawn.append(marks.dots(name, neurons, values, colour, label, size=10))
        return Chart(
            tuple(drawn), log_axis("neurons", neurons), Axis("distance", log_limits(gap, to_kernel), log=True)
        )


@one_thread
def networks(problem: Problem, seed: int, widths: Sequence[int], features_seed: int = 0) -> Networks:
    """Train a network of each even width for 1,000 steps. Of the problem's basis, only the domain is used."""
    features = RandomFeatures(problem.basis.domain, "tangent", features_seed)
    X, y = problem.draw(seed)
    truth = problem.truth(seed)
    Z = truth.X[:TEST_POINTS] if isinstance(truth, HeldOut) else features.domain.spread(TEST_POINTS)
    expected = truth.y[:TEST_POINTS] if isinstance(truth, HeldOut) else call(truth, Z)

    def interpolant(p: float) -> Array:
        try:
            return fit(features, Unweighted(), X, y, p)(Z)
        except PrecisionError:
            return np.full(len(Z), np.nan)

    def measured(pairs: int) -> Width:
        p = pairs * features.per_neuron
        spectrum = Spectrum.of(features, Unweighted(), X, y, p)
        rate = CAUTION * spectrum.default_rate
        tangent = np.array(
            [f(Z) if f else np.nan * expected for f in spectrum.fits(spectrum.after(STEPS, rate))]
        )
        network = Network(features, pairs)
        trained = np.empty_like(tangent)
        with np.errstate(over="ignore", invalid="ignore"):  # a network that diverges has NaN
            for values, steps in zip(trained, np.diff(STEPS, prepend=0), strict=True):
                network.train(X, y, rate, int(steps))
                values[:] = network(Z)
            errors = _rms(trained - expected), _rms(tangent - expected)
            gap = _rms(trained[-1] - tangent[-1])
        return Width(2 * pairs, *errors, float(gap), float(_rms(interpolant(p) - limit)))

    limit = interpolant(math.inf)
    return Networks([measured(whole_number(width, "Each width", 2, MAX_WIDTH) // 2) for width in widths])


def _rms(values: Array) -> Array:
    return np.sqrt(np.square(values).mean(axis=-1))
