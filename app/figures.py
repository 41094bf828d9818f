"""The paper's Figures 1 and 2 as files."""

from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from minnorm_core import Experiment, InputError, studies
from minnorm_core.support.arrays import whole_number

from . import store
from .chart import Figure
from .config import MAX_DRAWS
from .export import FORMATS, as_file
from .pictures import Request, snapshot
from .plots import ensemble


def write(number: int, path: Path, draws: int, seed: int) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(
            f"The file's name must end in one of .{', .'.join(FORMATS)}, and “{path.name}” does not."
        )
    if not path.parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}”.")
    whole_number(draws, "--draws", 1, MAX_DRAWS)
    experiments = [Experiment(n=n, seed=seed) for n in ((35,) if number == 1 else (105, 205))]
    with studies.Workers(niceness=0) as workers:
        figures = [_errors(experiment, draws, workers) for experiment in experiments]
    if number == 1:
        rough, smooth = (snapshot(Request(replace(experiments[0], s=s), None)) for s in (0, 1))
        figures.append(ensemble.two_fits((rough, smooth), experiments[0]))
    path.write_bytes(as_file(figures, kind, columns=3 if number == 1 else 2))


def _errors(experiment: Experiment, draws: int, workers: Executor) -> Figure:
    weights, length = store.weights(experiment, store.ORDERS), store.curve_length(experiment)
    seeds = range(experiment.seed, experiment.seed + draws)
    with tqdm(total=draws, desc=f"n = {experiment.n}", unit="draw") as bar:
        found = studies.many_draws(
            experiment.problem,
            weights,
            length,
            seeds,
            extended=True,
            executor=workers,
            progress=lambda *_: bar.update(),
        )
    figure = ensemble.figure(ensemble.Statistics.of(found, store.ORDERS), experiment, emphasise=False)
    charts = tuple(replace(chart, caption=f"n = {experiment.n}, {chart.caption}") for chart in figure.charts)
    return replace(figure, charts=charts, title="")
