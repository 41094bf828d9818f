"""What is happening now: the verdict, a few numbers, and the problem as a formula."""

import math
from functools import lru_cache
from typing import NamedTuple

from minnorm_core import catalog
from minnorm_core.drawing.text import counted, number, p_text

from ..compute.follower import Curves, Snapshot
from ..markup import Markup, html, rich, term
from .error import verdict

FROM_ROUNDING = Markup(
    "This error is real, but <b>rounding the data to float64</b> causes it: the fit magnifies their"
    " last digit."
)
MEANINGS = {
    "test error": "How far the fit is from the target, over the whole domain: also where it saw no samples.",
    "training error": "How far the fit misses its own samples, in the same norm as the test error.",
    "plateau": r"The test error of the limit $f_\infty$. The curve levels off there as $p$ grows.",
    "$p/p_X$": "How over-parameterised the model is. The threshold $p_X$ is the fewest parameters that can"
    " interpolate any data at these samples.",
    r"norm $\|f_p\|$": (
        "The weighted norm of the fit. Of all interpolants, the one with the smallest norm is chosen."
    ),
    "condition": "The condition number of the matrix of basis functions at the samples: how much a fit can"
    " magnify small changes in the data.",
}
HELD_OUT = "How far the fit misses the rows that it was not trained on."
LEFT_OUT = "How far the fit misses each training row when it is made without that row."
ESTIMATED = " Here it is estimated from a fixed set of points."


class Regime(NamedTuple):
    name: str
    account: str


def full(now: Snapshot, curves: Curves | None) -> Markup:
    """The verdict is left out until the curve that it is read from has arrived."""
    scene, fit = now
    found = curves and verdict(curves)
    rest = html(t"{scene.obstacle} {found and rich(found.sentence())}")
    ratio = fit.p / scene.threshold if scene.threshold else None
    condition = "> 10¹³" if fit.condition and math.isnan(fit.condition) else number(fit.condition)
    others = number(scene.plateau), number(ratio), number(fit.norm), condition
    tiles = [
        _tile(label, MEANINGS[label], value) for label, value in zip(list(MEANINGS)[2:], others, strict=True)
    ]
    if scene.experiment.data:  # it says more of a table than p/p_X does
        tiles[1] = _tile("leave-one-out", LEFT_OUT, number(_left_out(curves, fit.p) if curves else None))
    return _readout(now, rest, [*_errors(now), *tiles])


def _left_out(curves: Curves, p: float) -> float | None:
    if p == math.inf:
        return curves.own.left_out_at_infinity
    errors = curves.own.left_out
    return errors[int(p) - 1] if errors is not None and p <= len(errors) else None


def brief(now: Snapshot, before: Snapshot | None) -> Markup:
    """For a lesson: nothing about other values of p, and the error that its question started from."""
    earlier = (
        [_tile("error before", "The test error before the answer.", number(before.fit.error))]
        if before
        else []
    )
    return _readout(now, Markup(), [*earlier, *_errors(now)])


def formula(now: Snapshot) -> Markup:
    """The problem being solved, with its current values."""
    scene, fit = now
    experiment = scene.experiment
    n = len(scene.y)
    space = catalog.WEIGHTS[experiment.weight].symbol.replace("#", f"{experiment.s:g}")
    norm = rf"\|g\|_{{{space}}}"
    misfit = rf"\sum_{{j=1}}^{{{n}}}(g(x_j)-y_j)^2"
    if experiment.ridge:
        goal = f"${misfit}+$ {number(experiment.ridge)} ${norm}^2$"
    elif fit.p < n:
        goal = f"${misfit}$"
    elif not (fit.obstacle or fit.interpolates):
        goal = f"${misfit}$, and then ${norm}$,"
    else:
        goal = rf"${norm}$ with $g(x_j)=y_j$ for $j\le{n}$"
    # p goes in last, so that moving it sets no LaTeX anew.
    return Markup(_problem(goal).replace("<mi>P</mi>", f"<mn>{p_text(fit.p)}</mn>"))


@lru_cache(maxsize=256)
def _problem(goal: str) -> Markup:
    fit = term(rich("$f_P$"), "The fit: the function that the model picks.")
    aim = term(
        rich(goal), r"The samples are $x_j$ and their values $y_j$. The norm $\|g\|$ charges for oscillation."
    )
    span = term(
        rich(r"$g\in\mathrm{span}(\varphi_1,\dots,\varphi_P)$"),
        "Any combination of the first $p$ basis functions.",
    )
    return html(t"{fit} minimises {aim} over {span}")


def _errors(now: Snapshot) -> list[Markup]:
    experiment = now.scene.experiment
    label = "test error"
    meaning = HELD_OUT if experiment.data else MEANINGS["test error"]
    basis = experiment.problem.basis
    if basis.domain.dim > (2 if basis.is_smooth else 1) and not experiment.data:
        label = "test error (estimate)"
        meaning = meaning + ESTIMATED
    training = _tile("training error", MEANINGS["training error"], number(now.fit.training_error))
    return [_tile(label, meaning, number(now.fit.error)), training]


@lru_cache(maxsize=256)
def _tile(label: str, meaning: str, value: str) -> Markup:
    return html(t"<div><dt>{term(rich(label), meaning)}</dt><dd>{value}</dd></div>")


def _readout(now: Snapshot, rest: Markup, tiles: list[Markup]) -> Markup:
    fit = now.fit
    if fit.obstacle:
        sentence = (
            t'<b class="warning">{"No kernel" if fit.error is None else "Withheld"}.</b> {fit.obstacle}'
        )
    else:
        name, account = _regime(now)
        sentence = t"<b>{name}:</b> {account}. {fit.from_rounding and FROM_ROUNDING}"
    return html(
        t'<div class="readout"><p role="status"><span>{sentence}</span>'
        t" <span>{rest}</span></p><dl>{tiles}</dl></div>"
    )


def _regime(now: Snapshot) -> Regime:
    scene, fit = now
    p, threshold = fit.p, scene.threshold
    samples = counted(len(scene.y), "sample")
    parameters = "even infinitely many parameters" if p == math.inf else counted(int(p), "parameter")
    if scene.experiment.ridge:
        return Regime(
            "With a ridge penalty", f"the fit gives up passing through the {samples} for a smaller norm"
        )
    if p < min(len(scene.y), threshold or math.inf):
        ending = "which here matches them exactly" if fit.interpolates else "which misses them"
        return Regime(
            "Under-parameterised", f"{parameters} for {samples}, so the fit is least squares, {ending}"
        )
    if threshold is None or p < threshold or not fit.interpolates:
        return Regime(
            "Rank-deficient",
            f"{parameters} cannot match all data at these {samples}, so the fit is least squares",
        )
    if p == threshold:
        return Regime("At the threshold", f"with {parameters}, the fit can just pass through all {samples}")
    if p == math.inf:
        return Regime("In the limit", f"the fit is the kernel interpolant of the {samples}")
    return Regime("Over-parameterised", f"of all fits through the {samples}, this one has the smallest norm")
