"""p = ∞ against SciPy's RBFInterpolator: fit, and evaluate at 20,000 points, on one thread."""

import math
import time
import tracemalloc

from scipy.interpolate import RBFInterpolator

import minnorm_core as mn

from .report import ms, row, table, times

SEED = 7300
POINTS = 20_000
SPACES = {"Circle": mn.Fourier(1), "Interval": mn.Legendre(), "T²": mn.Fourier(2), "S²": mn.Harmonics(3)}


def cost(fit, Z):
    """Seconds, and the peak bytes of arrays."""
    tracemalloc.start()
    start = time.perf_counter()
    fit()(Z)
    took = time.perf_counter() - start
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return took, peak


def compare(name, basis, n, noise=0.0):
    problem = mn.Problem(basis, mn.Sobolev(2), mn.targets.analytic(basis.domain), n, noise=noise)
    Z = basis.domain.spread(POINTS)
    own, own_peak = cost(lambda: problem.fit(math.inf, SEED), Z)
    theirs, their_peak = cost(lambda: RBFInterpolator(*problem.draw(SEED)), Z)
    row(f"{name}, n = {n:,}", ms(own), ms(theirs), times(own / theirs), times(own_peak / their_peak))


def run():
    table("p = ∞", "Work", "minnorm", "Baseline", "Time, over its", "Memory, over its")
    for name, basis in SPACES.items():
        compare(name, basis, 2000)
    compare("Circle with noise", SPACES["Circle"], 2000, noise=0.1)
    for name in ("Circle", "Interval", "T²"):
        compare(name, SPACES[name], 10_000)
