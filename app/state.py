"""What one page shows. It has no widgets, and whatever a user asks for passes through it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import param

from minnorm_core import Experiment, InputError
from minnorm_core.measure.rule import call

from .display import Display
from .setups import Setup

MAX_NOTICE = 400
MAX_UNDO = 100


class State(param.Parameterized):
    setup: Setup = param.ClassSelector(class_=Setup, default=Setup(), instantiate=False)
    notices: tuple[str, ...] = param.Parameter(default=())

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self.history: list[Experiment] = []  # before each edit of the samples

    @property
    def experiment(self) -> Experiment:
        return self.setup.experiment

    @property
    def display(self) -> Display:
        return self.setup.display

    def follow(self, callback: Callable[[], None]) -> None:
        """Call back now and after every change."""
        self.param.watch(lambda *_: callback(), ["setup", "notices"])
        callback()

    def change(self, **changes: Any) -> None:
        """What a user asks for: all of it is applied, or none and a notice says why."""
        try:
            if fixed := changes.keys() & {*self.display.lock, *self.display.hide}:
                raise InputError(f"The link that opened this page fixes {', '.join(sorted(fixed))}.")
            setup = self.setup.changed(**changes)
            if "formula" in changes:  # refused now, the last good formula stays on the plots
                problem = setup.experiment.problem
                call(problem.target, problem.basis.domain.grid(96).points)
        except InputError as error:
            self.tell(str(error))
            return
        if changes.keys() & {"basis", "d", "weight"} and "s" not in {*changes, *self.display.lock}:
            setup = replace(setup, experiment=_keeping_the_limit(setup.experiment, self.experiment))
        self.become(setup)

    def type(self, name: str, text: str) -> None:
        self.change(**{name: (Experiment.kinds() | Display.kinds())[name].parse(text)})

    def edit(self, points: list[float], remember: bool = True) -> None:
        before = self.experiment
        self.change(points=tuple(round(float(x), 6) for x in points), sampler="edited")
        if remember and self.experiment != before:
            self.history = [*self.history[1 - MAX_UNDO :], before]
            self.param.trigger("setup")

    def undo(self) -> None:
        if self.history:
            before = self.history.pop()
            self.change(**{name: getattr(before, name) for name in ("points", "sampler")})

    def tell(self, *notices: str) -> None:
        self.become(self.setup, *notices)

    def become(self, setup: Setup, *notices: str) -> None:
        if (setup.experiment.basis, setup.experiment.d) != (self.experiment.basis, self.experiment.d):
            self.history = []
        short = tuple(each if len(each) <= MAX_NOTICE else each[:MAX_NOTICE] + "…" for each in notices)
        self.param.update(setup=setup, notices=short)


def _keeping_the_limit(new: Experiment, old: Experiment) -> Experiment:
    """Raise s if a change of space would otherwise take away the interpolant at p = ∞."""

    def has_limit(experiment: Experiment) -> bool:
        return experiment.problem.weight.has_kernel(experiment.problem.basis)

    while has_limit(old) and not has_limit(new) and new.s <= 5.75:
        new = new.changed(s=new.s + 0.25)
    return new
