"""f_p approaching f_∞, and K_p approaching K."""

import numpy as np

from minnorm_core import Experiment
from minnorm_core.studies import Convergence
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure
from ..markup import number
from .error import p_axis


def distances(found: Convergence, experiment: Experiment) -> Figure:
    step = {r"$\|f_{2p}-f_p\|$": (found.step, "s1", "dashed")}
    if np.isnan(found.alpha).all():
        lines = step | {"largest $K_p(x,x)$": (found.diagonal, "s4", "dotted")}
        return Figure(
            "No kernel, and no limit",
            (chart.series(p_axis(found.p[-1]), "size", found.p, lines),),
            f"At p = {found.p[-1]}, the truncated kernel has grown to {number(found.diagonal[-1])}.",
            note=(
                "For this $s$ the series diverges: $K_p(x,x)$ grows without bound, and the fits turn into"
                " spikes."
            ),
        )
    lines = {r"$\|f_p-f_\infty\|$": (found.distance, "accent", "solid")} | step
    lines |= {r"$\alpha_p$": (found.alpha, "s4", "dotted"), "bound (A.4)": (found.bound, "ink", "dashdot")}
    return Figure(
        "Distance to the limit",
        (chart.series(p_axis(found.p[-1]), "size", found.p, lines),),
        f"At p = {found.p[-1]} the distance is {number(found.distance[-1])} and its bound"
        f" {number(found.bound[-1])}.",
    )


def kernels(section: tuple[Array, Array, Array], experiment: Experiment) -> Figure:
    t, truncated, whole = section
    x, gap = Axis("distance from the centre", (t[0], t[-1])), np.abs(whole - truncated)
    marks = chart.line(t, whole, "faint", "$K$", 6, alpha=0.7), chart.line(t, truncated, "accent", "$K_p$")
    charts = [
        Chart(marks, x, Axis("kernel", chart.padded(np.append(truncated, whole[np.isfinite(whole)]), 0.1)))
    ]
    seen = np.where(gap > 1e-13 * np.abs(whole).max(), gap, np.nan)  # the rest is rounding
    resolved = np.isfinite(seen).mean() > 0.25
    if resolved:
        difference = Axis("difference", chart.log_limits(seen), log=True)
        charts.append(Chart((chart.line(t, seen, "s4", "$|K-K_p|$"),), x, difference))
    return Figure(
        "The kernel and its truncation at $p$",
        tuple(charts),
        f"The truncated kernel peaks at {number(truncated.max())}.",
        linked=True,
        note="They agree to 13 digits. Lower $p$ or $s$ to part them."
        * bool(np.isfinite(whole).all() and not resolved),
    )
