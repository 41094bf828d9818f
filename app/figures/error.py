"""The error against p."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from minnorm_core import Basis, Experiment
from minnorm_core.drawing import Axis, Chart, Figure, Mark, marks
from minnorm_core.drawing.parts import Limits
from minnorm_core.drawing.scales import error_label, height, log_limits, p_axis
from minnorm_core.drawing.text import number, plain
from minnorm_core.drawing.theme import pen
from minnorm_core.measure.norms import normal_size
from minnorm_core.support.arrays import Array

from ..compute.fits import Fit
from ..compute.follower import Curves
from ..compute.results import ORDERS, Order, Scene, order
from .verdict import Verdict, extremes

NOTHING = np.empty(0)
WORDS_OFFSET = 0.055  # from a line to its name, as a share of the axis


class Pinned(NamedTuple):
    curves: Curves
    fit: Fit
    label: str


def verdict(curves: Curves) -> Verdict | None:
    scene = curves.scene
    return Verdict.of(curves.current, len(scene.y), scene.plateau, np.abs(scene.y).max())


def backdrop(curves: Curves, pinned: Pinned | None = None, until: float | None = None) -> Figure:
    """All that stays when p moves. With `until`, nothing is given away: one weight, as far as that p."""
    scene, experiment = curves.scene, curves.scene.experiment
    current = order(experiment)
    x = p_axis(len(curves.current))
    errors, training = curves.errors, curves.own.training
    plateau = math.nan if scene.plateau is None else scene.plateau
    before = pinned.curves.current if pinned else NOTHING
    found = verdict(curves) if until is None else None
    if until is not None:
        errors = {current: _until(curves.current, until)}
        training = _until(training, until)
        before = _until(before, pinned.fit.p) if pinned else before
        plateau = plateau if until == math.inf else math.nan
    own = errors[current]
    p = np.arange(1, len(own) + 1)
    levels = _levels(scene) if until is None else {}
    left_out = NOTHING if curves.own.left_out is None else curves.own.left_out[: len(own)]
    low, high = log_limits(*errors.values(), plateau, before, left_out, list(levels.values()))
    y = low / (high / low) ** 0.12, high  # with room for the training error to fall into
    split = curves.least_squares_until
    weighted = by_order(errors, current, split)
    readings = {"parameters p": p, "test error": own, "training error": training}
    readings |= {"leave-one-out": left_out} if len(left_out) else {}
    readings |= {f"s = {s:g}": errors[s] for s in ORDERS if s in errors and len(errors) > 1}
    drawn = (
        withheld(own, y),
        *_level_marks(levels, x, y),
        *_threshold(scene.threshold, x, y),
        *_shells(experiment.problem.basis, len(curves.current), y),
        marks.line(
            "pinned", np.arange(1, len(before) + 1), before, "faint", pinned.label if pinned else "", width=4
        ),
        *weighted,
        marks.line("plateau", [max(split, 1), x.limits[1]], [plateau] * 2, "muted", "plateau", width=1),
        *(
            [marks.line("left out", p, left_out, "unseen", "leave-one-out", width=2.5)]
            if len(left_out)
            else []
        ),
        *_training(training, y),
        _best(found),
        _marker("pinned fit", pinned and pinned.fit, x, "muted", size=11),
        marks.readings(p, readings, y),
    )
    chart = Chart(drawn, x, Axis(error_label(experiment.q), y, log=True), gesture="tap")
    summary = extremes(own) + (f" It levels off at {number(plateau)}." if plateau >= 0 else "")
    title = "Double descent: test error" if found and found.has_second_descent else "Test error"
    return Figure(f"{title} against $p$", (chart,), note=_above(own, y), summary=summary)


def _above(errors: Array, y: Limits) -> str:
    if not (errors > y[1]).any():
        return ""
    top = int(np.nanargmax(errors))
    return f"The curve leaves the picture. It is highest at $p$ = {top + 1}, at {number(errors[top])}."


def marked(figure: Figure, fit: Fit, note: str = "") -> Figure:
    (chart,) = figure.charts
    marker = _marker("marker", fit, chart.x, "accent", size=13)
    top = marker.data["y"][0] if marker.is_drawn else height(chart.y.limits, 0.75)
    stem = marks.rules("stem", marker.data["x"], (chart.y.limits[0], top), "accent", width=1)
    return replace(
        figure, charts=(chart.with_marks(stem.floating(), marker.floating()),), note=note or figure.note
    )


def by_order(errors: dict[Order, Array], current: Order, split: int) -> list[Mark]:
    """The least-squares branch up to `split`, then one curve for each s, the current one haloed."""
    own = errors[current]
    p = np.arange(1, len(own) + 1)
    tail = slice(max(split - 1, 0) if len(own) > split else len(own), None)

    def curve(name: str, s: Order, colour: str, dash: str, width: float) -> Mark:
        label = "minimum norm" if s is None else f"$s$ = {s:g}"
        return marks.line(name, p[tail], errors[s][tail], colour, label, width=width, dash=dash).with_rows(
            p, errors[s]
        )

    usual = [
        curve(f"s = {s:g}", s, *pen(i), 1.75) for i, s in enumerate(ORDERS) if s in errors and len(errors) > 1
    ]
    other = curve("current", current, "accent", "solid", 3)
    if usual and current in ORDERS:
        other = replace(other, data={"x": NOTHING, "y": NOTHING}, rows=())
    return [
        marks.line("least squares", p[:split], own[:split], "ink", "least squares", width=2.5),
        halo(p[tail], own[tail]),
        *usual,
        other,
    ]


def halo(p: np.ndarray, errors: Array) -> Mark:
    return marks.line("halo", p, errors, "accent", width=10, alpha=0.2).as_decoration()


def withheld(errors: Array, y: Limits) -> Mark:
    """A strip over each run of NaN."""
    edges = np.flatnonzero(np.diff(np.isnan(errors), prepend=False, append=False))
    return marks.spans("withheld", edges + 0.5, y, "faint", "withheld: beyond float64", alpha=0.35)


def pin_label(pinned: Experiment, current: Experiment) -> str:
    """Names what the pinned experiment has that the current one has not. No user's text enters it."""
    own, other = pinned.as_text(), current.as_text()
    unspoken = {
        "formula": "another formula",
        "omega": "another weight",
        "points": "other samples",
        "ids": "other samples",
    }
    differences = [unspoken.get(name, f"{name} = {own[name]}") for name in own if own[name] != other[name]]
    if pinned.data != current.data:
        differences.insert(0, "another table" if pinned.data else "no table")
    differences = list(dict.fromkeys(differences))
    shown = ", ".join([*differences[:3], "…"] if len(differences) > 3 else differences)
    return plain(f"pinned: {shown}".replace("inf", "∞")) if shown else "pinned"


def _until(values: Array, p: float) -> Array:
    return values[: int(min(p, len(values)))]


def _marker(name: str, fit: Fit | None, x: Axis, colour: str, size: float) -> Mark:
    if fit is None:
        return marks.dots(name, NOTHING, NOTHING, colour, size=size)
    error = math.nan if fit.error is None else fit.error
    place = x.limits[1] / 1.06 if fit.p == math.inf else fit.p  # ∞ is drawn at the right edge
    return marks.dots(name, [place], [error], colour, size=size).with_rows([fit.p], [error])


def _levels(scene: Scene) -> dict[str, float]:
    """Errors to compare with. The noise is measured in the same norm; for the maximum, it is σ."""
    experiment = scene.experiment
    measure = 1 if experiment.data else experiment.problem.basis.domain.measure
    size = 1 if experiment.q == math.inf else normal_size(experiment.q) * measure ** (1 / experiment.q)
    return {"predicting the mean": scene.of_mean, "noise": experiment.noise * size or math.nan}


def _level_marks(levels: dict[str, float], x: Axis, y: Limits) -> Iterator[Mark]:
    """Curves start from the mean's level and fall, so there is room over it on the left."""
    for name, level in levels.items():
        yield marks.line(name, x.limits, [level] * 2, "faint", width=1, dash="dashed")
        is_lower = any(other > level for other in levels.values())
        beside = level * (y[1] / y[0]) ** (-WORDS_OFFSET if is_lower else WORDS_OFFSET)
        yield marks.text(f"{name}, words", x.limits[0] * 1.05, beside, name if level > 0 else "")


def _threshold(threshold: int | None, x: Axis, y: Limits) -> tuple[Mark, Mark]:
    places = [threshold] if threshold and threshold < x.limits[1] else []
    words = f"threshold p = {threshold}" if places else ""
    on_left = math.log(threshold or 1) > 0.45 * math.log(x.limits[1])
    beside = (threshold or 1) * (0.88 if on_left else 1.3)
    return (
        marks.rules("threshold", places, y, "muted", dash="dashed"),
        marks.text("threshold words", beside, height(y, 0.94), words, align="right" if on_left else "left"),
    )


def _training(errors: Array, y: Limits) -> tuple[Mark, Mark]:
    """A log axis has no zero, so where the fits interpolate the curve runs along the foot, and says so."""
    p = np.arange(1, len(errors) + 1)
    exact = p[errors == 0]
    shown = np.where(errors == 0, height(y, 0.015), errors)
    words = "training error = 0" if len(exact) and exact[-1] > 2 * exact[0] else ""
    curve = marks.line("training", p, shown, "training", "training error", width=2)
    return curve.with_rows(p, errors), marks.text(
        "training words", len(p), height(y, 0.075), words, "training", "right"
    )


def _best(found: Verdict | None) -> Mark:
    p, error = ([found.best.p], [found.best.error]) if found else ([], [])
    return marks.dots("best", p, error, "ink", "best with $p<n$", size=13, marker="diamond")


def _shells(basis: Basis, length: int, y: Limits) -> list[Mark]:
    """Ticks where a shell of frequencies or a degree ends. On a line nearly every p would have one."""
    if basis.domain.dim == 1 or basis.averaged:
        return []
    modes = basis.modes(length + 1)
    ends = np.flatnonzero(np.diff(modes.degree)) + 1
    words = "ticks: ends of degrees" if modes.frequency is None else "ticks: ends of shells"
    ticks = marks.rules("shells", ends, (y[0], height(y, 0.04)), "muted")
    return [ticks, marks.text("shell words", 1, height(y, 0.075), words)]
