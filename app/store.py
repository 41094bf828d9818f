"""The results that the views show, each a pure function of what it depends on, and their cache."""

import math
from dataclasses import dataclass, replace

import numpy as np

import minnorm_core as mn
from minnorm_core import Experiment, Interpolant
from minnorm_core.arrays import Array
from minnorm_core.domains import Hole, Pair
from minnorm_core.experiment import MAX_P
from minnorm_core.norms import ErrorNorm

from .cache import Cache

CACHE = Cache(256 * 2**20)
ORDERS = (0.0, 1.0, 2.0, 3.0, 4.0)  # the paper's values of s
DEFAULT = Experiment()


def without(experiment: Experiment, *names: str) -> Experiment:
    """A cache key: the same experiment for every value of these settings."""
    return replace(experiment, **{name: getattr(DEFAULT, name) for name in names})


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the samples lie."""

    X: Array
    hole: Hole
    pair: Pair


@dataclass(frozen=True, eq=False)
class Fit:
    """f_p and its error, or the reason why there is none."""

    f: Interpolant | None
    error: float | None  # NaN if withheld, None if there is no such fit
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything about a draw that does not depend on p."""

    layout: Layout
    y: Array
    threshold: int | None  # p_X
    obstacle: str  # why there is no threshold
    at_threshold: Fit | None
    limit: Fit


@dataclass(frozen=True, eq=False)
class Curves:
    errors: dict[float | None, Array]  # by s, or under None for a weight without one
    least_squares_until: int


@dataclass(frozen=True, eq=False)
class Growth:
    """h_X and q_X for the same sampler and seed, as n grows."""

    n: Array
    h: Array
    q: Array


def points_only(experiment: Experiment) -> Experiment:
    return without(experiment, "p", "s", "noise", "ridge", "q", "r", "target")


def layout(experiment: Experiment) -> Layout:
    return CACHE.get(_layout, points_only(experiment))


def fit(experiment: Experiment) -> Fit:
    return CACHE.get(_fit, experiment)


def scene(experiment: Experiment) -> Scene:
    return CACHE.get(_scene, without(experiment, "p"))


def curve_length(experiment: Experiment) -> int:
    """Far enough to show the plateau, and the current p."""
    needed = max(4.8 * experiment.n, experiment.p if experiment.p < math.inf else 0)
    return next((length for length in (400, 600, 1000) if length >= needed), MAX_P)


def curves(experiment: Experiment, length: int) -> Curves:
    """The paper's five curves and the current one."""
    if not experiment.uses("s"):
        return CACHE.get(_curves, without(experiment, "p", "s"), (None,), length)
    usual = CACHE.get(_curves, without(experiment, "p", "s"), ORDERS, length)
    if experiment.s in ORDERS:
        return usual
    own = CACHE.get(_curves, without(experiment, "p", "s"), (experiment.s,), length)
    return replace(usual, errors=usual.errors | own.errors)


def growth(experiment: Experiment) -> Growth:
    step = 1.6 if experiment.problem.basis.domain.dim == 1 else 2.0
    sizes = {round(2 * step**k) for k in range(16)}
    layouts = [
        layout(replace(experiment, n=n))
        for n in sorted({*sizes, experiment.n})
        if n <= max(experiment.n, 140)
    ]
    rows = {len(each.X): (each.hole.radius, each.pair.radius) for each in layouts}
    return Growth(np.array(list(rows), float), *np.array(list(rows.values())).T)


def _layout(experiment: Experiment) -> Layout:
    X, domain = experiment.problem.points(experiment.seed), experiment.problem.basis.domain
    return Layout(X, domain.largest_hole(X), domain.closest_pair(X))


def _fit(experiment: Experiment) -> Fit:
    problem = experiment.problem
    if experiment.p == math.inf:
        try:
            problem.weight.kernel(problem.basis)
        except mn.InputError as error:
            return Fit(None, None, str(error))
    try:
        f = problem.fit(experiment.p, experiment.seed)
    except mn.PrecisionError as error:
        return Fit(None, math.nan, str(error))
    return Fit(f, ErrorNorm.shared(problem.basis, problem.target, problem.q).of(f))


def _scene(experiment: Experiment) -> Scene:
    (X, y), threshold, obstacle = experiment.problem.draw(experiment.seed), None, ""
    try:
        threshold = mn.sampling_number(experiment.problem.basis, X, MAX_P)
    except mn.InputError as error:
        obstacle = str(error)
    at_threshold = fit(replace(experiment, p=threshold)) if threshold else None
    limit = fit(replace(experiment, p=math.inf))
    return Scene(layout(experiment), y, threshold, obstacle, at_threshold, limit)


def _curves(experiment: Experiment, orders: tuple[float | None, ...], length: int) -> Curves:
    problem = experiment.problem
    weights = [replace(experiment, s=s or 0).problem.weight for s in orders]
    X, y = problem.draw(experiment.seed)
    found = mn.error_curves(problem.basis, weights, X, y, problem.target, length, problem.q, problem.ridge)
    return Curves({s: c.error for s, c in zip(orders, found, strict=True)}, found[0].least_squares_until)
