"""The fit at one p, and the band round the limit, sampled for the screen."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from minnorm_core import Experiment, InputError, Interpolant, PrecisionError, error_norm, studies
from minnorm_core.domains.grid import round_up
from minnorm_core.drawing.surfaces import Surface
from minnorm_core.fitting.extended import ExactFit
from minnorm_core.fitting.interpolant import condition_number
from minnorm_core.measure.norms import ErrorNorm, HeldOut
from minnorm_core.measure.rule import call
from minnorm_core.measure.training import training_error
from minnorm_core.support.arrays import Array

from .calls import ERRORS, FITS, Effort, depends_on
from .results import MAX_DOTS, Graph, effort, graph, level

SURFACE_SIZE = 128
COARSE_SIZE = 64  # for slices and bands, which have no fast transform
NODES_PER_WAVE = 6
INSTANT_N = 75
INSTANT_P = 400
DEVIATIONS = 2


class Sampled(NamedTuple):
    """A function and the target, on the nodes of a surface's grid of this size."""

    size: int
    values: Array
    target: Array


class Scatter(NamedTuple):
    """A table in many dimensions: its values against the fit's, for the samples and for held-out rows."""

    trained: Array  # (2, n)
    held_out: Array


@dataclass(frozen=True, eq=False)
class Fit:
    """Its numbers are NaN if withheld, and None if there is no such fit."""

    p: float
    picture: Graph | Sampled | Scatter
    condition: float | None
    error: float | None
    training_error: float | None
    norm: float | None
    interpolates: bool = False
    obstacle: str = ""  # why there is no fit
    from_rounding: bool = False  # whether the error is mostly the magnified rounding of y


@dataclass(frozen=True, eq=False)
class Band:
    """Round f_∞: on a line its edges, and on a surface only its radius."""

    radius: Array
    limit: Graph | None
    is_guaranteed: bool


def fit_effort(experiment: Experiment) -> Effort:
    """A formula or a table can make any fit dear."""
    problem = experiment.problem
    is_plain = problem.basis.domain.dim == 1 and not experiment.data and not experiment.uses("formula")
    is_instant = is_plain and problem.n <= INSTANT_N and experiment.p <= INSTANT_P
    return Effort.INSTANT if is_instant else effort(experiment, experiment.p)


@depends_on(*ERRORS, "p")
def fit(experiment: Experiment, surface: Surface | None, exact: ExactFit | None) -> Fit:
    """`exact` is f_p, if extended precision has found it."""
    problem, seed = experiment.problem, experiment.seed
    if not exact:
        return _described(experiment, surface, partial(problem.fit, experiment.p, seed))
    from_rounding = exact.from_rounding > 0.1 * error_norm(exact.f, problem.truth(seed), 2)
    return replace(_described(experiment, surface, lambda: exact.f), from_rounding=bool(from_rounding))


@depends_on(*ERRORS, "p")
def sharp_fit(experiment: Experiment) -> Fit:
    """On a line, in extended precision if it needs that."""
    solve = partial(experiment.problem.fit, experiment.p, experiment.seed, extended=True)
    return _described(experiment, None, solve)


def _described(experiment: Experiment, surface: Surface | None, solve: Callable[[], Interpolant]) -> Fit:
    problem, p, seed = experiment.problem, experiment.p, experiment.seed
    condition = condition_number(problem.basis, problem.points(seed), int(p)) if p < math.inf else None

    def missing(reason: Exception, value: float | None) -> Fit:
        return Fit(
            p, _picture(experiment, None, surface), condition, value, value, value, obstacle=str(reason)
        )

    if p == math.inf:
        try:
            problem.weight.kernel(problem.basis)
        except InputError as error:
            return missing(error, None)
    try:
        f = solve()
    except PrecisionError as error:
        return missing(error, math.nan)
    return replace(measured(experiment, f, surface), condition=condition)


def measured(experiment: Experiment, f: Interpolant, surface: Surface | None) -> Fit:
    problem, seed = experiment.problem, experiment.seed
    norm = ErrorNorm.shared(problem.basis, problem.truth(seed), problem.q)
    training = training_error(f, *problem.draw(seed), norm)
    return Fit(f.p, _picture(experiment, f, surface), None, norm.of(f), training, f.norm, f.interpolates)


@depends_on(*FITS)
def band(experiment: Experiment, surface: Surface | None) -> Band:
    """‖target‖·P(x) where that norm is finite, and else the spread of the matching Gaussian process."""
    problem = experiment.problem
    basis, weight = problem.basis, problem.weight
    if experiment.data and surface and surface.is_slice:
        raise InputError("No band: a table with so many columns has no picture to draw it on.")
    if problem.ridge or not weight.has_kernel(basis):
        raise InputError("No band: it needs a kernel, and no ridge.")
    try:
        f = problem.fit(math.inf, experiment.seed)
        power = studies.PowerFunction(basis, weight, f.X)
    except PrecisionError:
        raise InputError("No band: float64 cannot resolve it.") from None
    size = math.nan if problem.noise else studies.target_norm(basis, weight, problem.target)
    is_guaranteed = size < math.inf
    scale = size if is_guaranteed else DEVIATIONS * f.norm / math.sqrt(len(f.X))
    if math.isnan(scale):
        raise InputError("No band: float64 cannot resolve the norm of the limit.")
    if surface:
        points = surface.lift(surface.projection.domain.grid(COARSE_SIZE).points)
        return Band(scale * power(points), None, is_guaranteed)
    limit = graph(experiment, f)
    return Band(scale * power(limit.x), limit, is_guaranteed)


def _picture(
    experiment: Experiment, f: Interpolant | None, surface: Surface | None
) -> Graph | Sampled | Scatter:
    if surface is None:
        return graph(experiment, f)
    if experiment.data and surface.is_slice:
        return _scatter(experiment, f)
    size = COARSE_SIZE if surface.is_slice else SURFACE_SIZE
    if f and f.p < math.inf:
        size = round_up(NODES_PER_WAVE * f.degree, size)
    grid = surface.projection.domain.grid(size)
    points = surface.lift(grid.points)
    target = call(experiment.data.nearest_value if experiment.data else experiment.problem.target, points)
    if f is None:
        return Sampled(size, np.full(len(points), np.nan), target)
    values = f(points) if surface.is_slice else f.on_grid(grid)
    return Sampled(size, values + level(experiment), target)


def _scatter(experiment: Experiment, f: Interpolant | None) -> Scatter:
    truth = experiment.problem.truth(experiment.seed)
    assert isinstance(truth, HeldOut)
    rows = experiment.problem.draw(experiment.seed), (truth.X[:MAX_DOTS], truth.y[:MAX_DOTS])
    return Scatter(*(level(experiment) + np.array([y, f(X) if f else np.nan * y]) for X, y in rows))
