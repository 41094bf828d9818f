"""The error over p and one more setting."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from ..drawing import Axis, Chart, Drawable, Figure, marks
from ..drawing.scales import FLOOR
from ..problem import Problem
from ..support.arrays import Array
from ..support.tuning import one_thread
from .tasks import Progress, gather, in_order


class Landscape(np.ndarray, Drawable):
    """An array with one error curve in each row."""

    @classmethod
    def of(cls, curves: Sequence[Array], count: int) -> Landscape:
        """`count` rows, of which those past the curves are NaN."""
        return np.vstack([*curves, np.full((count - len(curves), len(curves[0])), np.nan)]).view(cls)

    def figure(self, label: str = "problem", rows: Array | None = None) -> Figure:
        """`rows` are evenly spaced values of the setting that varies."""
        errors = np.asarray(self)
        rows = np.arange(len(errors), dtype=float) if rows is None else rows
        p = np.arange(1, errors.shape[1] + 1)
        half = (rows[1] - rows[0]) / 2 if len(rows) > 1 else 0.5
        box = marks.Box(0.5, rows[0] - half, len(p) + 0.5, rows[-1] + half)
        logs = np.log10(np.maximum(errors, FLOOR))
        known = logs[np.isfinite(logs)] if np.isfinite(logs).any() else np.zeros(1)
        low = np.floor(known.min())
        colours = low, max(np.ceil(known.max()), low + 1)
        picture = marks.image("errors", logs, box, "peaked", colours, r"$\log_{10}$ error")
        picture = picture.with_rows(np.tile(p, len(rows)), np.repeat(rows, len(p)), logs.ravel())
        chart = Chart(
            (picture,), Axis("parameters p", (box.left, box.right)), Axis(label, (box.bottom, box.top))
        )
        return Figure(f"Error over {label} and $p$", (chart,))


@one_thread
def landscape(
    problems: Sequence[Problem],
    seed: int,
    p_max: int,
    *,
    extended: bool = False,
    executor: Executor | None = None,
    progress: Progress[Landscape] | None = None,
) -> Landscape:
    """One error curve for each problem, shape (len(problems), p_max). Unfinished rows are NaN."""
    if not problems:
        return np.empty((0, p_max)).view(Landscape)
    curves = in_order(partial(_row, seed, p_max, extended), problems, executor)
    return gather(curves, len(problems), partial(Landscape.of, count=len(problems)), progress)


def _row(seed: int, p_max: int, extended: bool, problem: Problem) -> Array:
    return problem.errors([problem.weight], p_max, seed, extended).table[0]
