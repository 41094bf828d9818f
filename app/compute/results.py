"""What the main view shows of one draw, apart from the fit at p."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import linalg

import minnorm_core as mn
from minnorm_core import Experiment, Interpolant, Weight
from minnorm_core.domains import Box, Domain, Hole, Line, Pair, Sphere, Torus
from minnorm_core.fitting.extended import within_reach
from minnorm_core.fitting.interpolant import TOLERANCE
from minnorm_core.fitting.samples import Samples
from minnorm_core.fitting.solver import Design
from minnorm_core.linalg.probing import ROUNDING
from minnorm_core.measure.curve import Errors
from minnorm_core.measure.norms import ErrorNorm
from minnorm_core.measure.rule import call
from minnorm_core.measure.training import training_errors
from minnorm_core.support.arrays import Array

from ..hosting.config import CONFIG
from .calls import DOMAIN, ERRORS, POINTS, SAMPLES, Effort, depends_on

type Order = float | None  # s, or None for a weight without one

ORDERS = 0.0, 1.0, 2.0, 3.0, 4.0  # the paper's values of s
LENGTHS = 400, 600, 1000  # of curves; few, so that moving p or n seldom changes the axis
PLATEAU_FROM = 4.8  # times n
MAX_DOTS = 2000  # rows of a table that are drawn
LIGHT_N = 125
LIGHT_ROWS = 4000
GROWTH_SIZES = 2, 4, 7, 12, 21, 38, 68, 125, 250, 500


class Graph(NamedTuple):
    """A function on a line, in order of x, and what it is measured against."""

    x: Array
    values: Array  # NaN if there is no such function
    target: Array  # for a table, NaN except at its rows


@dataclass(frozen=True, eq=False)
class Layout:
    """Where the samples lie."""

    X: Array
    hole: Hole
    pair: Pair


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything about a draw that does not depend on p."""

    experiment: Experiment
    layout: Layout
    y: Array
    threshold: int | None  # p_X
    obstacle: str  # why there is no threshold
    plateau: float | None  # NaN if withheld, None without a kernel
    limit: Graph | None  # f_∞, on a line
    of_mean: float  # the error of predicting the samples' mean everywhere


@dataclass(frozen=True, eq=False)
class Growth:
    """h_X and q_X for the same sampler and seed, as n grows."""

    n: Array
    h: Array
    q: Array


def effort(experiment: Experiment, p: float = 0) -> Effort:
    """Of anything about one draw that uses this many modes."""
    is_small = experiment.problem.n <= LIGHT_N and not LENGTHS[1] < p < math.inf
    is_long_table = experiment.data is not None and len(experiment.data.y) > LIGHT_ROWS
    is_light = is_small and experiment.problem.basis.domain.dim <= 2 and not is_long_table
    return Effort.QUICK if is_light else Effort.LONG


def order(experiment: Experiment) -> Order:
    return experiment.s if experiment.uses("s") else None


def orders(experiment: Experiment) -> tuple[Order, ...]:
    """The paper's five values of s, and then the current one if it is another."""
    return tuple(dict.fromkeys((*ORDERS, experiment.s))) if experiment.uses("s") else (None,)


def weights(experiment: Experiment, chosen: tuple[Order, ...]) -> list[Weight]:
    if not experiment.uses("s"):
        return [experiment.problem.weight]
    return [mn.catalog.WEIGHTS[experiment.weight].make(s) for s in chosen]


def curve_length(experiment: Experiment, p: float = 0) -> int:
    """Far enough to show the plateau, and this p."""
    needed = max(PLATEAU_FROM * experiment.problem.n, p if p < math.inf else 0)
    return min(next((length for length in LENGTHS if length >= needed), CONFIG.max_p), CONFIG.max_p)


def level(experiment: Experiment) -> float:
    """What is added to a fit to give the table's own values."""
    return experiment.data.level if experiment.data else 0


def graph(experiment: Experiment, f: Interpolant | None) -> Graph:
    """On a grid that changes size seldom as p moves, and at the samples."""
    problem, data = experiment.problem, experiment.data
    domain = problem.basis.domain
    degree = f.degree if f and f.p < math.inf else 0
    nodes = max(512 * domain.gaps_per_turn(1), 8 * degree, 4 * domain.gaps_per_turn(problem.n))
    grid = domain.grid(2 ** math.ceil(math.log2(nodes)))
    extra = f.X if f else problem.points(experiment.seed)
    if data:
        rows = slice(None, None, math.ceil(len(data.y) / MAX_DOTS))
        target = np.append(np.full(len(grid.points) + len(extra), np.nan), data.y[rows])
        extra = np.vstack([extra, data.X[rows]])
    else:
        target = call(problem.target, np.vstack([grid.points, extra]))
    x = np.append(grid.points, extra)
    values = np.append(f.on_grid(grid), f(extra)) if f else np.full(len(x), np.nan)
    values = _without_noise(values, f, target) + level(experiment)
    increasing = np.argsort(x, kind="stable")
    return Graph(x[increasing], values[increasing], target[increasing])


def _without_noise(values: Array, f: Interpolant | None, target: Array) -> Array:
    """Where a huge fit comes back to the data, its terms cancel, and their rounding would be drawn."""
    c = f.coefficients if f else np.empty(0)
    noise = ROUNDING * linalg.norm(c, check_finite=False) * math.sqrt(len(c))
    if noise <= TOLERANCE * np.nanmax(np.abs(target), initial=0):
        return values
    return np.where(np.abs(values) * TOLERANCE > noise, values, np.nan)


@depends_on(*ERRORS)
def scene(experiment: Experiment) -> Scene:
    problem, seed = experiment.problem, experiment.seed
    basis = problem.basis
    X, y = problem.draw(seed)
    threshold = plateau = f = None
    obstacle = ""
    try:
        threshold = mn.sampling_number(basis, X, CONFIG.max_p)
    except mn.InputError as error:
        obstacle = str(error)
    if problem.weight.has_kernel(basis):
        try:
            f = problem.fit(math.inf, seed)
            plateau = problem.error(f, seed)
        except mn.PrecisionError:
            plateau = math.nan
    limit = graph(experiment, f) if basis.domain.dim == 1 else None
    of_mean = math.nan  # on the real line it is infinite
    if experiment.data or not isinstance(basis.domain, Line):
        of_mean = ErrorNorm.shared(basis, problem.truth(seed), problem.q).of_constant(y.mean())
    layout = Layout(X, *basis.domain.geometry(X))
    return Scene(experiment, layout, y, threshold, obstacle, plateau, limit, of_mean)


@dataclass(frozen=True, eq=False)
class ErrorTable:
    orders: tuple[Order, ...]
    errors: Errors
    can_extend: bool  # whether it has gaps that extended precision could fill


@depends_on(*SAMPLES, "weight", "omega", "ridge", "q")
def error_table(experiment: Experiment, chosen: tuple[Order, ...], length: int, extended: bool) -> ErrorTable:
    problem, seed = experiment.problem, experiment.seed
    found = problem.errors(weights(experiment, chosen), length, seed, extended)
    if extended or not np.isnan(found.table).any():
        return ErrorTable(chosen, found, can_extend=False)
    samples = Samples.of(problem.basis, *problem.draw(seed))
    return ErrorTable(chosen, found, within_reach(problem.basis, samples, problem.ridge))


@dataclass(frozen=True, eq=False)
class OwnErrors:
    """What the samples alone can tell, for each p. Leave-one-out is for tables only."""

    training: Array
    left_out: Array | None = None
    left_out_at_infinity: float | None = None


@depends_on(*ERRORS)
def own_errors(experiment: Experiment, length: int) -> OwnErrors:
    problem, seed = experiment.problem, experiment.seed
    X, y = problem.draw(seed)
    design = Design.for_sweep(problem.basis, X, y, length)
    norm = ErrorNorm.shared(problem.basis, problem.truth(seed), problem.q)
    training = training_errors(design, problem.weight, problem.ridge, X, y, norm)
    if not experiment.data:
        return OwnErrors(training)
    given = problem.basis, problem.weight, X, y
    shares = np.full(len(y), 1 / len(y))
    curve = norm.reduce(mn.leave_one_out_path(*given, length, problem.ridge), shares)
    if not problem.weight.has_kernel(problem.basis):
        return OwnErrors(training, curve)
    try:
        at_infinity = norm.reduce(mn.leave_one_out(*given, math.inf, problem.ridge)[None], shares)[0]
    except mn.PrecisionError:
        at_infinity = math.nan
    return OwnErrors(training, curve, at_infinity)


@dataclass(frozen=True, eq=False)
class Cells:
    domain: Domain
    layout: Layout
    edges: Array | None  # of the Voronoi cells, on T² and S²


@depends_on(*POINTS)
def cells(experiment: Experiment) -> Cells:
    domain = experiment.problem.basis.domain
    X = experiment.problem.points(experiment.seed)
    edges = None
    if isinstance(domain, Torus | Sphere | Box) and domain.dim == 2:
        edges = domain.voronoi_edges(domain.distinct(X)[0])
    return Cells(domain, Layout(X, *domain.geometry(X)), edges)


def growth_sizes(experiment: Experiment) -> tuple[int, ...]:
    """Past n, and the same for most n."""
    last = next(size for size in GROWTH_SIZES if size >= max(experiment.problem.n, LIGHT_N))
    return GROWTH_SIZES[: GROWTH_SIZES.index(last) + 1]


@depends_on(*DOMAIN, "sampler", "points", "seed", "data")
def growth(experiment: Experiment, sizes: tuple[int, ...]) -> Growth:
    problem = experiment.problem
    rows = {}
    for n in sizes:
        X = replace(problem, n=n).points(experiment.seed)
        hole, pair = problem.basis.domain.geometry(X)
        rows[len(X)] = len(X), hole.radius, pair.radius
    return Growth(*np.array(list(rows.values()), float).T)
