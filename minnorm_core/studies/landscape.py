"""The error over p and one more setting."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np

from ..problem import Problem
from ..support.arrays import Array
from ..support.tuning import one_thread
from .tasks import Progress, gather, in_order


@one_thread
def landscape(
    problems: Sequence[Problem],
    seed: int,
    p_max: int,
    *,
    extended: bool = False,
    executor: Executor | None = None,
    progress: Progress[Array] | None = None,
) -> Array:
    """One error curve for each problem, shape (len(problems), p_max). Unfinished rows are NaN."""

    def table(rows: list[Array]) -> Array:
        return np.vstack([*rows, np.full((len(problems) - len(rows), p_max), np.nan)])

    return gather(
        in_order(partial(_row, seed, p_max, extended), problems, executor), len(problems), table, progress
    )


def _row(seed: int, p_max: int, extended: bool, problem: Problem) -> Array:
    return problem.errors([problem.weight], p_max, seed, extended).table[0]
