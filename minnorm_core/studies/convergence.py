"""Theorem 3.1: f_p tends to f_∞ as K_p tends to K."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import svdvals

from ..bases import Basis
from ..drawing import Axis, Chart, Drawable, Figure, marks
from ..drawing.scales import log_limits, p_axis, padded, series
from ..fitting.interpolant import Interpolant
from ..fitting.limit import best_system
from ..fitting.samples import Samples
from ..fitting.solver import fits_at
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
class Convergence(Drawable):
    """Each array runs over `p`. Those that need a kernel are NaN without one."""

    p: Indices
    distance: Array  # ‖f_p − f_∞‖_q
    bound: Array  # the right side of (A.4), for p ≥ p_X and no ridge
    alpha: Array  # sup |K − K_p|
    step: Array  # ‖f_2p − f_p‖_q, which must vanish if there is a limit
    diagonal: Array  # sup K_p(x, x), which is bounded only if there is a kernel

    def figure(self) -> Figure:
        p = self.p
        x = p_axis(self.p[-1])
        step = marks.line("step", p, self.step, "s1", r"$\|f_{2p}-f_p\|$", dash="dashed")
        if np.isnan(self.alpha).all():
            diagonal = marks.line("diagonal", p, self.diagonal, "s4", "largest $K_p(x,x)$", dash="dotted")
            return Figure("Without a kernel", (series(x, "size", step, diagonal),))
        distance = marks.line("distance", p, self.distance, "accent", r"$\|f_p-f_\infty\|$")
        alpha = marks.line("alpha", p, self.alpha, "s4", r"$\alpha_p$", dash="dotted")
        bound = marks.line("bound", p, self.bound, "ink", "bound (A.4)", dash="dashdot")
        return Figure("Distance to the limit", (series(x, "size", distance, step, alpha, bound),))


class _Section(NamedTuple):
    distance: Array  # from the centre, with a sign
    truncated: Array  # K_p
    whole: Array  # K; NaN if there is none


class KernelSection(_Section, Drawable):
    """The kernel K and its truncation K_p along a line from one point, as `whole` and `truncated`."""

    @property
    def gap(self) -> Array:
        """|K − K_p|; NaN where it is only rounding."""
        gap = np.abs(self.whole - self.truncated)
        return np.where(gap > 1e-13 * np.abs(self.whole).max(), gap, np.nan)

    def figure(self) -> Figure:
        t = self.distance
        x = Axis("distance from the centre", (t[0], t[-1]))
        whole = marks.line("whole", t, self.whole, "faint", "$K$", width=6, alpha=0.7)
        truncated = marks.line("truncated", t, self.truncated, "accent", "$K_p$")
        charts = [Chart((whole, truncated), x, Axis("kernel", padded([self.whole, self.truncated], 0.1)))]
        if np.isfinite(self.gap).mean() > 0.25:
            gap = marks.line("gap", t, self.gap, "s4", "$|K-K_p|$")
            charts.append(Chart((gap,), x, Axis("difference", log_limits(self.gap), log=True)))
        return Figure("The kernel and its truncation at $p$", tuple(charts), linked=True)


@one_thread
def convergence(problem: Problem, seed: int, p_max: int) -> Convergence:
    """How f_p approaches f_∞ on one draw, at about 30 values of p, with the paper's bound."""
    basis, weight, q = problem.basis, problem.weight, problem.q
    X, y = problem.draw(seed)
    p = ladder(p_max, len(X), count=28)
    fits = fits_at(basis, weight, X, y, [*p, *(2 * p)], problem.ridge).fits
    size = ErrorNorm(basis, lambda Z: np.zeros(len(Z)), q)
    step = np.array([_distance(size, fits[2 * k], fits[k]) for k in p])
    Z = basis.domain.spread(48)
    at_Z = basis.values(Z, p_max)
    diagonal = np.array([(at_Z[:, :k] ** 2 @ weight.scale(basis, k) ** 2).max() for k in p])
    blank = np.full(len(p), np.nan)
    if not weight.has_kernel(basis):
        return Convergence(p, blank, blank, blank, step, diagonal)

    if is_averaging := weight.is_averaging(basis):  # then K − K_p is not positive, and (A.4) does not hold
        kernel = weight.kernel(basis).split(0).tail_matrix(Z, Z)
        alpha = np.array([np.abs(at_Z[:, :k] @ at_Z[:, :k].T / k - kernel).max() for k in p])
    else:
        remainder = _remainder(basis, weight, Z, p_max).max(axis=0)
        alpha = remainder[p]
    result = Convergence(p, blank, blank, alpha, step, diagonal)
    try:
        system = best_system(basis, weight.kernel(basis), Samples.of(basis, X, y), problem.ridge)
    except PrecisionError:
        return result
    to_limit = ErrorNorm(basis, system.f, q)
    distance = np.array([to_limit.of(f) if (f := fits[k]) else np.nan for k in p])
    distance[distance < 100 * system.f.uncertainty] = np.nan
    if is_averaging:
        return replace(result, distance=distance)

    variance = weight.scale(basis, p_max + 1) ** 2
    features = (basis.values(X, p_max) * variance[:-1] ** 0.5).T
    covered = [k >= len(X) and (f := fits[k]) is not None and f.interpolates for k in p]
    truncated = np.array(
        [_inverse_norm(GradedQR(features[:k]).R) if ok else np.nan for k, ok in zip(p, covered, strict=True)]
    )
    whole = svdvals(system.factor.coordinates(np.eye(len(system.f.X))))[0] ** 2
    # (A.4) holds for q ≥ 2. Below that, Hölder's inequality leads to q = 2.
    power = 1 / max(q, 2)
    n = len(X)
    beyond = np.maximum.accumulate(variance[::-1])[::-1]
    first = remainder[0] ** (1 - power) * beyond[0] ** power * n**1.5 * alpha * whole
    second = alpha ** (1 - power) * beyond[p] ** power * n**0.5
    bound = (first + second) * truncated * np.linalg.norm(y) * basis.domain.measure ** (1 / q - power)
    return replace(result, distance=distance, bound=bound)


def kernel_section(basis: Basis, weight: Weight, p: float) -> KernelSection:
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
    return KernelSection(np.sign(U[:, -1] - 0.5) * basis.domain.distance(Z, centre), truncated, whole)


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
    variance = weight.scale(basis, P) ** 2
    squares = basis.values(Z, P) ** 2
    in_tail = variance - np.pad(split.head, (0, P - len(split.head)))
    beyond = split.diagonal(Z) - squares @ np.where(in_tail > 64 * EPS * variance, in_tail, 0)
    sums = np.cumsum((squares * variance)[:, ::-1], axis=1)[:, ::-1]
    return sums[:, : p_max + 1] + np.maximum(beyond, 0)[:, None]


def _inverse_norm(R: Array) -> float:
    """‖(RᵀR)⁻¹‖₂."""
    return float(svdvals(inverse_of_upper(R))[0] ** 2)
