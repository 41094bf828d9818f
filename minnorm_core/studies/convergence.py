"""Theorem 3.1: f_p tends to f_∞ as K_p tends to K."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import svdvals

from ..bases import Basis
from ..fitting.interpolant import Interpolant
from ..fitting.limit import best_system
from ..fitting.samples import Samples
from ..fitting.solver import sweep
from ..linalg import GradedQR
from ..linalg.echelon import inverse_of_upper
from ..measure.norms import ErrorNorm
from ..problem import Problem
from ..support.arrays import EPS, Array, Indices
from ..support.errors import PrecisionError
from ..support.tuning import one_thread
from ..weights import Weight
from .tasks import ladder


@dataclass(frozen=True, eq=False)
class Convergence:
    """Each array runs over `p`. Those that need a kernel are NaN without one."""

    p: Indices
    distance: Array  # ‖f_p − f_∞‖_q
    bound: Array  # the right side of (A.4), for p ≥ p_X and no ridge
    alpha: Array  # sup |K − K_p|
    step: Array  # ‖f_2p − f_p‖_q, which must vanish if there is a limit
    diagonal: Array  # sup K_p(x, x), which is bounded only if there is a kernel


@one_thread
def convergence(problem: Problem, seed: int, p_max: int) -> Convergence:
    basis, weight, q, (X, y) = problem.basis, problem.weight, problem.q, problem.draw(seed)
    p = ladder(p_max, len(X), 28)
    wanted = {*p, *(2 * p)}
    fits = {
        k: f for k, f in enumerate(sweep(basis, weight, X, y, 2 * p_max, problem.ridge), 1) if k in wanted
    }
    size = ErrorNorm(basis, lambda Z: np.zeros(len(Z)), q)
    step = np.array([_distance(size, fits[2 * k], fits[k]) for k in p])
    Z, variance = basis.domain.spread(48), weight.scale(basis, p_max + 1) ** 2
    diagonal = np.cumsum(basis.values(Z, p_max) ** 2 * variance[:-1], axis=1).max(axis=0)[p - 1]
    blank = np.full(len(p), np.nan)
    if not weight.has_kernel(basis):
        return Convergence(p, blank, blank, blank, step, diagonal)

    remainder = _remainder(basis, weight, Z, p_max).max(axis=0)
    result = Convergence(p, blank, blank, remainder[p], step, diagonal)
    try:
        system = best_system(basis, weight.kernel(basis), Samples.of(basis, X, y), problem.ridge)
    except PrecisionError:
        return result
    to_limit = ErrorNorm(basis, system.f, q)
    distance = np.array([to_limit.of(f) if (f := fits[k]) else np.nan for k in p])
    distance[distance < 100 * system.f.uncertainty] = np.nan

    features = (basis.values(X, p_max) * variance[:-1] ** 0.5).T
    covered = [k >= len(X) and (f := fits[k]) is not None and f.interpolates for k in p]
    truncated = np.array(
        [_inverse_norm(GradedQR(features[:k]).R) if ok else np.nan for k, ok in zip(p, covered, strict=True)]
    )
    whole = _inverse_norm(system.factor.R if system.factor else system.cholesky)
    # (A.4) holds for q ≥ 2. Below that, Hölder's inequality leads to q = 2.
    power, n, alpha = 1 / max(q, 2), len(X), remainder[p]
    beyond = np.maximum.accumulate(variance[::-1])[::-1]
    first = remainder[0] ** (1 - power) * beyond[0] ** power * n**1.5 * alpha * whole
    second = alpha ** (1 - power) * beyond[p] ** power * n**0.5
    bound = (first + second) * truncated * np.linalg.norm(y) * basis.domain.measure ** (1 / q - power)
    return replace(result, distance=distance, bound=bound)


def kernel_section(basis: Basis, weight: Weight, p: float) -> tuple[Array, Array, Array]:
    """Along a line through the domain's centre: the signed distance, K_p and K (NaN if none)."""
    U = np.full((401, basis.domain.dim), 0.5)
    U[:, -1] = np.linspace(0, 1, len(U))
    Z = basis.domain.from_cube(U)
    centre = Z[200:201]
    whole: Array = np.full(len(Z), np.nan)
    if weight.has_kernel(basis):
        split = weight.kernel(basis).split(0)
        whole = split.tail_matrix(Z, centre)[:, 0] + _section(basis, split.head, centre, Z)
    truncated = whole if p == math.inf else _section(basis, weight.scale(basis, int(p)) ** 2, centre, Z)
    return np.sign(U[:, -1] - 0.5) * basis.domain.distance(Z, centre), truncated, whole


def _section(basis: Basis, variances: Array, centre: Array, Z: Array) -> Array:
    return (
        basis.evaluate(basis.values(centre, len(variances)) * variances, Z)[0]
        if len(variances)
        else np.zeros(len(Z))
    )


def _distance(size: ErrorNorm, longer: Interpolant | None, shorter: Interpolant | None) -> float:
    if longer is None or shorter is None:
        return math.nan
    c = longer.coefficients - np.pad(shorter.coefficients, (0, int(longer.p - shorter.p)))
    return size.of(replace(longer, coefficients=c, uncertainty=longer.uncertainty + shorter.uncertainty))


def _remainder(basis: Basis, weight: Weight, Z: Array, p_max: int) -> Array:
    """(K − K_p)(z, z) for p = 0 … p_max, summed from the small end so that nothing cancels."""
    split = weight.kernel(basis).split(16 * p_max)
    P = max(len(split.head), p_max + 1)
    variance, squares = weight.scale(basis, P) ** 2, basis.values(Z, P) ** 2
    in_tail = variance - np.pad(split.head, (0, P - len(split.head)))
    beyond = split.diagonal(Z) - squares @ np.where(in_tail > 64 * EPS * variance, in_tail, 0)
    sums = np.cumsum((squares * variance)[:, ::-1], axis=1)[:, ::-1]
    return sums[:, : p_max + 1] + np.maximum(beyond, 0)[:, None]


def _inverse_norm(R: Array) -> float:
    """‖(RᵀR)⁻¹‖₂."""
    return float(svdvals(inverse_of_upper(R))[0] ** 2)
