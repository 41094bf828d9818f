"""Interpolants beside the best approximation."""

from minnorm_core import Experiment
from minnorm_core.studies import NearOptimal

from .. import chart
from ..chart import Figure
from ..markup import number
from .error import error_label, p_axis


def figure(found: NearOptimal, experiment: Experiment) -> Figure:
    lines = {
        "best approximation $h$": (found.best, "ink", "solid"),
        "interpolant $h+g_p$": (found.corrected, "s1", "dashed"),
        "minimum-norm interpolant $f_p$": (found.minimum_norm, "accent", "dashdot"),
    }
    last = ", ".join(number(values[-1]) for values, _, _ in lines.values())
    return Figure(
        "Three errors $E_2$, on exact data",
        (chart.series(p_axis(found.p[-1]), error_label(2), found.p, lines),),
        f"At p = {found.p[-1]} the errors of h, of h + g and of the minimum-norm interpolant are {last}.",
        note="Estimated from 4,096 points." if experiment.problem.basis.domain.dim > 2 else "",
    )
