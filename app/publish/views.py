"""The sweep that a file shows of a set-up, and the values that it holds."""

import math
from typing import NamedTuple

import numpy as np

from minnorm_core import InputError

from ..compute import results
from ..compute.calls import Effort
from ..compute.plans import Series
from ..session import course
from ..session.setup import Setup
from ..studies import study
from ..studies.base import Study
from ..sweeps.base import Sweep, played_p
from ..sweeps.explore import OverP
from ..sweeps.study import OverStudy

TAIL = 12  # values of p beyond those that Play shows, where not every one is kept


class Range(NamedTuple):
    """Of the slider that stays live."""

    name: str
    values: tuple[float, ...]  # only the current one, if it cannot move
    played: tuple[float, ...]


def shown_parts(setup: Setup) -> tuple[str, ...]:
    """Those that a lesson's step keeps; all, if empty."""
    step = course.step_on_view(setup)
    return step.show if step else ()


def range_of(setup: Setup) -> Range:
    experiment = setup.experiment
    tab = study(setup.display.view)
    name = tab.swept.name if tab and tab.swept else "p"
    current = setup.value(name)
    if name in setup.display.fixed or (tab and not tab.swept and not _follows_p(tab, setup)):
        return Range(name, (current,), ())
    if tab and tab.swept:
        return Range(name, tuple(sorted({*tab.swept.values, current})), tab.swept.played)
    length = results.curve_length(experiment, experiment.p)
    played = played_p(experiment.problem.n)
    is_light = results.effort(experiment, length) is Effort.QUICK and experiment.problem.basis.domain.dim == 1
    if is_light and not (tab or setup.display.lesson):
        values = set(range(1, length + 1))
    else:
        values = {*played, *np.geomspace(played[-1], length, TAIL).round().astype(int).tolist()}
    return Range(name, tuple(sorted({*values, current, math.inf})), played)


def sweep_of(setup: Setup) -> Sweep:
    """It computes on the spot, so it belongs in a command or a worker."""
    if study(setup.display.view):
        name, values, _ = range_of(setup)
        return OverStudy.of(setup, name, values, shown_parts(setup))
    return OverP.computed(setup, is_lesson=bool(shown_parts(setup)))


def _follows_p(tab: Study, setup: Setup) -> bool:
    """Whether p acts on this study, and without all its draws being made anew."""
    try:
        plans = [
            [part.plan(setup.changed(p=p)) for p in (1, 2)]
            for part in tab.parts
            if part.applies(setup.experiment)
        ]
    except InputError:
        return False
    return "p" not in tab.chooses and all(one == other for one, other in plans if isinstance(one, Series))
