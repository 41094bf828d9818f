"""The plateau against h_X and against n, beside the slopes that the theorems give."""

import math

import numpy as np

from minnorm_core import Experiment, studies
from minnorm_core.studies import Rates
from minnorm_core.support.arrays import Array

from .. import chart
from ..chart import Axis, Chart, Figure, Mark
from ..markup import number
from .error import DASHES, error_label


def against_h(found: Rates, experiment: Experiment) -> Figure:
    problem, prediction = experiment.problem, studies.predict(experiment.problem)
    shape = found.h**prediction.exponent * (found.h / found.q) ** prediction.mesh_ratio_power
    law = f"h_X^{{{prediction.exponent:g}}}" + (
        f"(h_X/q_X)^{{{prediction.mesh_ratio_power:g}}}" if prediction.mesh_ratio_power else ""
    )
    guides = [
        _guide(found.h, shape, found.plateau, "ink", f"{prediction.source}: ${law}$", "dashed"),
        _guide(
            found.h,
            found.h**prediction.smooth_kernel_exponent,
            found.plateau,
            "muted",
            f"bound (3.3): slope {prediction.smooth_kernel_exponent:g}",
            "dotted",
        ),
    ]
    expected = studies.worst_case_exponent(problem.weight, problem.basis)
    worst = f"worst case of norm 1: slope {number(studies.slope(found.h, found.worst_case))}"
    worst += f", in theory {expected:g}" if not math.isnan(prediction.exponent) else ""
    marks = [*guides, *_measured(found.h, found.plateau, "accent", "plateau", "circle")]
    marks += [
        chart.line(found.h, found.worst_case, "s4"),
        chart.dots(found.h, found.worst_case, "s4", worst, 9, "square"),
    ]
    return Figure(
        "Against the mesh norm $h_X$",
        (_chart(marks, Axis("mesh norm h", _span(found.h), log=True), found, experiment),),
        f"The plateau falls with slope {number(studies.slope(found.h, found.plateau))} against the mesh"
        " norm.",
        note=f"{prediction.source} does not apply: {prediction.objection}." if prediction.objection else "",
    )


def against_n(found: Rates, experiment: Experiment) -> Figure:
    prediction, dim = studies.predict(experiment.problem), experiment.problem.basis.domain.dim
    even = -prediction.exponent / dim
    marks = [
        _guide(
            found.n,
            found.n**even,
            found.plateau,
            "ink",
            f"theory, for even samples: slope {number(even)}",
            "dashed",
        ),
        _guide(
            found.n,
            found.n**prediction.random_exponent,
            found.plateau,
            "muted",
            "bound (3.4) on $E_2$: slope −0.25",
            "dotted",
        ),
        *_measured(found.n, found.plateau, "accent", "plateau", "circle"),
    ]
    summary = f"The plateau falls with slope {number(studies.slope(found.n, found.plateau))} against n."
    return Figure(
        "Against the number of samples $n$",
        (_chart(marks, Axis("samples n", _span(found.n), log=True), found, experiment),),
        summary,
    )


def by_dimension(found: dict[tuple[str, int], Rates], experiment: Experiment) -> Figure:
    y = chart.log_limits(*(each.plateau for each in found.values()))
    x = Axis("samples n", (9, 600), log=True)
    blank, charts, slopes = Rates(*np.empty((5, 0))), [], []
    for name in ("isotropic", "mixed"):
        marks = []
        for d in range(1, 5):
            each = found.get((name, d), blank)
            words = [f"slope {number(studies.slope(each.n, each.plateau))}"] * (len(each.n) > 1)
            marks.append(chart.line(each.n, each.plateau, f"s{d}", f"$d={d}$", 2.5, DASHES[d]))
            marks.append(
                chart.text(each.n[-1:][: len(words)] * 1.08, each.plateau[-1:][: len(words)], words, f"s{d}")
            )
            slopes += [f"{name}, d = {d}: {word}." for word in words]
        charts.append(Chart(tuple(marks), x, Axis(error_label(2), y, log=True), f"{name} weight"))
    note = (
        "A missing curve has no kernel: the isotropic weight needs $s>d/2$, and the mixed one only $s>1/2$."
    )
    return Figure(
        "The plateau of the product target on the torus", tuple(charts), " ".join(slopes), True, note
    )


def _span(x: Array) -> tuple[float, float]:
    return x.min() / 1.4, x.max() * 1.4


def _measured(x: Array, y: Array, colour: str, name: str, marker: str) -> list[Mark]:
    label = f"{name}: slope {number(studies.slope(x, y))}".replace("withheld", "not known")
    return [chart.line(x, y, colour), chart.dots(x, y, colour, label, 10, marker)]


def _guide(x: Array, shape: Array, measured: Array, colour: str, label: str, dash: str) -> Mark:
    """The constant is unknown, so the bound is drawn just above the measurements."""
    ratios = (measured / shape)[np.isfinite(measured / shape) & (measured > 0)]
    return chart.line(
        x, shape * (1.5 * ratios.max() if len(ratios) else np.nan), colour, label * bool(len(ratios)), 2, dash
    )


def _chart(marks: list[Mark], x: Axis, found: Rates, experiment: Experiment) -> Chart:
    y = chart.log_limits(*(mark.data["y"] for mark in marks))
    table = {
        "n": found.n,
        "h": found.h,
        "q": found.q,
        "plateau": found.plateau,
        "worst case": found.worst_case,
    }
    read = chart.readings(marks[0].data["x"], found.plateau, table)
    return Chart((*marks, read), x, Axis(error_label(experiment.q), y, log=True))
