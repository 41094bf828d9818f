"""Every basis, study, export and upload through the library, at small, default and largest sizes."""

import io
import math
from functools import partial

import numpy as np
import openpyxl
from minnorm_app.figures import files
from minnorm_app.session.setup import Setup

import minnorm_core as mn
from minnorm_core import studies

from ..app.drawn import main_figures
from .report import ms, row, seconds, table

SEED = 8200
SIZES = {"n = 8": (8, 400), "n = 35": (35, 400), "n = 500": (500, 2000)}  # n and p_max
SPACES = [
    (name, d) for name, space in mn.catalog.BASES.items() for d in space.dimensions if d in (1, 2, 3, 8)
]
STUDIES = {
    "Ten draws": lambda problem, seed, p: studies.many_draws(
        problem, [problem.weight], p, range(seed, seed + 10)
    ),
    "Bias and variance, ten draws": lambda problem, seed, p: studies.bias_variance(
        problem, p, range(seed, seed + 10)
    ),
    "Anatomy of the peak": studies.anatomy,
    "Ridge curves": studies.ridge_curves,
    "Convergence": studies.convergence,
    "Near-optimal": studies.near_optimal,
    "Rates, three sizes": lambda problem, seed, p: studies.rates(
        problem, [problem.n // k for k in (4, 2, 1)], seed
    ),
    "Landscape, ten rows": lambda problem, seed, p: studies.landscape(
        [problem] * 10, seed, min(p, 3 * problem.n)
    ),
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
    table("Studies on the circle", "Study", *SIZES)
    for name, study in STUDIES.items():
        row(name, *by_size(study))

    table("Extended precision, five weights", "n", "Time", "Withheld in float64", "Withheld after")
    for n in (105, 205):
        problem, weights, found = mn.Experiment(n=n).problem, [mn.Sobolev(s) for s in range(5)], []
        took = seconds(
            lambda i, p=problem, w=weights, f=found: f.extend(p.curves(w, 1000, SEED + i, True)), 5
        )
        plain = [curve for i in range(5) for curve in problem.curves(weights, 1000, SEED + i)]
        row(
            n, ms(took), *(sum(int(np.isnan(curve.error).sum()) for curve in each) for each in (plain, found))
        )

    table("Export of the error plot", "Format", *SIZES)
    experiments = [(mn.Experiment(n=n, p=math.inf, seed=SEED), p_max) for n, p_max in SIZES.values()]
    figures = [main_figures(Setup(e))[0] for e, _ in experiments]
    for kind in files.FORMATS:
        row(kind, *(ms(seconds(lambda _, f=f, kind=kind: files.as_file([f], kind))) for f in figures))
    table("Reading a table", "Format", "100 rows", "10,000 rows", "100,000 rows")
    for kind in ("csv", "xlsx"):
        row(kind, *(ms(seconds(partial(upload, file_of(rows, kind)))) for rows in (100, 10_000, 100_000)))
