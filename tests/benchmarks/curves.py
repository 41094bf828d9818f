"""The solver against plain NumPy and SciPy, on one thread."""

import math
import tracemalloc

import numpy as np
from scipy.interpolate import RBFInterpolator

import minnorm_core as mn
from minnorm_core.measure.norms import ErrorNorm

from .report import ms, row, seconds, table, times

SEED = 7100
CURVES = {
    "Circle, n = 35, p ≤ 400": (mn.Experiment(n=35, s=2), 400),
    "Circle, n = 105, p ≤ 600": (mn.Experiment(n=105, s=2), 600),
    "Circle, n = 205, p ≤ 1000": (mn.Experiment(n=205, s=2), 1000),
    "T², n = 100, p ≤ 600": (mn.Experiment(d=2, n=100, s=2), 600),
    "S², n = 100, p ≤ 600": (mn.Experiment(basis="harmonics", d=3, n=100, s=2), 600),
    "Random ReLU, n = 100, p ≤ 1000": (mn.Experiment().changed(basis="relu", n=100), 1000),
}


class Baseline:
    """One lstsq for each p, and a precomputed matrix on the grid that the solver uses for p_max."""

    def __init__(self, problem, p_max):
        self.problem, self.p_max = problem, p_max
        points = ErrorNorm(problem.basis, problem.target, math.inf).grid_for(p_max).points
        self.matrix = np.asfortranarray(problem.basis.values(points, p_max))
        self.target = problem.target(points)

    def curve(self, weight, seed):
        X, y = self.problem.draw(seed)
        A, scale = self.problem.basis.values(X, self.p_max), weight.scale(self.problem.basis, self.p_max)
        fits = (scale[:p] * np.linalg.lstsq(A[:, :p] * scale[:p], y)[0] for p in range(1, self.p_max + 1))
        return [np.abs(self.matrix[:, : len(c)] @ c - self.target).max() for c in fits]


def curve(problem, p_max, seed):
    return mn.error_curve(problem.basis, problem.weight, *problem.draw(seed), problem.target, p_max)


def compare(name, ours, theirs, repeats):
    """Taking turns, so that a slow spell of the machine hits both."""
    pairs = [
        (seconds(lambda i, k=k: ours(10 * k + i), 7), seconds(lambda i, k=k: theirs(10 * k), 1))
        for k in range(repeats)
    ]
    own, baseline = np.median(pairs, axis=0)
    row(name, ms(own), ms(baseline), times(baseline / own))


def peak_mb(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:,.0f} MB"


def one_curve(name, problem, p_max):
    baseline = Baseline(problem, p_max)
    compare(
        name, lambda i: curve(problem, p_max, SEED + i), lambda i: baseline.curve(problem.weight, SEED + i), 3
    )


def run():
    table("Against a baseline", "Work", "minnorm", "Baseline", "Ratio")
    for name, (experiment, p_max) in CURVES.items():
        one_curve(name, experiment.problem, p_max)

    problem, weights, seeds = (
        mn.Experiment().problem,
        [mn.Sobolev(s) for s in range(5)],
        range(SEED, SEED + 100),
    )
    baseline = Baseline(problem, 400)
    plain = seconds(lambda _: [baseline.curve(weight, seed) for seed in seeds for weight in weights], 1)
    with mn.studies.Workers(2, niceness=0) as workers:
        for name, executor in (("one thread", None), ("two workers", workers)):
            own = seconds(
                lambda _, e=executor: mn.studies.many_draws(problem, weights, 400, seeds, executor=e)
            )
            row(f"Figure 1, {name}", ms(own), ms(plain), times(plain / own))

    sphere = mn.Problem(mn.Harmonics(3), mn.Sobolev(2), mn.targets.analytic(mn.Sphere(3)), 2000)
    Z = sphere.basis.domain.spread(20_000)
    compare(
        "S², n = 2000, p = ∞, at 20,000 points",
        lambda i: sphere.fit(math.inf, SEED + i)(Z),
        lambda i: RBFInterpolator(*sphere.draw(SEED + i))(Z),
        3,
    )

    table("Peak memory of arrays", "Work", "Memory")
    row("Curve, n = 350, p ≤ 4000", peak_mb(lambda: curve(mn.Experiment(n=350).problem, 4000, SEED)))
    row("S², n = 2000, p = ∞, at 20,000 points", peak_mb(lambda: sphere.fit(math.inf, SEED)(Z)))
    for draws in (100, 1000):
        row(
            f"Figure 1, {draws} draws",
            peak_mb(lambda k=draws: mn.studies.many_draws(problem, weights, 400, range(k))),
        )
