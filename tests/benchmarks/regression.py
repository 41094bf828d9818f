"""MinNormRegressor against scikit-learn's Gaussian process, on public data that it was not designed on."""

import time
import warnings
from pathlib import Path

import numpy as np
from scipy.stats import gmean
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.preprocessing import scale

import minnorm_core as mn
from minnorm_core.estimator import MinNormRegressor
from minnorm_core.tables.frames import as_numbers, on_sphere

from .report import row, table

DATA = Path(__file__).with_name("data")
SIZES = 60, 150, 400
SPLITS = 5


def scored(model, X, y, train, test):
    start = time.process_time()
    model.fit(X[train], y[train])
    seconds = time.process_time() - start
    return np.sqrt(np.mean((model.predict(X[test]) - y[test]) ** 2)), seconds


def ratios(found, n, seed):
    """Of held-out RMSE and of CPU. The baseline gets standardised columns, or points of the sphere."""
    train, test = np.split(np.random.default_rng(seed).permutation(len(found.y)), [n])
    is_global = found.dataset().domain == mn.Sphere(3)
    prepared = on_sphere(found.X) if is_global else scale(as_numbers(found.X))
    process = GaussianProcessRegressor(ConstantKernel() * Matern(nu=1.5) + WhiteKernel(), normalize_y=True)
    own = scored(MinNormRegressor(found.kind), found.X, found.y, train, test)
    return np.divide(own, scored(process, prepared, found.y, train, test))


def run():
    warnings.simplefilter("ignore", ConvergenceWarning)
    table("Against a Gaussian process", "Data", "Kind", "n", "RMSE", "CPU")
    results = []
    for path in sorted(DATA.glob("*.csv")):
        found = mn.read_table(path)
        sizes = [n for n in SIZES if n < 0.8 * len(found.y)]
        results.append(gmean([ratios(found, n, seed) for n in sizes for seed in range(SPLITS)]))
        row(path.stem, found.kind, ", ".join(map(str, sizes)), *(f"{each:.2f}×" for each in results[-1]))
    row("Geometric mean", "", "", *(f"{each:.2f}×" for each in gmean(results)))
