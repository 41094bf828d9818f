"""Figures as messages for figure.js: a base with all their data, and patches with what differs."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from minnorm_core.drawing import Chart, Figure, Mark
from minnorm_core.drawing.scales import FLOOR
from minnorm_core.drawing.theme import Look
from minnorm_core.support.arrays import Array

from .templates import Shape, digest, template

CEILING = 1e37  # data travel as float32
FAR = 1e3  # heights of a chart beyond which a canvas draws lines wrongly


class _Placed(NamedTuple):
    mark: Mark
    chart: Chart


class Patches:
    """One card's base. Base and patch together are always the whole figure, so none can be missed."""

    def __init__(self) -> None:
        self._shapes: list[Shape] = []
        self._base: list[Mark] = []
        self._serials = {"templates": 0, "base": 0}

    def changes(self, figure: Figure, look: Look, scope: str) -> dict[str, Any]:
        """The properties of a `Plots` component that must change. A zoom lasts as long as its scope."""
        shapes = [Shape.of(chart, look) for chart in figure.charts]
        placed = _placed(figure)
        changes: dict[str, Any] = {}
        fresh: dict[int, set[str]] = {}
        if shapes == self._shapes:
            differing = (_differing(each.mark, base) for each, base in zip(placed, self._base, strict=True))
            fresh = {i: names for i, names in enumerate(differing) if names}
        else:
            changes["templates"] = templates(figure, look)
        if changes or 2 * len(fresh) > len(placed):
            self._shapes = shapes
            self._base = [each.mark for each in placed]
            changes["base"] = dict(_whole(figure))
            fresh = {}
        for name, value in changes.items():
            self._serials[name] += 1
            value["serial"] = self._serials[name]
        patch = {"about": json.dumps(about(figure) | {"scope": scope, "needs": self._serials})}
        return changes | {"patch": patch | _packed(placed, fresh)}


def templates(figure: Figure, look: Look) -> dict[str, Any]:
    plots = [template(Shape.of(chart, look), chart) for chart in figure.charts]
    return {"plots": plots, "shape": digest(figure, look)}


def about(figure: Figure) -> dict[str, Any]:
    return {"charts": list(map(_about, figure.charts)), "linked": figure.linked}


def columns(mark: Mark, chart: Chart) -> dict[str, Array]:
    """The mark's numbers as Bokeh draws them."""
    own = _outline(mark) if mark.style.kind == "band" else mark.data
    return {
        name: (_drawable(values, chart) if name == "y" else values).clip(-CEILING, CEILING)
        for name, values in own.items()
        if name != "text"
    }


def _about(chart: Chart) -> dict[str, Any]:
    axes = [{"label": axis.label, "limits": list(map(float, axis.limits))} for axis in (chart.x, chart.y)]
    return {
        "caption": chart.caption,
        "share": chart.share,
        "minor": chart.is_minor,
        "axes": [] if chart.is_map else axes,
    }


def _placed(figure: Figure) -> list[_Placed]:
    return [_Placed(mark, chart) for chart in figure.charts for mark in chart.marks]


@lru_cache(maxsize=8)
def _whole(figure: Figure) -> dict[str, Any]:
    placed = _placed(figure)
    return _packed(placed, {i: set(each.mark.data) for i, each in enumerate(placed)})


def _differing(mark: Mark, base: Mark) -> set[str]:
    """The columns that a patch must carry."""
    if mark is base:
        return set()
    names = {name for name, new in mark.data.items() if _bytes(new) != _bytes(base.data[name])}
    is_whole = mark.limits != base.limits or (names and mark.style.kind == "band")
    return set(mark.data) if is_whole else names


def _bytes(values: Any) -> bytes:
    return np.asarray(values).tobytes()


def _packed(placed: list[_Placed], chosen: dict[int, set[str]]) -> dict[str, Any]:
    """The chosen columns of the chosen marks in one buffer, and where each column lies in it."""
    starts: dict[bytes, int] = {}  # many marks have the same x
    index = []
    size = 0
    for i, names in chosen.items():
        mark, chart = placed[i]
        places = {}
        for name, array in columns(mark, chart).items():
            if name in names:
                content = array.astype(np.float32).tobytes()
                if content not in starts:
                    starts[content] = size
                    size += array.size
                places[name] = [starts[content], *array.shape]
        index.append([i, places, mark.data.get("text"), list(map(float, mark.limits))])
    return {"index": json.dumps(index), "numbers": np.frombuffer(b"".join(starts), np.float32)}


def _drawable(y: Array, chart: Chart) -> Array:
    if chart.y.log:
        return np.where(y <= 0, FLOOR, y)
    low, high = chart.y.limits
    return y.clip(low - FAR * (high - low), high + FAR * (high - low))


def _outline(band: Mark) -> dict[str, Array]:
    """Bokeh draws a band as one path, out along its foot and back along its top."""
    x = band.data["x"]
    low = band.data["y"]
    high = band.data["high"]
    known = np.flatnonzero(np.isfinite(low + high))
    runs = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    return {
        "x": np.concatenate([part for run in runs for part in (x[run], x[run[::-1]], [np.nan])]),
        "y": np.concatenate([part for run in runs for part in (low[run], high[run[::-1]], [np.nan])]),
    }
