"""The leave-one-out error over s and the ridge."""

import math

import numpy as np

from minnorm_core import Experiment
from minnorm_core.drawing import Axis, Chart, Figure, marks
from minnorm_core.drawing.text import number

from ..compute.tuning import RIDGES, Scores

POWERS = np.log10(RIDGES)
HALF_CELL = 0.25  # along both axes
SPREAD = 2  # the colours end at this multiple of the lowest score


def figure(scores: Scores, experiment: Experiment) -> Figure:
    orders, table = scores
    box = marks.Box(
        POWERS[0] - HALF_CELL, orders[0] - HALF_CELL, POWERS[-1] + HALF_CELL, orders[-1] + HALF_CELL
    )
    best = scores.best(experiment)
    lowest = float(np.nanmin(table))
    picture = marks.image("scores", table, box, "viridis", (lowest, SPREAD * lowest or 1), "root mean square")
    picture = picture.with_rows(np.tile(POWERS, len(orders)), np.repeat(orders, len(RIDGES)), table.ravel())
    has_s = experiment.uses("s")
    across = max(math.log10(experiment.ridge or RIDGES[0] / 10), box.left)  # no ridge is the left edge
    drawn = (
        picture,
        marks.dots(
            "now", [across], [experiment.s if has_s else orders[0]], "s1", "now", size=16
        ).as_decoration(),
        marks.dots(
            "lowest",
            [math.log10(best["ridge"])],
            [best.get("s", orders[0])],
            "s2",
            "lowest",
            size=11,
            marker="diamond",
        ),
    )
    chart = Chart(
        drawn,
        Axis("log₁₀ of the ridge penalty", (box.left, box.right)),
        Axis("smoothness s" if has_s else "", (box.bottom, box.top)),
        gesture="tap",
    )
    where = f"$s$ = {best['s']:g} and " if has_s else ""
    blanks = " Blank: no kernel, or beyond float64." if np.isnan(table).any() else ""
    note = rf"Lowest: {number(lowest)}, at {where}$\rho$ = {number(best['ridge'])}.{blanks}"
    return Figure("Leave-one-out error", (chart,), note)


def nearest(scores: Scores, experiment: Experiment, x: float, y: float) -> dict[str, float]:
    """The settings at a place in the picture."""
    ridge = {"ridge": RIDGES[np.abs(POWERS - x).argmin()]}
    return ridge | ({"s": min(scores.orders, key=lambda s: abs(s - y))} if experiment.uses("s") else {})
