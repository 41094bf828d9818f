"""What is happening now, in one sentence and five numbers."""

import math
from collections.abc import Iterable
from html import escape

from minnorm_core import catalog

from ..markup import number, rich, term
from ..pictures import Snapshot
from .error import error_symbol

Tile = tuple[str, str, str]  # label, value and meaning


def html(now: Snapshot, large: bool) -> str:
    """Large type leaves room for three numbers."""
    return _readout(_sentence(now, verdict=True), list(_tiles(now).values())[: 3 if large else None])


def brief(now: Snapshot, before: Snapshot | None) -> str:
    """For a lesson: nothing about other values of p, and the error that its question started from."""
    tiles = _tiles(now)
    earlier = [("error before", number(before.fit.error), "The error before the answer.")] if before else []
    return _readout(_sentence(now, verdict=False), [*earlier, tiles["error"], tiles["norm"]])


def _readout(sentence: str, tiles: Iterable[Tile]) -> str:
    numbers = "".join(
        f"<div><dt>{term(label, meaning)}</dt><dd>{value}</dd></div>" for label, value, meaning in tiles
    )
    return f'<div class="readout"><p role="status">{sentence}</p><dl>{numbers}</dl></div>'


def _tiles(now: Snapshot) -> dict[str, Tile]:
    experiment, scene, f = now.experiment, now.scene, now.fit.f
    symbol, estimate = error_symbol(experiment.q), experiment.problem.basis.domain.dim > 2
    error = "The distance between the fit and the target, over the whole domain."
    if experiment.data:
        error = "How far the fit misses the rows that it was not trained on."
    return {
        "error": (
            f"error ${symbol}$" + " (estimate)" * estimate,
            number(now.fit.error),
            error + " Here it is estimated from 4,096 points." * estimate,
        ),
        "plateau": (
            "plateau",
            number(scene.limit.error),
            r"The error of the limit $f_\infty$. The curve levels off there as $p$ grows.",
        ),
        "ratio": (
            "$p/p_X$",
            number(experiment.p / scene.threshold if scene.threshold else None),
            "How over-parameterised the model is. The threshold $p_X$ is the fewest parameters that can"
            " interpolate any data at these samples.",
        ),
        "norm": (
            r"norm $\|f_p\|$",
            number(f.norm if f else now.fit.error),
            "The weighted norm of the fit. Of all interpolants, the one with the smallest norm is chosen.",
        ),
        "condition": (
            "condition",
            number(now.condition).replace("withheld", "> 10¹³"),
            "The condition number of the matrix of basis functions at the samples: how much a fit can"
            " magnify small changes in the data.",
        ),
    }


def _sentence(now: Snapshot, verdict: bool) -> str:
    if now.fit.f is None:
        heading = "No limit" if now.fit.error is None else "Withheld"
        return f'<b class="warning">{heading}.</b> {escape(now.fit.reason)}'
    regime, what = _regime(now)
    rest = ""
    if now.fit.from_rounding:
        rest = (
            "This error is real, but <b>rounding the data to float64</b> causes it: the fit magnifies their"
            " last digit."
        )
    elif verdict:
        rest = escape(now.scene.obstacle) or rich(_verdict(now))
    return f"<b>{regime}:</b> {rich(what)}. {rest}"


def formula(now: Snapshot) -> str:
    """The problem being solved, with its current values."""
    experiment = now.experiment
    n, p = len(now.scene.y), "∞" if experiment.p == math.inf else f"{experiment.p:g}"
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
    fit = term("$f_P$", "The fit: the function that the model picks.")
    span = term(
        r"$g\in\mathrm{span}(\varphi_1,\dots,\varphi_P)$",
        "Any combination of the first $p$ basis functions.",
    )
    meaning = r"The samples are $x_j$ and their values $y_j$. The norm $\|g\|$ charges for oscillation."
    goal = f'<span class="term" tabindex="0">{goal}<span class="tip">{rich(meaning)}</span></span>'
    # p goes in last, so that moving it sets no LaTeX anew.
    return f"{fit} minimises {goal} over {span}".replace("<mi>P</mi>", f"<mn>{p}</mn>")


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
        return "With so small an $s$, the fits have no limit as $p$ grows."
    if start is None or start.error is None or math.isnan(start.error + plateau):
        unknown = "the plateau" if math.isnan(plateau) else "the error at the threshold"
        return f"Whether spare parameters help is unknown: float64 cannot resolve {unknown}."
    if abs(plateau - start.error) <= 0.02 * start.error:
        return "Spare parameters make no difference here: the plateau equals the error at the threshold."
    verb, side = ("help", "below") if plateau < start.error else ("do not help", "above")
    return (
        f"Spare parameters {verb} here: the plateau is {side} the threshold's error of {number(start.error)}."
    )


def _count(p: float) -> str:
    return f"{p:.0f} parameter" + "s" * (p != 1)
