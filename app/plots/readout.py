"""What is happening now, in one sentence and five numbers."""

import math
from html import escape

from minnorm_core import catalog

from ..markup import number, rich, term
from ..pictures import Snapshot
from .error import error_symbol


def html(now: Snapshot) -> str:
    experiment, scene, f = now.experiment, now.scene, now.fit.f
    symbol, estimate = error_symbol(experiment.q), experiment.problem.basis.domain.dim > 2
    error = "The distance between the fit and the target, over the whole domain."
    if experiment.data:
        error = "How far the fit misses the rows that it was not trained on."
    tiles = (
        (
            f"error ${symbol}$" + " (estimate)" * estimate,
            now.fit.error,
            error + " Here it is estimated from 4,096 points." * estimate,
        ),
        (
            "plateau",
            scene.limit.error,
            r"The error of the limit $f_\infty$. The curve levels off there as $p$ grows.",
        ),
        (
            "$p/p_X$",
            experiment.p / scene.threshold if scene.threshold else None,
            (
                "How over-parameterised the model is. The threshold $p_X$ is the fewest parameters that can"
                " interpolate any data at these samples."
            ),
        ),
        (
            r"norm $\|f_p\|$",
            f.norm if f else now.fit.error,
            "The weighted norm of the fit. Of all interpolants, the one with the smallest norm is chosen.",
        ),
        (
            "condition",
            now.condition,
            (
                "The condition number of the matrix of basis functions at the samples: how much a fit can"
                " magnify small changes in the data."
            ),
        ),
    )
    values = [number(value) for _, value, _ in tiles]
    values[-1] = values[-1].replace("withheld", "> 10¹³")
    numbers = "".join(
        f"<div><dt>{term(label, meaning)}</dt><dd>{value}</dd></div>"
        for (label, _, meaning), value in zip(tiles, values, strict=True)
    )
    return f'<div class="readout"><p role="status">{sentence(now)}</p><dl>{numbers}</dl></div>'


def sentence(now: Snapshot) -> str:
    if now.fit.f is None:
        heading = "No limit" if now.fit.error is None else "Withheld"
        return f'<b class="warning">{heading}.</b> {escape(now.fit.reason)}'
    regime, what = _regime(now)
    if now.fit.from_rounding:
        return (
            f"<b>{regime}:</b> {rich(what)}. This error is real, but <b>rounding the data to float64</b>"
            " causes it: the fit magnifies their last digit."
        )
    if now.scene.obstacle:
        return f"<b>{regime}:</b> {rich(what)}. {escape(now.scene.obstacle)}"
    return f"<b>{regime}:</b> {rich(what)}; {rich(_verdict(now))}."


def formula(now: Snapshot) -> str:
    """The problem being solved, with its current values."""
    experiment = now.experiment
    n, p = len(now.scene.y), r"\infty" if experiment.p == math.inf else f"{experiment.p:g}"
    norm = r"\|g\|_{" + catalog.WEIGHTS[experiment.weight].symbol.replace("#", f"{experiment.s:g}") + "}"
    misfit = rf"\sum_{{j=1}}^{{{n}}}(g(x_j)-y_j)^2"
    if experiment.ridge:
        goal = rich(f"${misfit}+$ {number(experiment.ridge)} ${norm}^2$")
    elif experiment.p < n:
        goal = rich(f"${misfit}$")
    elif now.fit.f and not now.fit.f.interpolates:
        goal = rich(f"${misfit}$, and then ${norm}$,")
    else:
        goal = rich(rf"${norm}$ with $g(x_j)=y_j$ for $j\le{n}$")
    fit = term(f"$f_{{{p}}}$", "The fit: the function that the model picks.")
    span = term(
        rf"$g\in\mathrm{{span}}(\varphi_1,\dots,\varphi_{{{p}}})$",
        "Any combination of the first $p$ basis functions.",
    )
    meaning = r"The samples are $x_j$ and their values $y_j$. The norm $\|g\|$ charges for oscillation."
    return (
        f'{fit} minimises <span class="term" tabindex="0">{goal}<span'
        f' class="tip">{rich(meaning)}</span></span> over {span}'
    )


def _regime(now: Snapshot) -> tuple[str, str]:
    p, n, threshold = now.experiment.p, len(now.scene.y), now.scene.threshold
    through = now.fit.f is not None and now.fit.f.interpolates
    if now.experiment.ridge:
        return ("With a ridge", f"the fit gives up passing through the {n} samples for a smaller norm")
    if p < n:
        ending = "which here matches them exactly" if through else "which misses them"
        return ("Under-parameterised", f"{_count(p)} for {n} samples, so the fit is least squares, {ending}")
    if threshold is None or p < threshold or not through:
        count = "even infinitely many parameters" if p == math.inf else _count(p)
        return (
            "Rank-deficient",
            f"{count} cannot match all data at these {n} samples, so the fit is least squares",
        )
    if p == threshold:
        return "At the threshold", f"{_count(p)} are just enough to pass through all {n} samples"
    if p == math.inf:
        return "In the limit", f"the fit is the kernel interpolant of the {n} samples"
    return ("Over-parameterised", f"of all fits through the {n} samples, this one has the smallest norm")


def _verdict(now: Snapshot) -> str:
    """Inequality 3.1."""
    plateau, start = now.scene.limit.error, now.scene.at_threshold
    if plateau is None:
        return "with so small an $s$, the fits have no limit as $p$ grows"
    if start is None or start.error is None or math.isnan(start.error + plateau):
        return "float64 cannot tell whether more parameters help, since it cannot resolve " + (
            "the plateau" if math.isnan(plateau) else "the error at the threshold"
        )
    if abs(plateau - start.error) <= 0.02 * start.error:
        return "more parameters make no difference here, as the plateau equals the error at the threshold"
    verb, side = ("help", "below") if plateau < start.error else ("do not help", "above")
    return (
        f"more parameters {verb} here, as the plateau is {side} the threshold's error of"
        f" {number(start.error)}"
    )


def _count(p: float) -> str:
    return f"{p:.0f} parameter" + "s" * (p != 1)
