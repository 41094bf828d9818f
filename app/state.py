"""What one page shows: an experiment and a display. It has no widgets."""

from collections.abc import Mapping
from typing import Any

import panel as pn
import param

from minnorm_core import Experiment, InputError

from .display import Display

MAX_NOTICE = 300


class State(param.Parameterized):
    experiment: Experiment = param.ClassSelector(class_=Experiment, default=Experiment(), instantiate=False)
    display: Display = param.ClassSelector(class_=Display, default=Display(), instantiate=False)
    notices: tuple[str, ...] = param.Parameter(default=())

    def value(self, name: str) -> Any:
        return getattr(self.display if name in Display.kinds() else self.experiment, name)

    def change(self, **changes: Any) -> None:
        """Apply all of the changes, or none and say why."""
        shown = {name: changes.pop(name) for name in Display.kinds() if name in changes}
        try:
            experiment, display = self.experiment.changed(**changes), self.display.changed(**shown)
        except InputError as error:
            self.tell(str(error))
            return
        if changes.keys() & {"basis", "d", "weight"} and "s" not in changes:
            experiment = _keeping_the_limit(experiment, self.experiment)
        self._become(experiment, display, ())

    def read(self, texts: Mapping[str, str]) -> None:
        """Apply every valid value, and say why the others were not applied."""
        experiment, refused = self.experiment.read(texts)
        display, more = self.display.read(texts)
        self._become(experiment, display, (*refused, *more))

    def tell(self, *notices: str) -> None:
        self._become(self.experiment, self.display, notices)

    def _become(self, experiment: Experiment, display: Display, notices: tuple[str, ...]) -> None:
        wanted = {
            "experiment": experiment,
            "display": display,
            "notices": tuple(n if len(n) <= MAX_NOTICE else n[:MAX_NOTICE] + "…" for n in notices),
        }
        with pn.io.hold():
            self.param.update({name: new for name, new in wanted.items() if new != getattr(self, name)})


def _keeping_the_limit(new: Experiment, old: Experiment) -> Experiment:
    """Raise s if a change of space would otherwise take away the interpolant at p = ∞."""

    def has_limit(experiment: Experiment) -> bool:
        return experiment.problem.weight.has_kernel(experiment.problem.basis)

    while has_limit(old) and not has_limit(new) and new.s <= 5.75:
        new = new.changed(s=new.s + 0.25)
    return new
