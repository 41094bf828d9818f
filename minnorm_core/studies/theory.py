"""What the paper's theorems predict for a problem, and whether it meets their hypotheses."""

import math
from dataclasses import dataclass
from functools import singledispatch

from .. import samplers
from ..bases import Basis, NTKHarmonics
from ..domains import Sphere, Torus
from ..problem import Problem
from ..targets import Target
from ..weights import BoxSobolev, MixedSobolev, NTKWeight, Sobolev, Weight

THEOREMS = {Torus: "Theorem 4.2", Sphere: "Theorem 5.2"}


@dataclass(frozen=True)
class Prediction:
    """E_∞(f, f_∞) ≤ C · h_X^exponent · (h_X/q_X)^mesh_ratio_power, for an unknown constant C."""

    source: str
    exponent: float  # NaN if there is no prediction
    mesh_ratio_power: float = 0
    objection: str = ""  # why the hypotheses are not met
    smooth_kernel_exponent: float = math.nan  # of h_X, in bound 3.3
    random_exponent: float = math.nan  # of n, for E_2, in bound 3.4
    derivatives: float = math.inf  # of the target that the theorem counts, if they limit the rate


@singledispatch
def sobolev_order(weight: Weight, basis: Basis) -> float | None:
    """The s of the Sobolev space that the weight's norm belongs to, if that is known."""
    return None


@sobolev_order.register
def _(weight: Sobolev | MixedSobolev | BoxSobolev, basis: Basis) -> float:
    return weight.s


@sobolev_order.register
def _(weight: NTKWeight, basis: Basis) -> float:
    return basis.domain.d / 2


def covers(basis: Basis, target: Target) -> bool:
    """Whether the target lies in the closed span of the basis."""
    return target.in_ntk_space or not isinstance(basis, NTKHarmonics)


def has_finite_norm(problem: Problem) -> bool | None:
    """Whether the target lies in the weight's space; None if that is not known."""
    order = sobolev_order(problem.weight, problem.basis)
    if order is None or not isinstance(problem.target, Target):
        return None
    return order < problem.target.smoothness and covers(problem.basis, problem.target)


def worst_case_exponent(weight: Weight, basis: Basis) -> float:
    """Of h_X, over the unit ball of the norm. For the mixed weight this corrects Prop. D.1."""
    order = sobolev_order(weight, basis)
    if order is None:
        return math.nan
    return order - (1 if isinstance(weight, MixedSobolev | BoxSobolev) else basis.domain.dim) / 2


def predict(problem: Problem) -> Prediction:
    """The rate that the paper gives for this problem, or the hypothesis that it fails."""
    basis, weight, target = problem.basis, problem.weight, problem.target
    s, best = sobolev_order(weight, basis), worst_case_exponent(weight, basis)
    own = {MixedSobolev: "Proposition D.1, corrected", NTKWeight: "Theorem 5.4"}
    source = own.get(type(weight)) or THEOREMS.get(type(basis.domain), "")

    def unmet(objection: str) -> Prediction:
        return Prediction(source or "The paper", best if source else math.nan, objection=objection)

    if not source or s is None:
        return unmet("it has no rate for this space")
    if problem.noise or problem.ridge:
        return unmet("it needs exact data and no ridge")
    if not isinstance(target, Target):
        return unmet("the smoothness of this target is not known")
    if not covers(basis, target):
        return unmet("the target has odd harmonics that the NTK's space lacks")
    if s < target.smoothness:
        random = -1 / 4 if problem.sampler is samplers.uniform else math.nan
        return Prediction(source, best, 0, "", math.ceil(best) - 1 or math.nan, random)
    r = math.ceil(target.smoothness - 0.5) - 1  # continuous derivatives
    r -= r % 2 if isinstance(basis.domain, Sphere) else 0  # the sphere's theorems count in pairs
    if isinstance(weight, MixedSobolev) or r <= basis.domain.dim / 2:
        return unmet(f"the target is too rough, with Sobolev smoothness below {target.smoothness:g}")
    return Prediction(source, r - basis.domain.dim / 2, s - r, derivatives=r)
