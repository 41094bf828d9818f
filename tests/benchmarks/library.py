"""Every basis, method, export and upload through the library, at small, default and largest sizes."""

import io
import math
import time
from functools import partial

import numpy as np
import openpyxl
from minnorm_app.figures import files
from minnorm_app.session.setup import Setup

import minnorm_core as mn
from minnorm_core.estimator import MinNormRegressor

from ..app.drawn import main_figures
from .report import ms, row, seconds, table

SEED = 8200
SIZES = {"n = 8": (8, 400), "n = 35": (35, 400), "n = 500": (500, 2000)}  # n and p_max
SPACES = [
    *((name, space.dimensions[0]) for name, space in mn.catalog.BASES.items() if "-" not in name),
    ("fourier", 2),
    ("fourier", 6),
    ("harmonics", 8),
]
PEAKS = {
    "Circle, n = 256, p ≤ 1000": ("fourier", 256, 1000),
    "Circle, n = 500, p ≤ 2000": ("fourier", 500, 2000),
    "Interval, n = 256, p ≤ 1000": ("legendre", 256, 1000),
    "Interval, n = 500, p ≤ 2000": ("legendre", 500, 2000),
    "Real line, n = 200, p ≤ 1000": ("hermite", 200, 1000),
}
OTHERS = {
    "Leave-one-out for every p": lambda problem, seed, p: mn.leave_one_out_path(
        problem.basis, problem.weight, *problem.draw(seed), p
    ),
    "A million steps of gradient descent": lambda problem, seed, p: mn.gradient_descent(
        problem.basis, problem.weight, *problem.draw(seed), p, 10**6
    ),
    "`MinNormRegressor().fit`": lambda problem, seed, p: MinNormRegressor().fit(*problem.draw(seed)),
}


def by_size(work, **settings):
    for n, p_max in SIZES.values():
        problem = mn.Experiment(n=n, target="kink", s=4).changed(**settings).problem
        yield ms(seconds(lambda i, problem=problem, p=p_max: work(problem, SEED + i, p), 1 if n > 100 else 3))


def curve_and_plateau(problem, seed, p_max):
    return problem.curves([problem.weight], p_max, seed)[0].plateau


def file_of(rows, kind):
    cells = np.random.default_rng(SEED).uniform(-80, 80, (rows, 3)).round(4).tolist()
    if kind == "csv":
        return "\n".join(["lat,lon,value", *(",".join(map(str, each)) for each in cells)]).encode()
    book, out = openpyxl.Workbook(), io.BytesIO()
    for each in (["lat", "lon", "value"], *cells):
        book.active.append(each)
    book.save(out)
    return out.getvalue()


def upload(content, _):
    return mn.read_table(content).dataset()


def run():
    table("One curve and its plateau", "Basis", *SIZES)
    for name, d in SPACES:
        row(f"{name}, d = {d}", *by_size(curve_and_plateau, basis=name, d=d))

    table("Extended precision, five weights", "Draw", "Time", "Withheld in float64", "Withheld after")
    for name, (basis, n, p_max) in PEAKS.items():
        problem, weights = (
            mn.Experiment().changed(basis=basis, n=n).problem,
            [mn.Sobolev(s) for s in range(5)],
        )
        start = time.perf_counter()
        filled = problem.errors(weights, p_max, SEED, extended=True).table
        took = time.perf_counter() - start
        plain = problem.errors(weights, p_max, SEED).table
        row(name, ms(took), *(f"{np.isnan(each).sum():,}" for each in (plain, filled)))

    table("Leave-one-out and descent", "Work", *SIZES)
    for name, work in OTHERS.items():
        row(name, *by_size(work))

    table("Export of the error plot", "Format", *SIZES)
    experiments = [(mn.Experiment(n=n, p=math.inf, seed=SEED), p_max) for n, p_max in SIZES.values()]
    figures = [main_figures(Setup(e))[0] for e, _ in experiments]
    for kind in files.FORMATS:
        row(kind, *(ms(seconds(lambda _, f=f, kind=kind: files.as_file([f], kind))) for f in figures))
    table("Reading a table", "Format", "100 rows", "10,000 rows", "100,000 rows")
    for kind in ("csv", "xlsx"):
        row(kind, *(ms(seconds(partial(upload, file_of(rows, kind)))) for rows in (100, 10_000, 100_000)))
