"""Choosing s and the ridge for a table by leave-one-out."""

from typing import Any, NamedTuple

import numpy as np

import minnorm_core as mn
from minnorm_core import Experiment, InputError
from minnorm_core.support.arrays import Array

from .calls import SAMPLES, depends_on
from .results import weights

ORDERS = tuple(step / 2 for step in range(1, 13))
RIDGES = tuple(float(f"{digit}e{power}") for power in range(-16, 2) for digit in (1, 3))


class Scores(NamedTuple):
    orders: tuple[float, ...]
    table: Array  # (orders, RIDGES); NaN where there is no kernel, or float64 cannot tell

    def best(self, experiment: Experiment, fixed: tuple[str, ...] = ()) -> dict[str, float]:
        """The settings with the lowest score. Those that are `fixed` stay as near as they are."""
        table = self.table.copy()
        if "s" in fixed or not experiment.uses("s"):
            table[np.arange(len(table)) != np.abs(np.subtract(self.orders, experiment.s)).argmin()] = np.nan
        if np.isnan(table).all():
            raise InputError("No s and no ridge have a score here. Choose a finite p, or raise s.")
        row, column = np.unravel_index(np.nanargmin(table), table.shape)
        chosen = {"s": self.orders[row]} if experiment.uses("s") and "s" not in fixed else {}
        return chosen | {"ridge": RIDGES[column]}


@depends_on(*SAMPLES, "weight", "omega", "p")
def scores(experiment: Experiment) -> Scores:
    problem = experiment.problem
    X, y = problem.draw(experiment.seed)
    orders = ORDERS if experiment.uses("s") else ORDERS[:1]
    return Scores(
        orders,
        mn.leave_one_out_scores(problem.basis, weights(experiment, orders), X, y, experiment.p, RIDGES),
    )


def tuned(experiment: Experiment, fixed: tuple[str, ...]) -> dict[str, Any]:
    return scores.of(experiment).run().value.best(experiment, fixed)
