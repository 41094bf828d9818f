"""The estimator: units to points, a choice by leave-one-out, and then the library's own fit."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ..bases import Basis, Cosine, Fourier, Harmonics
from ..domains import Box, Torus
from ..fitting.interpolant import Interpolant
from ..fitting.limit import best_system
from ..fitting.samples import Samples
from ..fitting.solver import MAX_RIDGE, fit, threads_for
from ..measure.scores import kernel_of
from ..studies import PowerFunction
from ..support.arrays import Array, real_number
from ..support.errors import InputError
from ..support.tuning import one_thread
from ..tables.columns import KINDS, POSITIONS
from ..tables.frames import Cuboid, Frame, Period, as_numbers, frame_around
from ..tables.values import MAX_ANGLES
from ..weights import MAX_SMOOTHNESS
from .selection import Choice, Wanted, on_cap, select

MARGIN = 0.15  # cosines are level at a face, so the faces keep well away from the data
ACCURACY = 1e-4  # relative; beyond that, the data's own noise matters more than rounding


class MinNormRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """The fit of smallest weighted norm to data in their own units, about their mean.

    Args:
        domain: "box" for any columns, "interval" for one, "periodic", or "globe" for latitude and
            longitude in degrees. Any `Table.kind` will do. One position may be dates.
        period: in the units of X, or in days for dates. The default is a year for dates, and else
            the range of X plus one usual step.
        s: the smoothness, or "auto" to choose it by leave-one-out.
        ridge: the penalty on the squared norm, or "auto".
        p: the number of basis functions.

    Attributes:
        s_, ridge_: as chosen. With several outputs, each has its own.
        loo_error_: the root mean square of the leave-one-out residuals with that choice.

    >>> from minnorm_core.estimator import MinNormRegressor
    >>> hours = np.arange(0, 48, 1.7)
    >>> model = MinNormRegressor("periodic", period=24).fit(hours, np.cos(hours * np.pi / 12))
    >>> model.predict([12, 72]).round(3)
    array([-1.,  1.])
    """

    def __init__(
        self,
        domain: str = "box",
        period: Period = None,
        s: float | str = "auto",
        ridge: float | str = "auto",
        p: float = math.inf,
    ) -> None:
        self.domain = domain
        self.period = period
        self.s = s
        self.ridge = ridge
        self.p = p

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """X has shape (n, d), and y (n,) or (n, outputs). At p = ∞, n is at most 10,000."""
        if self.domain not in KINDS:
            raise InputError(f"domain must be one of {', '.join(KINDS)}, not {self.domain!r}.")
        wanted = Wanted(
            _or_auto(self.s, "s", MAX_SMOOTHNESS), _or_auto(self.ridge, "ridge", MAX_RIDGE), self.p
        )
        has_dates = _has_dates(X)
        numbers, values = validate_data(
            self, self._tabular(X), y, multi_output=True, y_numeric=True, dtype=float
        )
        self._frame = replace(self._frame_around(numbers, has_dates), has_dates=has_dates)
        points = self._placed(numbers)
        columns = np.reshape(values, (len(points), -1)).astype(float).T
        self._models = [_Model.of(_basis_on(self._frame), points, column, wanted) for column in columns]
        self._shape = np.shape(values)[1:]
        choices = [model.choice for model in self._models]
        self.s_ = self._by_output([choice.weight.s for choice in choices])
        self.ridge_ = self._by_output([choice.ridge for choice in choices])
        self.loo_error_ = self._by_output([choice.score for choice in choices])
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        """The fit, and on request the standard deviation of a new measurement, noise included."""
        check_is_fitted(self)
        if _has_dates(X) != self._frame.has_dates:
            raise InputError(
                f"X must hold {'dates' if self._frame.has_dates else 'numbers'}, as it did in fit."
            )
        points = self._placed(validate_data(self, self._tabular(X), reset=False, dtype=float))
        mean = self._by_output([model.predict(points) for model in self._models])
        return (
            (mean, self._by_output([model.deviation(points) for model in self._models]))
            if return_std
            else mean
        )

    def _tabular(self, X: Any) -> Any:
        """A plain list is one position, except on a box, where scikit-learn's rule holds."""
        is_list = self.domain != "box" and np.ndim(X) == 1
        return as_numbers(X) if is_list or _has_dates(X) else X

    def _frame_around(self, X: Array, has_dates: bool) -> Frame:
        count = POSITIONS.get(self.domain, X.shape[1])
        if X.shape[1] != count:
            raise InputError(f"On the domain {self.domain}, X must have {count} columns, not {X.shape[1]}.")
        if self.period is not None and self.domain != "periodic":
            raise InputError(f'Only the domain "periodic" takes a period, and this one is "{self.domain}".')
        if self.domain == "year" and not has_dates:
            raise InputError('The domain "year" needs dates. For numbers, use "periodic" with a period.')
        is_year = self.domain == "periodic" and has_dates and self.period is None
        # Unlike polynomials, cosines can go on a little beyond the data.
        kind = "year" if is_year else "box" if self.domain == "interval" else self.domain
        frame = frame_around(kind, X, self.period)
        return replace(frame, margin=MARGIN) if isinstance(frame, Cuboid) else frame

    def _placed(self, X: Array) -> Array:
        if self._frame.is_on_earth and (np.abs(X) > MAX_ANGLES).any():
            raise InputError(
                "On the globe, X is latitude within ±90 and then longitude within ±360, in degrees."
            )
        return self._frame.place(X)

    def _by_output(self, results: list[Any]) -> Any:
        stacked = np.stack(results, axis=-1)
        return stacked.reshape(stacked.shape[:-1] + self._shape)[()]


@dataclass(frozen=True, eq=False)
class _Model:
    """Of one output."""

    choice: Choice
    is_on_cap: bool
    mean: float
    X: Array
    y: Array  # less the mean
    f: Interpolant

    @classmethod
    def of(cls, basis: Basis, X: Array, y: Array, wanted: Wanted) -> _Model:
        mean = float(y.mean())
        with one_thread:
            choice = select(basis, X, y - mean, wanted)
        _, chosen, weight, ridge = choice
        points = X if chosen == basis else on_cap(X)
        with threads_for(len(y)):
            if wanted.p == math.inf:
                f = best_system(
                    chosen, weight.kernel(chosen), Samples.of(chosen, points, y - mean), ridge, ACCURACY
                ).f
            else:
                f = fit(chosen, weight, points, y - mean, wanted.p, ridge)
        return cls(choice, chosen != basis, mean, points, y - mean, f)

    def predict(self, X: Array) -> Array:
        return self.mean + self.f(on_cap(X) if self.is_on_cap else X)

    def deviation(self, X: Array) -> Array:
        """That of the matching Gaussian process, at the size of process that makes the data likeliest."""
        ridge = self.choice.ridge
        if not ridge and self.f.p < math.inf:
            raise InputError("With finite p, a standard deviation needs a ridge above 0.")
        misfit = np.linalg.norm(self.f(self.X) - self.y) / math.sqrt(ridge) if ridge else 0
        size = math.hypot(self.f.norm, misfit) / math.sqrt(len(self.y))
        return size * np.hypot(self._power(on_cap(X) if self.is_on_cap else X), math.sqrt(ridge))

    @cached_property
    def _power(self) -> PowerFunction:
        _, basis, weight, ridge = self.choice
        samples = Samples.of(basis, self.X, self.y)
        return PowerFunction.of(
            best_system(basis, kernel_of(basis, weight, self.f.p), samples, ridge, ACCURACY)
        )


def _or_auto(value: Any, name: str, most: float) -> float | None:
    return (
        None
        if isinstance(value, str) and value == "auto"
        else real_number(value, f'{name}, unless "auto",', 0, most)
    )


def _has_dates(X: Any) -> bool:
    kinds = [each.kind for each in np.ravel(getattr(X, "dtypes", getattr(X, "dtype", [])))]
    return kinds == ["M"]


def _basis_on(frame: Frame) -> Basis:
    match frame.domain:
        case Box(d):
            return Cosine(d)
        case Torus(d):
            return Fourier(d)
    return Harmonics(3)
