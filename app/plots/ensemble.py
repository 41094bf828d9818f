"""The error against p over many draws, and the two fits of the paper's Figure 1."""

from dataclasses import dataclass

import numpy as np

from minnorm_core import Experiment
from minnorm_core.studies import Ensemble
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure
from ..pictures import Graph, Snapshot
from ..store import ORDERS, Order, order
from . import error
from .interpolant import line_limits

LEVELS = (0.1, 0.9)


@dataclass(frozen=True, eq=False)
class Statistics:
    draws: int
    mean: dict[Order, Array]
    median: dict[Order, Array]
    low: dict[Order, Array]
    high: dict[Order, Array]
    withheld: int  # draws with any value missing

    @classmethod
    def of(cls, ensemble: Ensemble, orders: tuple[Order, ...]) -> Statistics:
        tables = (ensemble.mean, ensemble.median, *map(ensemble.quantile, LEVELS))
        mean, median, low, high = (dict(zip(orders, table, strict=True)) for table in tables)
        return cls(
            len(ensemble.errors),
            mean,
            median,
            low,
            high,
            int(np.isnan(ensemble.errors).any(axis=(1, 2)).sum()),
        )


def figure(found: Statistics, experiment: Experiment, emphasise: bool = True) -> Figure:
    current, length = order(experiment), len(found.mean[order(experiment)])
    p, y = (
        np.arange(1, length + 1),
        chart.log_limits(*found.mean.values(), *found.median.values(), *found.low.values()),
    )
    # The least-squares branch lasts while the weight makes no difference.
    means = list(found.mean.values())
    same = np.isclose(means[0], means[-1], rtol=1e-9, atol=0, equal_nan=True)
    split = 0 if experiment.ridge else min(int(np.argmin(np.append(same, False))), experiment.problem.n)
    shades = {f"s{i}": s for i, s in enumerate(ORDERS) if s in found.mean} | {"accent": current}
    bands = [
        chart.band(
            p,
            found.low[s] * (np.nan if colour == "accent" and s in ORDERS else 1),
            found.high[s],
            colour,
            alpha=0.13,
        )
        for colour, s in shades.items()
    ]

    def panel(caption: str, values: dict[Order, Array], *under: chart.Mark, extra: dict[str, Array]) -> Chart:
        read = chart.readings(
            p, np.full(length, chart.height(y, 0.5)), {"p": p} | error.columns(values, current) | extra
        )
        marks = (
            *under,
            error.withheld(values[current], y),
            *error.by_order(values, current, split, emphasise),
            read,
        )
        return Chart(
            marks,
            error.p_axis(length),
            Axis(error.error_label(experiment.q), y, log=True),
            caption,
            gesture="tap",
        )

    quantiles = {"10%, current": found.low[current], "90%, current": found.high[current]}
    missing = (
        f"{found.withheld} draws have values beyond float64; a statistic that they could change is withheld."
    )
    return Figure(
        f"Error ${error.error_symbol(experiment.q)}$ over {found.draws} draw" + "s" * (found.draws > 1),
        (
            panel("mean", found.mean, extra={}),
            panel("median, with 10% to 90% of the draws", found.median, *bands, extra=quantiles),
        ),
        "For the median: " + error.summary(found.median[current]),
        linked=True,
        note=missing if found.withheld else "",
    )


def two_fits(fits: tuple[Snapshot, Snapshot], experiment: Experiment) -> Figure:
    """One draw, with s = 0 and s = 1."""
    (rough, smooth), scene = (each.picture for each in fits), fits[0].scene
    assert isinstance(rough, Graph) and isinstance(smooth, Graph)
    y = chart.padded(np.append(rough.target, scene.y), 0.45)
    far = chart.padded(y, 1e3)
    marks = (
        chart.line(rough.x, rough.target, "faint", "target", 6, alpha=0.6),
        chart.line(rough.x, rough.fit.clip(*far), "s0", "$s=0$", 2, "dotted"),
        chart.line(smooth.x, smooth.fit.clip(*far), "s1", "$s=1$", 2, "dashed"),
        chart.dots(scene.layout.X[:, 0], scene.y, "ink", "samples"),
    )
    x = Axis("x", line_limits(experiment.problem.basis.domain))
    summary = (
        f"With s = 0 the error is {fits[0].fit.error or np.nan:.3g}, and with s = 1 it is"
        f" {fits[1].fit.error or np.nan:.3g}."
    )
    return Figure(
        f"One draw at p = {experiment.p:g}".replace("inf", "∞"), (Chart(marks, x, Axis("value", y)),), summary
    )
