"""What one page shows. It has no widgets, and whatever a user asks for passes through it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import param

from minnorm_core import Dataset, Domain, Experiment, InputError
from minnorm_core.experiment import MAX_ID
from minnorm_core.measure.norms import ErrorNorm

from ..hosting.config import CONFIG
from .display import Display
from .setup import KINDS, Setup

MAX_NOTICE = 400  # characters
POINT_DECIMALS = 6
LEAST_CURVE = 400  # values of p
S_STEP = 0.25
MAX_S = 6
# What else a user changes by changing one setting.
REPLACES = {"data": ("target", "sampler"), "points": ("n", "sampler")}

type Changes = dict[str, Any]


class State(param.Parameterized):
    """The steps that Back and Forward walk are kept by the browser, as links; see static/history.js."""

    setup = param.ClassSelector(class_=Setup, default=Setup(), instantiate=False)
    notices = param.Parameter(default=())

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self.before_lesson: Setup | None = None
        self._edits: dict[Domain, Changes] = {}  # edited samples that a change of basis has set aside
        self._before_upload: Changes = {}  # what an upload replaced in order to open tuned
        self._lent: tuple[Changes, Changes] = {}, {}  # what a tab set on opening, and what it replaced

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
        with self.refusing():
            self.move_to(self._changed(changes))

    def upload(self, **changes: Any) -> None:
        """A table with the settings that it opens with. They are given back when it goes."""
        replaced = {name: self.setup.value(name) for name in changes if name != "data"}
        self._before_upload = replaced | self._before_upload
        self.change(**changes)

    def replace_table(self, data: Dataset | None) -> None:
        before, self._before_upload = self._before_upload, {}
        self.change(data=data, **(before if self.experiment.data else {}))

    def toggle_pin(self) -> None:
        self.change(pinned=None if self.setup.pinned else self.experiment)

    def type(self, name: str, text: str) -> None:
        self.change(**{name: KINDS[name].parse(text)})

    def show(self, view: str, opening: Callable[[Experiment], Changes], chosen: Collection[str] = ()) -> None:
        """Go to a tab. What it sets in order to open on its theorem is given back on leaving."""
        lent, replaced = self._lent
        untouched = all(self.setup.value(name) == value for name, value in lent.items())
        setup = self.setup.changed(view=view, **(replaced if untouched else {}))
        lent = opening(setup.experiment)
        if lent.keys() & {*self.display.fixed, *chosen}:
            lent = {}
        self._lent = lent, {name: setup.value(name) for name in lent}
        self.become(setup.changed(**lent))

    def edit(self, points: Sequence[float], kept: Sequence[int]) -> None:
        """`kept` are the places that the first points had before. Those keep their noise."""
        before = self.experiment.ids if self.experiment.uses("points") else ()
        ids = [before[place] if before else place for place in kept]
        unused = (each for each in range(MAX_ID + 1) if each not in ids)
        ids += [next(unused) for _ in points[len(kept) :]]
        self.change(
            points=tuple(round(float(x), POINT_DECIMALS) for x in points),
            ids=() if ids == list(range(len(ids))) else tuple(ids),
            sampler="edited",
        )

    def move_to(self, setup: Setup, *notices: str) -> None:
        """`become`, or InputError if that changes what the page's link has fixed."""
        touched = {name for name in (*KINDS, "data") if setup.value(name) != self.setup.value(name)}
        touched.update(*(REPLACES.get(name, ()) for name in touched.copy()))
        if fixed := touched.intersection(self.display.fixed):
            raise InputError(f"That would change {', '.join(sorted(fixed))}, which this page's link fixes.")
        self.become(setup, *notices)

    def become(self, setup: Setup, *notices: str) -> None:
        short = tuple(each if len(each) <= MAX_NOTICE else each[:MAX_NOTICE] + "…" for each in notices)
        self.param.update(setup=setup, notices=short)

    def tell(self, *notices: str) -> None:
        self.become(self.setup, *notices)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Turn a refusal into a notice."""
        try:
            yield
        except InputError as error:
            self.tell(str(error))

    def _changed(self, changes: Changes) -> Setup:
        old = self.experiment
        if changes.get("data", old.data) is None and old.d > CONFIG.max_d:  # only a table may have so many
            changes = {"d": CONFIG.max_d} | changes
        setup = self.setup.changed(**changes)
        new = setup.experiment
        if "formula" in changes and new.uses("formula"):  # refused now, the last good one stays on the plots
            ErrorNorm.shared(new.problem.basis, new.problem.target, new.q).grid_for(1)
        if "omega" in changes and new.uses("omega"):
            new.problem.weight.scale(new.problem.basis, LEAST_CURVE)
        if "basis" in changes or "d" in changes or "data" in changes:
            new = self._with_its_edits(new, old, chosen="sampler" in changes)
        if changes.keys() & {"basis", "d", "weight"} and "s" not in {*changes, *self.display.fixed}:
            new = _keeping_the_limit(new, old)
        return replace(setup, experiment=new)

    def _with_its_edits(self, new: Experiment, old: Experiment, chosen: bool) -> Experiment:
        left, reached = old.problem.basis.domain, new.problem.basis.domain
        if left == reached:
            return new
        self._edits.pop(left, None)
        if old.uses("points"):
            self._edits[left] = {"points": old.points, "ids": old.ids, "sampler": old.sampler}
        return new if chosen else new.changed(**self._edits.get(reached, {}))


def _keeping_the_limit(new: Experiment, old: Experiment) -> Experiment:
    """Raise s if a change of space would otherwise take away the interpolant at p = ∞."""

    def has_limit(experiment: Experiment) -> bool:
        return experiment.problem.weight.has_kernel(experiment.problem.basis)

    while new.uses("s") and has_limit(old) and not has_limit(new) and new.s + S_STEP <= MAX_S:
        new = new.changed(s=new.s + S_STEP)
    return new
