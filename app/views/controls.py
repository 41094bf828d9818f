"""The sidebar: one control for each field, kept in step with the state."""

import math
from functools import partial
from html import escape
from typing import Any

import panel as pn

from minnorm_core import Experiment

from .. import fields
from ..components import Control, Html, Menu, Slider, TextField, box, fill
from ..fields import FIELDS, Field
from ..markup import button, plain, rich
from ..setups import Setup
from ..state import State
from ..studies import STUDY
from .lesson import start

RESTING = {"p": Experiment().p, "q": 2}  # where a slider's value rests if the page opens on ∞
INVITATION = (
    '<p class="invite">Why can a model with more parameters than samples still predict well?'
    f' <span class="primary">{button("Start lesson 1", "start")}</span></p>'
)


class Controls(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._syncing = state, False
        self._controls: dict[str, Control] = {}
        self._divider, self._invitation = Html(), Html(html=INVITATION, css_classes=["invitation"])
        self._divider.listen(lambda _: state.change(data=None))
        self._invitation.listen(lambda _: start(state))
        self._box = box("controls")
        state.follow(self._sync)

    def __panel__(self) -> pn.Column:
        return self._box

    def _sync(self) -> None:
        setup, self._syncing = self._state.setup, True
        shown = [
            name for name, field in FIELDS.items() if name not in setup.display.hide and field.shown(setup)
        ]
        try:
            controls: list[Any] = [self._updated(name, FIELDS[name], setup) for name in shown]
        finally:
            self._syncing = False
        if (first := sum(name not in fields.FURTHER for name in shown)) < len(shown):
            controls.insert(first, self._divider)
            self._divider.html = '<h2 class="section">Data and error</h2>' + _table(setup)
        if _invites(setup):
            controls.append(self._invitation)
        fill(self._box, controls)

    def _updated(self, name: str, field: Field, setup: Setup) -> Control:
        """The control for a field, made when it is first shown."""
        value, control = setup.value(name), self._controls.get(name)
        study = STUDY.get(setup.display.view)
        reason = fields.why_disabled(name, setup, study.chooses if study else ())
        spec: dict[str, Any] = {"title": rich(field.title), "help": rich(field.help), "reason": rich(reason)}
        if field.track:
            spec |= field.track(setup.experiment) | (
                {"infinite": value == math.inf} if name in RESTING else {}
            )
        elif field.options:
            spec["options"] = list(map(list, field.options(setup.experiment).items()))
        if value == math.inf:
            value = control.value if control else RESTING[name]
        if control is None:
            kind = Slider if field.track else Menu if field.options else TextField
            control = self._controls[name] = kind(label=plain(field.title), value=value, spec=spec)
            control.param.watch(partial(self._moved, name), "value")
            control.listen(lambda message: self._state.type(name, message["value"]))
        elif (control.value, control.spec) != (value, spec):
            control.param.update(value=value, spec=spec)
        return control

    def _moved(self, name: str, event: Any) -> None:
        if not self._syncing:
            with pn.io.hold():
                self._controls[name].heard += 1
                self._state.change(**{name: event.new})
                if self._state.setup.value(name) != event.new:  # refused
                    self._sync()


def _invites(setup: Setup) -> bool:
    """Not where a teacher has set the page up, nor where a lesson would replace the user's own samples."""
    display, experiment = setup.display, setup.experiment
    taken = display.lesson or display.lock or display.hide or experiment.data or experiment.points
    return display.mode == "full" and not taken


def _table(setup: Setup) -> str:
    """Stands where the target's menu would."""
    data, remove = setup.experiment.data, button("×", "remove", title="Remove the table")
    return f'<p class="table"><span>{escape(data.name)}</span>{remove}</p>' if data else ""
