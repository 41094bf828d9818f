"""What an error curve says about spare parameters. It is read from the curve that is drawn."""

import math
from typing import NamedTuple

import numpy as np

from minnorm_core.drawing.text import number
from minnorm_core.measure.norms import NEGLIGIBLE
from minnorm_core.support.arrays import Array

CLEAR = 1.5  # the factor by which a peak stands above what comes before and after it
SAME = 1.02


class Point(NamedTuple):
    p: float
    error: float


class Verdict(NamedTuple):
    best: Point  # among the models with p < n
    peak: Point  # the highest from there on
    end: Point  # the plateau, or else the last of the curve
    floor: float  # smaller errors are rounding, and count as equal

    @classmethod
    def of(cls, errors: Array, n: int, plateau: float | None, size: float) -> Verdict | None:
        """`size` is that of the data. None if no model with p < n is known."""
        small = errors[: n - 1]
        if np.isnan(small).all():
            return None
        floor = NEGLIGIBLE * size
        best = int(np.nanargmin(np.maximum(small, floor)))
        peak = best + int(np.nanargmax(errors[best:]))
        has_plateau = plateau is not None and not math.isnan(plateau)
        end = Point(math.inf, plateau or 0) if has_plateau else Point(len(errors), errors[-1])
        return cls(Point(best + 1, errors[best]), Point(peak + 1, errors[peak]), end, floor)

    @property
    def has_second_descent(self) -> bool:
        return self._exceeds(self.peak, self.best, CLEAR) and self._exceeds(self.peak, self.end, CLEAR)

    def sentence(self) -> str:
        best = f"The best model with $p<n$ has error {number(self.best.error)}, at $p$ = {self.best.p}."
        if math.isnan(self.end.error):
            return f"{best} Where the curve ends is withheld."
        where = "" if self.end.p == math.inf else f" by $p$ = {self.end.p}"
        if self._exceeds(self.best, self.end, SAME):
            side, moral = "lower", "help"
        elif self._exceeds(self.end, self.best, SAME):
            side = "higher"
            moral = "do not help"
        else:
            side = "no lower"
            moral = "make no difference"
        shape = (
            "A second descent follows the peak, and"
            if self.has_second_descent
            else "With no second descent, the curve"
        )
        return (
            f"{best} {shape} ends {side}, at {number(self.end.error)}{where}: spare parameters {moral} here."
        )

    def _exceeds(self, one: Point, other: Point, factor: float) -> bool:
        return max(one.error, self.floor) > factor * max(other.error, self.floor)


def extremes(errors: Array) -> str:
    """For screen readers."""
    if np.isnan(errors).all():
        return "Every error on this curve is withheld."
    best, worst = np.nanargmin(errors), np.nanargmax(errors)
    withheld = np.count_nonzero(np.isnan(errors))
    return (
        f"The error is smallest at p = {best + 1}, where it is {number(errors[best])}, and largest at "
        f"p = {worst + 1}, where it is {number(errors[worst])}."
    ) + (f" It is withheld at {withheld} values of p." if withheld else "")
