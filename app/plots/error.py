"""The error against p."""

import math

import numpy as np

from minnorm_core.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure, Mark
from ..markup import number
from ..pictures import Snapshot
from ..store import ORDERS, Curves

DASHES = ("dotted", "dashed", "dashdot", "solid", "long")  # one for each of ORDERS


def error_symbol(q: float) -> str:
    return r"E_\infty" if q == math.inf else f"E_{{{q:g}}}"


def error_label(q: float) -> str:
    return "largest error" if q == math.inf else f"error, q = {q:g}"


def figure(curves: Curves, now: Snapshot) -> Figure:
    experiment, scene = now.experiment, now.scene
    current = curves.errors[experiment.s if experiment.uses("s") else None]
    p, split = np.arange(1, len(current) + 1), curves.least_squares_until
    tail, end = slice(max(split - 1, 0), None), len(p) * 1.25
    plateau = scene.limit.error if scene.limit.error is not None else math.nan
    y = chart.log_limits(*curves.errors.values(), plateau)
    name = f"$s={experiment.s:g}$" if experiment.uses("s") else "minimum norm"
    usual = [(i, s) for i, s in enumerate(ORDERS) if s in curves.errors]
    gaps = withheld_intervals(current)
    threshold = [scene.threshold] if scene.threshold and scene.threshold <= len(p) else []
    place, marked = (min(experiment.p, end / 1.06), math.nan if now.fit.error is None else now.fit.error)

    marks: list[Mark] = [
        chart.spans(gaps, y, "faint", "", alpha=0.35),
        chart.rules(threshold, y, "muted", dash="dashed"),
        chart.line(p[:split], current[:split], "ink", "least squares" if split else "", 2.5),
        chart.line(
            p[tail],
            current[tail],
            "accent",
            "" if experiment.s in dict(usual).values() else name,
            9,
            alpha=0.2,
        ),
        *(
            chart.line(p[tail], curves.errors[s][tail], f"s{i}", f"${i}$" if i else "$s=0$", 1.75, DASHES[i])
            for i, s in usual
        ),
        chart.line([max(split, 1), end], [plateau] * 2, "muted", "plateau" if plateau >= 0 else "", 1),
        chart.line(
            p[tail],
            current[tail] * (np.nan if experiment.s in dict(usual).values() else 1),
            "accent",
            width=2.5,
        ),
        *_notes(threshold, gaps, y),
        chart.rules(_shell_ends(now, len(p)), (y[0], chart.height(y, 0.04)), "muted"),
        chart.text([1], [chart.height(y, 0.1)], [_shell_label(now)]),
        chart.rules([place], (y[0], marked if marked >= 0 else chart.height(y, 0.75)), "accent", width=1),
        chart.dots([place], [marked], "accent", size=13),
        chart.readings(
            p, np.full(len(p), chart.height(y, 0.5)), {"p": p} | _columns(curves, experiment.s, current)
        ),
    ]
    axes = Axis("parameters p", (0.9, end), log=True), Axis(error_label(experiment.q), y, log=True)
    return Figure(
        f"Error ${error_symbol(experiment.q)}$ against $p$",
        (Chart(tuple(marks), *axes, gesture="tap"),),
        _summary(current, plateau),
    )


def withheld_intervals(errors: Array) -> Array:
    """Rows (start, end) that cover the values of p at which `errors` is NaN."""
    edges = np.flatnonzero(np.diff(np.isnan(errors), prepend=False, append=False))
    return edges.reshape(-1, 2) + 0.5


def _notes(threshold: list[int], gaps: Array, y: tuple[float, float]) -> list[Mark]:
    widest = gaps[np.argsort(np.diff(gaps)[:, 0])[-1:], 0]
    return [
        chart.text(
            np.divide(threshold, 1.06),
            [chart.height(y, 0.95)] * len(threshold),
            [f"threshold p = {p}" for p in threshold],
            align="right",
        ),
        chart.text(
            widest / 1.03,
            [chart.height(y, 0.84)] * len(widest),
            ["withheld: beyond float64"] * len(widest),
            align="right",
        ),
    ]


def _columns(curves: Curves, s: float, current: Array) -> dict[str, Array]:
    usual = {f"s = {order:g}": curves.errors[order] for order in ORDERS if order in curves.errors}
    return usual | {"current weight": current}


def _shell_ends(now: Snapshot, length: int) -> Array:
    basis = now.experiment.problem.basis
    if basis.domain.dim == 1:
        return np.empty(0)
    return np.flatnonzero(np.diff(basis.modes(length + 1).degree)) + 1.0


def _shell_label(now: Snapshot) -> str:
    basis = now.experiment.problem.basis
    if basis.domain.dim == 1:
        return ""
    return "ticks: ends of degrees" if basis.modes(1).frequency is None else "ticks: ends of shells"


def _summary(errors: Array, plateau: float) -> str:
    if np.isnan(errors).all():
        return "Every error on this curve is withheld."
    best, worst = np.nanargmin(errors), np.nanargmax(errors)
    return (
        f"The error is smallest at p = {best + 1}, where it is {number(errors[best])}, and largest "
        f"at p = {worst + 1}, where it is {number(errors[worst])}. "
        + (f"It levels off at {number(plateau)}. " if plateau >= 0 else "")
        + f"{np.isnan(errors).sum()} values are withheld."
    )
