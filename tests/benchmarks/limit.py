"""p = ∞ against SciPy's RBFInterpolator: fit, and evaluate at 20,000 points, on one thread."""

import math
import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy.interpolate import RBFInterpolator
from threadpoolctl import threadpool_limits

import minnorm_core as mn

from .report import ms, row, table, times

SEED = 7300
POINTS = 20_000
SPACES = {"Circle": mn.Fourier(1), "Interval": mn.Legendre(), "T²": mn.Fourier(2), "S²": mn.Harmonics(3)}


def cost(basis, n, noise, is_baseline):
    """Seconds, and the peak memory of the process."""
    threadpool_limits(1)
    problem = mn.Problem(basis, mn.Sobolev(2), mn.targets.analytic(basis.domain), n, noise=noise)
    Z = basis.domain.spread(POINTS)
    start = time.perf_counter()
    f = RBFInterpolator(*problem.draw(SEED)) if is_baseline else problem.fit(math.inf, SEED)
    f(Z)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def compare(name, basis, n, noise=0.0):
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver"), max_tasks_per_child=1) as fresh:
        own, theirs = (fresh.submit(cost, basis, n, noise, each).result() for each in (False, True))
    row(f"{name}, n = {n:,}", ms(own[0]), ms(theirs[0]), *map(times, np.divide(own, theirs)))


def run():
    table("p = ∞", "Work", "minnorm", "Baseline", "Time, over its", "Memory, over its")
    for name, basis in SPACES.items():
        compare(name, basis, 2000)
    compare("Circle with noise", SPACES["Circle"], 2000, noise=0.1)
    for name in ("Circle", "Interval", "T²"):
        compare(name, SPACES[name], 10_000)
