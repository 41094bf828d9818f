"""Figures as messages for figure.js: a base with all their data, and patches with what differs."""

import json
from typing import Any

import numpy as np

from .chart import FLOOR, Figure, Mark
from .elements import Layout, template
from .theme import Look

CEILING = 1e37  # data travel as float32


class Frames:
    """One card's base. Base and patch together are always the whole figure, so none can be missed."""

    def __init__(self) -> None:
        self._layouts: list[Layout] = []
        self._base: list[Mark] = []
        self._serials = {"templates": 0, "base": 0}

    def changes(self, figure: Figure, look: Look) -> dict[str, Any]:
        """The properties of a `Plots` component that must change for it to show `figure`."""
        layouts = [Layout.of(chart, look) for chart in figure.charts]
        marks = [mark for chart in figure.charts for mark in chart.marks]
        changes: dict[str, Any] = {}
        if layouts == self._layouts:
            fresh = {i: names for i, mark in enumerate(marks) if (names := _differing(mark, self._base[i]))}
        else:
            fresh, changes["templates"] = {}, {"plots": [template(each) for each in layouts]}
        if changes or 2 * len(fresh) > len(marks):
            self._layouts, self._base = layouts, marks
            changes["base"], fresh = _packed(figure, {i: list(mark.data) for i, mark in enumerate(marks)}), {}
        for name in changes:
            changes[name]["serial"] = self._serials[name] = self._serials[name] + 1
        charts = [
            {
                "caption": chart.caption,
                "share": chart.share,
                "axes": [
                    {"label": a.label, "limits": list(map(float, a.limits))} for a in (chart.x, chart.y) if a
                ],
            }
            for chart in figure.charts
        ]
        patch = {"charts": charts, "linked": figure.linked, "needs": dict(self._serials)}
        return changes | {"patch": patch | _packed(figure, fresh)}


def _differing(mark: Mark, base: Mark) -> list[str]:
    """The columns that a patch must carry."""
    if mark is base or mark.limits != base.limits:
        return [] if mark is base else list(mark.data)
    return [
        name
        for name, new in mark.data.items()
        if np.asarray(new).tobytes() != np.asarray(base.data[name]).tobytes()
    ]


def _packed(figure: Figure, chosen: dict[int, list[str]]) -> dict[str, Any]:
    """The chosen columns of the chosen marks in one buffer, and where each column lies in it."""
    marks = [(mark, chart.y and chart.y.log) for chart in figure.charts for mark in chart.marks]
    arrays, index, start = [np.empty(0)], [], 0
    for i, names in chosen.items():
        (mark, log), columns = marks[i], {}
        for name in names:
            if name != "text":
                array = np.asarray(mark.data[name], float)
                arrays.append(np.where(array <= 0, FLOOR, array) if log and name == "y" else array.ravel())
                columns[name], start = (f"{start} {' '.join(map(str, array.shape))}", start + array.size)
        index.append([i, columns, mark.data.get("text"), list(map(float, mark.limits))])
    numbers = np.concatenate(arrays).clip(-CEILING, CEILING).astype(np.float32)
    return {"index": json.dumps(index), "numbers": numbers}
