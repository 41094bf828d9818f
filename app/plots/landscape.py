"""The error over p and one more setting, as a heat map."""

import numpy as np

from minnorm_core import Experiment
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure


def figure(name: str, label: str, found: tuple[Array, Array], experiment: Experiment) -> Figure:
    (rows, errors), length = found, found[1].shape[1]
    logs, half = np.log10(np.maximum(errors, chart.FLOOR)), (rows[1] - rows[0]) / 2
    known = logs[np.isfinite(logs)] if np.isfinite(logs).any() else np.zeros(1)
    limits = (
        np.floor(known.min()),
        max(min(np.ceil(known.max()), np.ceil(np.median(known)) + 3), np.floor(known.min()) + 1),
    )
    box = 0.5, rows[0] - half, length + 0.5, rows[-1] + half
    marks = (
        chart.image(logs, box, "viridis", limits, r"$\log_{10}$ error"),
        chart.dots([min(experiment.p, length)], [getattr(experiment, name)], "s1", "now", 14),
    )
    best = np.unravel_index(np.argmin(np.nan_to_num(logs, nan=np.inf)), logs.shape)
    return Figure(
        f"Over ${name}$ and $p$",
        (Chart(marks, Axis("parameters p", box[::2]), Axis(label, box[1::2]), gesture="tap"),),
        f"The error is smallest at {name} = {rows[best[0]]:g} and p = {best[1] + 1}.",
        note="Blank cells are withheld."
        if np.isnan(errors[-1]).any() or np.isnan(errors[len(rows) // 2]).any()
        else "",
    )
