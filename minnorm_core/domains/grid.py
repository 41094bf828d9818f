"""Point sets on which norms are measured."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..support.arrays import Array, Indices


@dataclass(frozen=True, eq=False)
class Grid:
    """A quadrature rule: ∫f dμ ≈ Σ weights · f(points).

    A tensor grid also has evenly spaced `axes` and the `chart` that maps them to the domain, so
    that it can be refined and bases can be summed one axis at a time. A scattered one has neither.
    """

    points: Array  # (m, d)
    weights: Array  # (m,)
    axes: tuple[Array, ...] = ()
    chart: Callable[[Array], Array] = np.asarray
    size: int = 0  # nodes round a full turn

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis) for axis in self.axes)

    @cached_property
    def steps(self) -> Array:
        return np.array([axis[1] - axis[0] for axis in self.axes])

    def around(self, nodes: Indices) -> Array:
        """Each node with its neighbours on a grid three times finer, shape (nodes, k, d)."""
        if not self.axes:
            return self.points[nodes, None]
        centres = self.coordinates[nodes, None]
        return self.chart(centres + self._thirds)

    def scattered_in(self, nodes: Indices, count: int) -> Array:
        """`count` points across the cell of each node, in grid coordinates: (nodes, count, dim).

        Each cell has its own shift, so that no wave or edge can keep step with the points.
        """
        dim = len(self.axes)
        shifts = np.random.Generator(np.random.PCG64(0)).random((len(nodes), 1, dim))
        offsets = (kronecker(count, dim) + shifts) % 1 - 0.5
        return self.coordinates[nodes, None] + offsets * self.steps

    def jittered(self) -> Grid:
        """The same rule with each node moved within its cell."""
        moved = self.scattered_in(np.arange(len(self.points)), 1)[:, 0]
        return Grid(self.chart(moved), self.weights)

    @cached_property
    def coordinates(self) -> Array:
        """Of the nodes, on the axes."""
        return product(*self.axes)

    @cached_property
    def _thirds(self) -> Array:
        return product(*[np.array([-1, 0, 1]) / 3] * len(self.axes)) * self.steps


def tensor_grid(
    size: int, axes: tuple[Array, ...], chart: Callable[[Array], Array], density: Array, measure: float
) -> Grid:
    """The trapezoidal rule on `axes`, for a `density` that depends on the first axis only."""
    weights = np.repeat(density, math.prod(len(axis) for axis in axes[1:]))
    return Grid(chart(product(*axes)), weights * (measure / weights.sum()), axes, chart, size)


def product(*axes: Array) -> Array:
    """Every combination of one value from each axis, the last varying fastest."""
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def kronecker(count: int, dim: int) -> Array:
    """A low-discrepancy sequence in [0, 1)^dim: steps by powers of the root of g^(dim+1) = g + 1."""
    root = 2.0
    for _ in range(64):
        root = (1 + root) ** (1 / (dim + 1))
    return (0.5 + np.outer(np.arange(1, count + 1), root ** -np.arange(1.0, dim + 1))) % 1


def polar_axis(steps: int) -> tuple[Array, Array]:
    """Angles from 0 to π, and the integral of sin θ over the cell round each."""
    angles = np.linspace(0, np.pi, steps + 1)
    edges = np.concatenate([[0], (angles[1:] + angles[:-1]) / 2, [np.pi]])
    return angles, -np.diff(np.cos(edges))


@lru_cache(maxsize=4096)
def round_up(size: float, least: int) -> int:
    """The next of 2^k and 3·2^k, so that few grids serve every p and FFTs are fast."""
    power = 2 ** math.ceil(math.log2(max(size, least)))
    return power * 3 // 4 if power * 3 // 4 >= max(size, least) else power
