"""Training time: the errors along gradient descent."""

from dataclasses import dataclass

import numpy as np

from ..drawing import Axis, Drawable, Figure, marks
from ..drawing.scales import series
from ..fitting.descent import Spectrum
from ..measure.norms import ErrorNorm
from ..measure.training import training_error
from ..problem import Problem
from ..support.arrays import Array
from ..support.tuning import one_thread

PER_DECADE = 5
SETTLED = 30  # time constants of the slowest direction, after which nothing changes
MOST_STEPS = 1e14


@dataclass(frozen=True, eq=False)
class Training(Drawable):
    """E_q and the training error in the same norm, after each number of `steps`. NaN where withheld."""

    steps: Array
    test_error: Array
    training_error: Array
    has_settled: bool  # whether the last fit is f_p

    def figure(self) -> Figure:
        test = marks.line("test", self.steps, self.test_error, "accent", "test error")
        # A log axis has no zero, and the first decades of the fall are what matters.
        low = np.nanmin(self.test_error, initial=np.inf) / 100
        shown = np.where(self.training_error >= low, self.training_error, np.nan)
        training = marks.line("training", self.steps, shown, "training", "training error")
        x = Axis("steps of gradient descent", (0.8, 1.3 * self.steps[-1]), log=True)
        chart = series(x, "error", test, training.with_rows(self.steps, self.training_error))
        return Figure("Error against training time", (chart,))


@one_thread
def training(problem: Problem, seed: int, p: float) -> Training:
    """One draw, from the first step until descent has settled or 10¹⁴ steps. The ridge is not used."""
    X, y = problem.draw(seed)
    spectrum = Spectrum.of(problem.basis, problem.weight, X, y, p)
    slowest = spectrum.default_rate * spectrum.eigenvalues.min(initial=np.inf)
    has_settled = bool(slowest * MOST_STEPS >= SETTLED)
    decades = int(np.ceil(np.log10(max(SETTLED / slowest, 100) if has_settled else MOST_STEPS)))
    steps = np.unique(np.logspace(0, decades, PER_DECADE * decades + 1).round())
    norm = ErrorNorm.shared(problem.basis, problem.truth(seed), problem.q)
    rows = [
        (norm.of(f), training_error(f, X, y, norm)) if f else (np.nan, np.nan)
        for f in spectrum.fits(spectrum.after(steps))
    ]
    test, train = np.array(rows).T
    return Training(steps, test, train, has_settled)
