"""The paper's Figures 1 and 2 as files."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from minnorm_core import Experiment, InputError
from minnorm_core.drawing import Figure
from minnorm_core.studies import Workers
from minnorm_core.support.arrays import whole_number

from .figures.files import FORMATS, as_file
from .hosting.config import MAX_DRAWS
from .session.setup import Setup
from .studies import draws

SIZES = {1: (35,), 2: (105, 205)}


def write(number: int, path: Path, count: int, seed: int) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(
            f"The file's name must end in one of .{', .'.join(FORMATS)}, and “{path.name}” does not."
        )
    if not path.parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}”.")
    whole_number(count, "--draws", 1, MAX_DRAWS)
    setups = [Setup(Experiment(n=n, seed=seed)).changed(draws=count) for n in SIZES[number]]
    with Workers(niceness=0) as workers:
        figures = [_errors(setup, workers) for setup in setups]
    if number == 1:
        found = [call.run().value for call in draws.two_fits_plan(setups[0]).calls]
        figures.append(replace(draws.two_fits_figure(tuple(found), setups[0].experiment), note=""))
    path.write_bytes(as_file(figures, kind, columns=3 if number == 1 else 2))


def _errors(setup: Setup, workers: Executor) -> Figure:
    plan = draws.ensemble_plan(setup)
    caption = f"n = {setup.experiment.n}"
    each = workers.map(partial(plan.call.function, *plan.call.args), plan.arguments, buffersize=64)
    done = list(tqdm(each, total=len(plan.arguments), desc=caption, unit="draw"))
    figure = draws.ensemble_figure(
        plan.summary.function(*plan.summary.args, done), setup.experiment, emphasise=False
    )
    charts = tuple(replace(chart, caption=f"{caption}, {chart.caption}") for chart in figure.charts)
    return Figure("", charts)
