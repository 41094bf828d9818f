"""The solver against plain NumPy and SciPy, on one thread."""

import math
import tracemalloc

import numpy as np

import minnorm_core as mn
from minnorm_core.measure.norms import ErrorNorm

from .report import ms, row, seconds, table, times

SEED = 7100
SURFACE_POINTS = 4096
FINE_SIZE = 768  # of the grid that judges both on a surface
CURVES = {
    "Circle, n = 35, p ≤ 400": (mn.Experiment(n=35, s=2), 400),
    "Circle, n = 105, p ≤ 600": (mn.Experiment(n=105, s=2), 600),
    "Circle, n = 205, p ≤ 1000": (mn.Experiment(n=205, s=2), 1000),
    "T², n = 100, p ≤ 600": (mn.Experiment(d=2, n=100, s=2), 600),
    "S², n = 100, p ≤ 600": (mn.Experiment(basis="harmonics", d=3, n=100, s=2), 600),
    "Random ReLU, n = 100, p ≤ 1000": (mn.Experiment().changed(basis="relu", n=100), 1000),
}


class Baseline:
    """One lstsq for each p, and a precomputed matrix: on a line, for the solver's grid at p_max."""

    def __init__(self, problem, p_max):
        self.problem, self.p_max = problem, p_max
        points = problem.basis.domain.spread(SURFACE_POINTS)
        if problem.basis.domain.dim == 1:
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


def peak_mb(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:,.0f} MB"


def one_curve(name, problem, p_max):
    """Taking turns, so that a slow spell of the machine hits both."""
    baseline = Baseline(problem, p_max)
    pairs = [
        (
            seconds(lambda i, first=first: curve(problem, p_max, first + i), 7),
            seconds(lambda _, first=first: baseline.curve(problem.weight, first), 1),
        )
        for first in range(SEED, SEED + 30, 10)
    ]
    own, theirs = np.median(pairs, axis=0)
    row(name, ms(own), ms(theirs), times(theirs / own))


def shortfalls(problem, p_max):
    """How far each method's E∞ falls below the largest error on a far finer grid, at worst."""
    grid = problem.basis.domain.grid(FINE_SIZE)
    target = problem.target(grid.points)
    fits = list(mn.sweep(problem.basis, problem.weight, *problem.draw(SEED), p_max))[::5]
    fine = np.array([np.abs(f.on_grid(grid) - target).max() for f in fits])
    found = curve(problem, p_max, SEED).error, Baseline(problem, p_max).curve(problem.weight, SEED)
    return (f"{(1 - each[::5] / fine).max():.1%}" for each in found)


def figure_1():
    problem = mn.Experiment().problem
    weights = [mn.Sobolev(s) for s in range(5)]
    seeds = range(SEED, SEED + 100)
    baseline = Baseline(problem, 400)
    plain = seconds(lambda _: [baseline.curve(weight, seed) for seed in seeds for weight in weights], 1)
    with mn.studies.Workers(2, niceness=0) as workers:
        for name, executor in (("one thread", None), ("two workers", workers)):
            own = seconds(
                lambda _, e=executor: mn.studies.many_draws(problem, weights, 400, seeds, executor=e)
            )
            row(f"Figure 1, {name}", ms(own), ms(plain), times(plain / own))


def run():
    table("Against a baseline", "Work", "minnorm", "Baseline", "Ratio")
    for name, (experiment, p_max) in CURVES.items():
        one_curve(name, experiment.problem, p_max)
    figure_1()

    table("Largest shortfall of E∞", "Work", "minnorm", "Baseline")
    for name, (experiment, p_max) in CURVES.items():
        if experiment.problem.basis.domain.dim == 2:
            row(name, *shortfalls(experiment.problem, p_max))

    table("Peak memory of arrays", "Work", "Memory")
    row("Curve, n = 350, p ≤ 4000", peak_mb(lambda: curve(mn.Experiment(n=350).problem, 4000, SEED)))
