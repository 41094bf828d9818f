"""Functions sampled for the screen: along a line, or as pixels of a surface."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from minnorm_core import Experiment, Interpolant
from minnorm_core.arrays import Array, Indices
from minnorm_core.domains import Grid
from minnorm_core.domains.grid import round_up
from minnorm_core.interpolant import condition_number
from minnorm_core.quadrature import call

from . import store
from .store import CACHE, Fit, Scene, without
from .surfaces import Surface


@dataclass(frozen=True, eq=False)
class Graph:
    """The target, f_p and f_∞ over increasing x. A missing fit is all NaN."""

    x: Array
    target: Array
    fit: Array
    limit: Array


@dataclass(frozen=True, eq=False)
class Images:
    surface: Surface
    target: Array
    fit: Array
    error: Array


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The state of the main page at one p."""

    experiment: Experiment
    scene: Scene
    fit: Fit
    condition: float | None
    picture: Graph | Images


def snapshot(experiment: Experiment, surface: Surface | None) -> Snapshot:
    scene, fit = store.scene(experiment), store.fit(experiment)
    basis, finite = experiment.problem.basis, experiment.p < inf
    condition = condition_number(basis, scene.layout.X, int(experiment.p)) if finite else None
    picture = _images(experiment, fit.f, surface) if surface else _graph(experiment, fit.f)
    return Snapshot(experiment, scene, fit, condition, picture)


def _graph(experiment: Experiment, f: Interpolant | None) -> Graph:
    domain = experiment.problem.basis.domain
    degree = 0 if f is None or f.split else f.degree
    # Powers of two, so that most moves of p leave the other curves as they are.
    size = 2 ** int(
        np.ceil(
            np.log2(max(512 * domain.gaps_per_turn(1), 8 * degree, 4 * domain.gaps_per_turn(experiment.n)))
        )
    )
    backdrop, order = CACHE.get(_backdrop, without(experiment, "p"), size)
    return replace(backdrop, fit=_along(f, domain.grid(size), store.layout(experiment).X)[order])


def _backdrop(experiment: Experiment, size: int) -> tuple[Graph, Indices]:
    """The curves that do not depend on p, through the grid and the samples, and the order of those."""
    grid, scene = experiment.problem.basis.domain.grid(size), store.scene(experiment)
    points = np.vstack([grid.points, scene.layout.X])
    order = np.argsort(points[:, 0])
    limit = _along(scene.limit.f, grid, scene.layout.X)[order]
    return Graph(points[order, 0], call(experiment.problem.target, points[order]), limit, limit), order


def _along(f: Interpolant | None, grid: Grid, X: Array) -> Array:
    return np.append(f.on_grid(grid), f(X)) if f else np.full(len(grid.points) + len(X), np.nan)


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
    values = call(experiment.problem.target, surface.lift(grid.points))
    return values, surface.projection.paint(values, grid)


def _fit_on(experiment: Experiment, surface: Surface, size: int) -> Array:
    f, grid = store.fit(experiment).f, surface.projection.domain.grid(size)
    assert f is not None
    return f(surface.lift(grid.points)) if surface.is_slice else f.on_grid(grid)
