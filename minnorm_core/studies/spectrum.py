"""The target in the basis: its coefficients and its weighted norm."""

import math

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from ..bases import Basis
from ..bases.base import MEMORY_BUDGET
from ..domains.grid import round_up
from ..measure.rule import Function, call
from ..support.arrays import Array, chunks
from ..targets import Target
from ..weights import Weight
from .theory import covers, sobolev_order

DAMPING = 1e-14
NOISE = 1e-14  # coefficients below this share of the largest are rounding


def target_coefficients(basis: Basis, target: Function, p: int) -> Array:
    """The first p coefficients, by least squares on a grid; estimates beyond two dimensions."""
    degree = int(basis.modes(p).degree[-1])
    line = basis.domain.dim == 1
    grid = basis.domain.grid(round_up(16 * degree, 4096) if line else round_up(4 * degree, 128))
    gram = np.zeros((p, p))
    products = np.zeros(p)
    for part in chunks(len(grid.points), p, MEMORY_BUDGET):
        root = np.sqrt(grid.weights[part])
        design = basis.values(grid.points[part], p) * root[:, None]
        gram += design.T @ design
        products += (root * call(target, grid.points[part])) @ design
    # Functions that are not orthonormal may be dependent, or nearly so.
    gram.flat[:: p + 1] += 0 if basis.orthonormal else DAMPING * gram.trace()
    c = cho_solve(cho_factor(gram), products)
    return np.where(np.abs(c) > NOISE * np.abs(c).max(), c, 0)


def target_norm(basis: Basis, weight: Weight, target: Function) -> float:
    """‖target‖_ω, rounded up: ∞ if the target is not in the space, NaN if that cannot be told.

    The sum's tail is continued geometrically from its last two octaves of degree.
    """
    order = sobolev_order(weight, basis)
    if not isinstance(target, Target) or order is None:
        return math.nan
    if order >= target.smoothness or not covers(basis, target):
        return math.inf
    if basis.domain.dim > 2:
        return math.nan
    degree = basis.modes(513 if basis.domain.dim == 1 else 1100).degree
    degree = degree[degree < degree[-1]]  # whole degrees only
    energy = weight.values(basis, len(degree)) * target_coefficients(basis, target, len(degree)) ** 2
    before, last = (energy[(degree > degree[-1] / k / 2) & (degree <= degree[-1] / k)].sum() for k in (2, 1))
    if last <= 1e-9 * energy.sum():
        return math.sqrt(energy.sum() * (1 + 1e-6))
    ratio = max(last / max(before, 1e-300), 4 ** (order - target.smoothness))
    return math.sqrt(energy.sum() + last * ratio / (1 - ratio)) if ratio < 0.95 else math.nan
