"""E_q(f, f_∞), which a curve's user may never ask for."""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..domains import Gaussian
from ..fitting.interpolant import Interpolant
from ..fitting.limit import kernel_fit
from ..fitting.samples import Samples
from ..support.errors import InputError, PrecisionError
from ..support.tuning import one_thread
from ..weights import CustomWeight, Weight
from .norms import ErrorNorm, is_fixed
from .rule import call

CHEAP_UNTIL = 500  # samples; beyond, a plateau can cost far more than its curve
WITNESSES = 64

type Measure = Callable[[Interpolant], float]


class Plateau:
    """Put off until it is read. By then a function of the caller's may have changed, as a lambda
    in a loop does, so the target's values are kept. Where they would not do, nothing is put off."""

    def __init__(self, norm: ErrorNorm, weight: Weight, samples: Samples, ridge: float) -> None:
        self._basis = norm.basis
        self._target = norm.target
        self._q = norm.q
        self._weight = weight
        self._samples = samples
        self._ridge = ridge
        self._closed_form = weight.closed_form if isinstance(weight, CustomWeight) else None
        self._witness = self._behaviour()
        self._from_kept_values: Measure | None = None
        if not weight.has_kernel(norm.basis):
            self.value = None
        elif self._witness:
            self._secure(norm)

    @cached_property
    def value(self) -> float | None:
        if self._behaviour() == self._witness:
            return self._measured(ErrorNorm.shared(self._basis, self._target, self._q).of)
        if self._from_kept_values:
            return self._measured(self._from_kept_values)
        raise InputError(
            "The target or the kernel has changed since this curve was made. With more than "
            f"{CHEAP_UNTIL} samples, read `plateau` before changing them."
        )

    def __getstate__(self) -> dict[str, Any]:
        """The caller's functions may not pickle."""
        return {"value": self.value} if "value" in vars(self) or self._witness else vars(self)

    def _secure(self, norm: ErrorNorm) -> None:
        X = self._samples.X
        has_rule = not (self._closed_form or isinstance(self._basis.domain, Gaussian))
        rule = norm.rule_for_gaps(len(X)) if has_rule else None
        if rule and (rule.grid.axes or self._q < math.inf):  # a maximum among scattered points needs a search
            kept = rule.with_nodes(X, call(self._target, X))
            self._from_kept_values = partial(norm.on_rule, kept)
        elif len(X) <= CHEAP_UNTIL:
            self.value = self._measured(norm.of)

    def _behaviour(self) -> bytes:
        """What the caller's functions give at some points; empty if there are none."""
        if is_fixed(self._target) and not self._closed_form:
            return b""
        Z = self._basis.domain.spread(WITNESSES)
        seen = (
            b"" if is_fixed(self._target) else call(self._target, np.vstack([Z, self._samples.X])).tobytes()
        )
        return seen + np.asarray(self._closed_form(Z, Z[:1])).tobytes() if self._closed_form else seen

    @one_thread
    def _measured(self, measure: Measure) -> float:
        try:
            return measure(
                kernel_fit(self._basis, self._weight.kernel(self._basis), self._samples, self._ridge)
            )
        except PrecisionError:
            return math.nan
