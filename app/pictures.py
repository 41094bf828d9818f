"""Functions sampled for the screen: along a line, or as pixels of a surface."""

import math
from dataclasses import dataclass, replace

import numpy as np

from minnorm_core import Experiment, Interpolant, PrecisionError, studies
from minnorm_core.domains import Grid
from minnorm_core.domains.grid import round_up
from minnorm_core.fitting.extended import ExactFit
from minnorm_core.fitting.interpolant import condition_number
from minnorm_core.measure.rule import Function, call
from minnorm_core.support.arrays import Array, Indices

from . import store
from .store import CACHE, Fit, Scene, without
from .surfaces import Surface

MAX_DOTS = 2000  # rows of a table that are drawn


@dataclass(frozen=True, eq=False)
class Graph:
    """The target, f_p and f_∞ over increasing x. A missing fit is all NaN."""

    x: Array
    target: Array  # for a table, NaN except at its rows
    fit: Array
    limit: Array
    band: Array | None = None  # the guaranteed bound on |target − f_∞|


@dataclass(frozen=True, eq=False)
class Images:
    surface: Surface
    target: Array
    fit: Array
    error: Array
    band: Array | None = None


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    surface: Surface | None
    band: bool = False
    exact: ExactFit | None = None  # f_p, if extended precision has found it
    exact_threshold: ExactFit | None = None


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The state of the main page at one p."""

    experiment: Experiment
    scene: Scene
    fit: Fit
    condition: float | None
    picture: Graph | Images
    note: str = ""


def snapshot(request: Request) -> Snapshot:
    experiment, surface = request.experiment, request.surface
    scene = store.scene(experiment)
    fit = store.exact_fit(experiment, request.exact) if request.exact else store.fit(experiment)
    if request.exact_threshold:
        scene = replace(scene, at_threshold=store.exact_fit(experiment, request.exact_threshold))
    basis, finite = experiment.problem.basis, experiment.p < math.inf
    condition = condition_number(basis, scene.layout.X, int(experiment.p)) if finite else None
    picture = _images(experiment, fit.f, surface) if surface else _graph(experiment, fit.f)
    now = Snapshot(experiment, scene, fit, condition, picture)
    if not request.band:
        return now
    size = 0 if surface else _graph_size(experiment, fit.f)
    band, note = CACHE.get(_band, without(experiment, "p"), surface, size)
    return replace(now, picture=replace(picture, band=band), note=note)


def _graph_size(experiment: Experiment, f: Interpolant | None) -> int:
    """A power of two, so that most moves of p leave the other curves as they are."""
    gaps, degree = experiment.problem.basis.domain.gaps_per_turn, f.degree if f and not f.split else 0
    return 2 ** math.ceil(math.log2(max(512 * gaps(1), 8 * degree, 4 * gaps(experiment.n))))


def _graph(experiment: Experiment, f: Interpolant | None) -> Graph:
    size = _graph_size(experiment, f)
    backdrop, extra, order = CACHE.get(_backdrop, without(experiment, "p"), size)
    return replace(backdrop, fit=_along(f, experiment.problem.basis.domain.grid(size), extra)[order])


def _backdrop(experiment: Experiment, size: int) -> tuple[Graph, Array, Indices]:
    """The curves that do not depend on p, the points besides the grid, and the order of all points."""
    grid, scene, data = experiment.problem.basis.domain.grid(size), store.scene(experiment), experiment.data
    rows = slice(None, None, math.ceil(len(data.y) / MAX_DOTS) if data else 1)
    extra = np.vstack([scene.layout.X, data.X[rows]]) if data else scene.layout.X
    points = np.vstack([grid.points, extra])
    if data:
        target = np.pad(data.y[rows], (len(points) - len(data.y[rows]), 0), constant_values=np.nan)
    else:
        target = call(experiment.problem.target, points)
    order, limit = np.argsort(points[:, 0]), _along(scene.limit.f, grid, extra)
    return Graph(points[order, 0], target[order], limit[order], limit[order]), extra, order


def _along(f: Interpolant | None, grid: Grid, extra: Array) -> Array:
    return np.append(f.on_grid(grid), f(extra)) if f else np.full(len(grid.points) + len(extra), np.nan)


def _images(experiment: Experiment, f: Interpolant | None, surface: Surface) -> Images:
    size = 64 if surface.is_slice else 128
    if f and not f.split:
        size = round_up(6 * f.degree, size)
    grid, paint = surface.projection.domain.grid(size), surface.projection.paint
    key = without(experiment, "p", "s", "n", "seed", "noise", "ridge", "q")
    target, pixels = CACHE.get(_target_on, key, surface, size)
    if f is None:
        return Images(surface, pixels, pixels * np.nan, pixels * np.nan)
    values = CACHE.get(_fit_on, experiment, surface.unturned, size)
    return Images(surface, pixels, paint(values, grid), np.abs(paint(values - target, grid)))


def _target_on(experiment: Experiment, surface: Surface, size: int) -> tuple[Array, Array]:
    grid = surface.projection.domain.grid(size)
    target: Function = experiment.data.nearest_value if experiment.data else experiment.problem.target
    values = call(target, surface.lift(grid.points))
    return values, surface.projection.paint(values, grid)


def _fit_on(experiment: Experiment, surface: Surface, size: int) -> Array:
    f, grid = store.fit(experiment).f, surface.projection.domain.grid(size)
    assert f is not None
    return f(surface.lift(grid.points)) if surface.is_slice else f.on_grid(grid)


def _band(experiment: Experiment, surface: Surface | None, size: int) -> tuple[Array | None, str]:
    """‖target‖·P(x) on the picture, or why there is no such band."""
    problem = experiment.problem
    if problem.noise or problem.ridge or not problem.weight.has_kernel(problem.basis):
        return None, "No band: it needs a kernel, exact data and no ridge."
    norm = CACHE.get(studies.target_norm, problem.basis, problem.weight, problem.target)
    if not norm < math.inf:
        return None, "No band: the target's norm " + (
            "is infinite for this weight." if norm > 0 else "is not known."
        )
    try:
        if surface:
            grid = surface.projection.domain.grid(64)
            return norm * surface.projection.paint(CACHE.get(_power, experiment, 64), grid), ""
        x = CACHE.get(_backdrop, experiment, size)[0].x
        return norm * studies.PowerFunction(problem.basis, problem.weight, store.layout(experiment).X)(x), ""
    except PrecisionError:
        return None, "No band: float64 cannot resolve it."


def _power(experiment: Experiment, size: int) -> Array:
    basis, weight = experiment.problem.basis, experiment.problem.weight
    return studies.PowerFunction(basis, weight, store.layout(experiment).X)(basis.domain.grid(size).points)
