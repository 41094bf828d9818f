"""The results that the views show, each a pure function of what it depends on, and their cache."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

import minnorm_core as mn
from minnorm_core import ErrorCurve, Experiment, Interpolant, Weight
from minnorm_core.domains import Hole, Pair
from minnorm_core.fitting.extended import ExactFit, within_reach
from minnorm_core.fitting.samples import Samples
from minnorm_core.support.arrays import Array

from . import pools
from .cache import Cache
from .config import CONFIG

CACHE = Cache(CONFIG.cache_mb * 2**20)
ORDERS = (0.0, 1.0, 2.0, 3.0, 4.0)  # the paper's values of s
DEFAULT = Experiment()
Order = float | None  # s, or None for a weight without one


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
    from_rounding: bool = False  # whether the error is mostly the magnified rounding of y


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
    experiment: Experiment  # without its p
    errors: dict[Order, Array]
    least_squares_until: int
    can_extend: bool = False  # whether extended precision could fill its gaps
    exact: dict[Order, dict[int, ExactFit]] = field(default_factory=dict)

    @property
    def current(self) -> Array:
        return self.errors[order(self.experiment)]


@dataclass(frozen=True, eq=False)
class Growth:
    """h_X and q_X for the same sampler and seed, as n grows."""

    n: Array
    h: Array
    q: Array


def is_light(experiment: Experiment) -> bool:
    """Whether everything about it takes a fraction of a second."""
    table = experiment.data and len(experiment.data.y) > 4000
    return experiment.n <= 125 and experiment.problem.basis.domain.dim <= 2 and not table


def order(experiment: Experiment) -> Order:
    return experiment.s if experiment.uses("s") else None


def orders(experiment: Experiment) -> tuple[Order, ...]:
    """The paper's five values of s, and then the current one if it is another."""
    return tuple(dict.fromkeys((*ORDERS, experiment.s))) if experiment.uses("s") else (None,)


def weights(experiment: Experiment, chosen: tuple[Order, ...]) -> list[Weight]:
    return [mn.catalog.WEIGHTS[experiment.weight].make(s or 0) for s in chosen]


def points_only(experiment: Experiment) -> Experiment:
    return without(experiment, "p", "s", "noise", "ridge", "q", "r", "target", "formula")


def layout(experiment: Experiment) -> Layout:
    return CACHE.get(_layout, without(points_only(experiment), "n"), experiment.problem.n)


def fit(experiment: Experiment) -> Fit:
    return CACHE.get(_fit, experiment)


def exact_fit(experiment: Experiment, exact: ExactFit) -> Fit:
    problem = experiment.problem
    size = mn.error_norm(exact.f, problem.truth(experiment.seed), 2)
    return Fit(
        exact.f, problem.error(exact.f, experiment.seed), from_rounding=exact.from_rounding > 0.1 * size
    )


def scene(experiment: Experiment) -> Scene:
    return CACHE.get(_scene, without(experiment, "p"))


def has_scene(experiment: Experiment) -> bool:
    return CACHE.peek(_scene, without(experiment, "p")) is not None


def curve_length(experiment: Experiment) -> int:
    """Far enough to show the plateau, and the current p."""
    needed = max(4.8 * experiment.problem.n, experiment.p if experiment.p < math.inf else 0)
    return min(next((size for size in (400, 600, 1000) if size >= needed), CONFIG.max_p), CONFIG.max_p)


def curves(experiment: Experiment, length: int) -> Curves:
    """The usual curves are cached apart from the current one, so that moving s computes at most that."""
    chosen, key = orders(experiment), without(experiment, "p", "s")
    found = [c for group in (chosen[:5], chosen[5:]) if group for c in CACHE.get(_curves, key, group, length)]
    gaps, problem = any(np.isnan(curve.error).any() for curve in found), experiment.problem
    samples = gaps and Samples.of(problem.basis, *problem.draw(experiment.seed))
    return as_curves(experiment, found, bool(samples and within_reach(problem.basis, samples, problem.ridge)))


def as_curves(experiment: Experiment, found: list[ErrorCurve], can_extend: bool = False) -> Curves:
    by_order = dict(zip(orders(experiment), found, strict=True))
    errors, exact = ({s: getattr(c, part) for s, c in by_order.items()} for part in ("error", "exact"))
    return Curves(experiment, errors, found[0].least_squares_until, can_extend, exact)


def growth(experiment: Experiment) -> Growth:
    n, step = experiment.problem.n, 1.8 if experiment.problem.basis.domain.dim == 1 else 2.0
    sizes = sorted(m for m in {n, *(round(2 * step**k) for k in range(10))} if m <= max(n, 140))
    layouts = [CACHE.get(_layout, without(experiment, "n"), m) for m in sizes]
    rows = {len(each.X): (each.hole.radius, each.pair.radius) for each in layouts}
    return Growth(np.array(list(rows), float), *np.array(list(rows.values())).T)


def _layout(experiment: Experiment, n: int) -> Layout:
    X, domain = replace(experiment.problem, n=n).points(experiment.seed), experiment.problem.basis.domain
    return Layout(X, *domain.geometry(X))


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
    return Fit(f, problem.error(f, experiment.seed))


def _scene(experiment: Experiment) -> Scene:
    (X, y), threshold, obstacle = experiment.problem.draw(experiment.seed), None, ""
    try:
        threshold = mn.sampling_number(experiment.problem.basis, X, CONFIG.max_p)
    except mn.InputError as error:
        obstacle = str(error)
    at_threshold = fit(replace(experiment, p=threshold)) if threshold else None
    return Scene(
        layout(experiment), y, threshold, obstacle, at_threshold, fit(replace(experiment, p=math.inf))
    )


def _curves(experiment: Experiment, chosen: tuple[Order, ...], length: int) -> list[ErrorCurve]:
    pool = pools.CURVES if is_light(experiment) and length <= 600 else pools.STUDIES
    return pool.submit(
        experiment.problem.curves, weights(experiment, chosen), length, experiment.seed
    ).result()
