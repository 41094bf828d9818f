"""A study's figure with the main marks of the pinned experiment's under it."""

from dataclasses import replace

import numpy as np

from minnorm_core.drawing import Chart, Figure
from minnorm_core.drawing.scales import log_limits


def with_pinned(figure: Figure, pinned: Figure, names: tuple[str, ...], label: str) -> Figure:
    if [chart.x.label for chart in figure.charts] != [chart.x.label for chart in pinned.charts]:
        return figure
    pairs = zip(figure.charts, pinned.charts, strict=True)
    return replace(figure, charts=tuple(_under(chart, other, names, label) for chart, other in pairs))


def _under(chart: Chart, pinned: Chart, names: tuple[str, ...], label: str) -> Chart:
    kept = [
        replace(
            mark,
            name=f"pinned {mark.name}",
            style=mark.style._replace(colour="faint", size=mark.style.size + 2, floating=False),
            label=label,
        )
        for mark in pinned.marks
        if mark.name in names
    ]
    y = chart.y
    if kept and y.log:
        low, high = log_limits(np.concatenate([mark.data["y"] for mark in kept]))
        y = y._replace(limits=(min(low, y.limits[0]), max(high, y.limits[1])))
    return replace(chart, marks=(*kept, *chart.marks), y=y)
