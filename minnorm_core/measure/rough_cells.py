"""Extra nodes for a target's kinks, jumps and spikes on a line."""

from dataclasses import dataclass, replace

import numpy as np

from ..domains import Domain, Grid
from ..support.arrays import Array
from .rule import SPLIT, Function, Rule, call, patch_in

FIRST_CELLS = 1024  # in which a line is searched
MOST_CELLS = 2**14  # to which that is doubled for a target that is rough all over
MOST_ROUGH = 48
# As shares of the target's size:
ROUGH = 1e-6  # what a polynomial leaves over in a cell
BENT = 1e-3  # what a straight line leaves over
ROUNDING = 1e-11


@dataclass(frozen=True, eq=False)
class RoughCells:
    """The stretches of a line that have nodes of their own. One search serves every size of grid."""

    least_size: int
    edges: Array  # of all cells, in the grid's coordinate
    covered: Array  # the length of the rough cells before each edge
    points: Array
    weights: Array
    values: Array

    @classmethod
    def of(cls, domain: Domain, target: Function) -> RoughCells:
        """Split the roughest cells, and split again where the target bends most."""
        patch = patch_in(1)
        survey = _Survey.of(domain.grid(round(FIRST_CELLS * domain.gaps_per_turn(1))), target)
        while survey.is_rough_all_over and len(survey.values) < MOST_CELLS:
            survey = _Survey.of(domain.grid(2 * survey.grid.size), target)
        grid = survey.grid
        is_split = survey.roughest()
        weights = grid.weights[is_split, None] * patch.shares

        centres = (grid.coordinates[is_split] + patch.offsets.T * grid.steps).reshape(-1, 1)
        inner_points = patch.across(grid, centres, grid.steps / SPLIT[1])
        inner_values = call(target, inner_points)
        bulge = np.abs(inner_values @ patch.nonlinear).max(axis=1)
        sharp = np.argsort(bulge)[-MOST_ROUGH // 4 :]
        sharp = sharp[bulge[sharp] > 0.3 * bulge.max(initial=0)]
        inner_weights = weights.flat[sharp][:, None] * patch.shares
        weights.flat[sharp] = 0
        return cls(
            least_size=grid.size,
            edges=_edges(grid),
            covered=np.cumsum(np.append(0, is_split)) * grid.steps,
            points=np.append(survey.points[is_split], inner_points[sharp]),
            weights=np.append(weights, inner_weights),
            values=np.append(survey.values[is_split], inner_values[sharp]),
        )

    def added_to(self, plain: Rule) -> Rule:
        (step,) = plain.grid.steps
        edges = _edges(plain.grid)
        laps = 0, step * plain.grid.size  # on a circle, the first cell also covers the last nodes
        taken = sum(np.diff(np.interp(edges - lap, self.edges, self.covered)) for lap in laps)
        rest = replace(plain, weights=plain.weights * np.maximum(1 - taken / step, 0))
        return rest.with_nodes(self.points, self.values, self.weights)


@dataclass(frozen=True, eq=False)
class _Survey:
    """The target on a patch in every cell. Roughness and bend are shares of its size."""

    grid: Grid
    points: Array
    values: Array
    roughness: Array
    bend: Array

    @classmethod
    def of(cls, grid: Grid, target: Function) -> _Survey:
        patch = patch_in(1)
        points = patch.across(grid, grid.coordinates, grid.steps)
        values = call(target, points)
        scaled = values / (np.abs(values).max() or 1)
        roughness = np.abs(patch.unexplained @ scaled.T).max(axis=0)
        bend = np.abs(patch.nonlinear @ scaled.T).max(axis=0)
        return cls(grid, points, values, roughness, bend)

    @property
    def is_rough_all_over(self) -> bool:
        return bool(np.count_nonzero((self.roughness > ROUGH) | (self.bend > BENT)) > MOST_ROUGH)

    def roughest(self) -> np.ndarray:
        """Whether each cell needs nodes of its own."""
        needy = (self.roughness > max(1e-5 * self.roughness.max(), ROUNDING)) | (self.bend > BENT)
        needy[np.argsort(np.maximum(self.roughness, self.bend - BENT))[:-MOST_ROUGH]] = False
        return needy


def _edges(grid: Grid) -> Array:
    (axis,) = grid.axes
    (step,) = grid.steps
    return np.append(axis - step / 2, axis[-1] + step / 2)
