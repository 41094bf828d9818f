"""The error against p."""

import math
from dataclasses import replace

import numpy as np

from minnorm_core import Basis
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure, Mark
from ..markup import number
from ..pictures import Snapshot
from ..store import CACHE, ORDERS, Curves, Order, order

DASHES = ("dotted", "dashed", "dashdot", "solid", "long")  # one for each of ORDERS
Limits = tuple[float, float]


def error_symbol(q: float) -> str:
    return r"E_\infty" if q == math.inf else f"E_{{{q:g}}}"


def error_label(q: float) -> str:
    return "largest error" if q == math.inf else f"error, q = {q:g}"


def p_axis(length: int) -> Axis:
    return Axis("parameters p", (0.9, 1.25 * length), log=True)


def by_order(errors: dict[Order, Array], current: Order, split: int, halo: bool = True) -> list[Mark]:
    """The least-squares branch up to `split`, then one curve for each s, the current one haloed."""
    own = errors[current]
    p, tail = np.arange(1, len(own) + 1), slice(max(split - 1, 0), None)
    usual = [(i, errors[s]) for i, s in enumerate(ORDERS) if s in errors and len(errors) > 1]
    name = "minimum norm" if current is None else f"$s={current:g}$"
    if (usual and current in ORDERS) or len(own) <= split:
        name = ""
    return [
        chart.line(p[:split], own[:split], "ink", "least squares" if split else "", 2.5),
        chart.line(p[tail], own[tail], "accent", "", 10, alpha=0.2 * halo),
        *(
            chart.line(p[tail], e[tail], f"s{i}", f"${i}$" if i else "$s=0$", 1.75, DASHES[i])
            for i, e in usual
        ),
        chart.line(p[tail], own[tail] * (1 if name else np.nan), "accent", name, 3),
    ]


def columns(errors: dict[Order, Array], current: Order) -> dict[str, Array]:
    return {f"s = {s:g}": errors[s] for s in ORDERS if s in errors} | {"current weight": errors[current]}


def withheld(errors: Array, y: Limits) -> Mark:
    """A band over each run of NaN."""
    gaps = np.flatnonzero(np.diff(np.isnan(errors), prepend=False, append=False)).reshape(-1, 2) + 0.5
    return chart.spans(gaps, y, "faint", "withheld: beyond float64" if len(gaps) else "", alpha=0.35)


def figure(
    curves: Curves,
    now: Snapshot,
    pinned: tuple[Curves, Snapshot] | None = None,
    note: str = "",
    so_far: bool = False,
) -> Figure:
    """If `so_far`, only the current weight is drawn, and only up to the current p."""
    plateau, marked = (math.nan if fit.error is None else fit.error for fit in (now.scene.limit, now.fit))
    length, before = len(curves.current), pinned and pinned[0]
    if so_far:
        curves, before = _so_far(curves, now), pinned and _so_far(*pinned)
        plateau = plateau if now.experiment.p == math.inf else math.nan
    key = curves, before, length, now.scene.threshold, plateau, "before" if so_far else "pinned"
    under, read, x, y, words = _unmarked(*key) if so_far else CACHE.get(_unmarked, *key)
    top = marked if marked >= 0 else chart.height(y.limits, 0.75)
    marker = (
        chart.rules(_place(now, x), (y.limits[0], top), "accent", width=1),
        chart.dots(_place(now, x), [marked], "accent", size=13),
    )
    if pinned and (earlier := pinned[1].fit.error) is not None:
        under += (chart.dots(_place(pinned[1], x), [earlier], "muted", size=11),)
    title = f"Error ${error_symbol(now.experiment.q)}$ against $p$"
    return Figure(
        title, (Chart((*under, *chart.floating(*marker), read), x, y, gesture="tap"),), words, note=note
    )


def _place(now: Snapshot, x: Axis) -> list[float]:
    """p = ∞ is drawn at the right edge."""
    return [x.limits[1] / 1.06 if now.experiment.p == math.inf else now.experiment.p]


def _so_far(curves: Curves, now: Snapshot) -> Curves:
    end = int(min(now.experiment.p, len(curves.current)))
    return replace(curves, errors={order(curves.experiment): curves.current[:end]})


def _unmarked(
    curves: Curves, pinned: Curves | None, length: int, p_X: int | None, plateau: float, pin_label: str
) -> tuple[tuple[Mark, ...], Mark, Axis, Axis, str]:
    """All that stays when p moves: the marks, the readings, the axes and the summary."""
    experiment, current = curves.experiment, curves.current
    p, x, split = np.arange(1, len(current) + 1), p_axis(length), curves.least_squares_until
    before = pinned.current if pinned else np.empty(0)
    y = chart.log_limits(*curves.errors.values(), plateau, before)
    threshold = np.array([p_X] if p_X and p_X <= length else [], float)
    words = [f"threshold p = {p_X}"] * len(threshold)
    marks = (
        withheld(current, y),
        chart.rules(threshold, y, "muted", dash="dashed"),
        chart.text(threshold / 1.14, [chart.height(y, 0.94)] * len(words), words, align="right"),
        *_shells(experiment.problem.basis, length, y),
        chart.line(np.arange(1, len(before) + 1), before, "faint", pin_label if pinned else "", 4),
        *by_order(curves.errors, order(experiment), split),
        chart.line(
            [max(split, 1), x.limits[1]], [plateau] * 2, "muted", "plateau" if plateau >= 0 else "", 1
        ),
    )
    table = {"p": p} | columns(curves.errors, order(experiment))
    read = chart.readings(p, np.full(len(p), chart.height(y, 0.5)), table)
    spoken = summary(current) + (f" It levels off at {number(plateau)}." if plateau >= 0 else "")
    return marks, read, x, Axis(error_label(experiment.q), y, log=True), spoken


def summary(errors: Array) -> str:
    if np.isnan(errors).all():
        return "Every error on this curve is withheld."
    best, worst = np.nanargmin(errors), np.nanargmax(errors)
    return (
        f"The error is smallest at p = {best + 1}, where it is {number(errors[best])}, and largest at "
        f"p = {worst + 1}, where it is {number(errors[worst])}. {np.isnan(errors).sum()} values are withheld."
    )


def _shells(basis: Basis, length: int, y: Limits) -> list[Mark]:
    """Ticks where a shell of frequencies or a degree ends. On a line nearly every p would have one."""
    if basis.domain.dim == 1:
        return []
    modes = basis.modes(length + 1)
    words = "ticks: ends of " + ("degrees" if modes.frequency is None else "shells")
    ticks = chart.rules(np.flatnonzero(np.diff(modes.degree)) + 1, (y[0], chart.height(y, 0.04)), "muted")
    return [ticks, chart.text([1], [chart.height(y, 0.1)], [words])]
