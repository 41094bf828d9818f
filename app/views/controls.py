"""The sidebar: one control for each field, kept in step with the state."""

import math
from functools import partial
from typing import Any

import panel as pn

from minnorm_core import Experiment

from .. import fields
from ..components import Html, Menu, Slider, box
from ..fields import FIELDS, Field
from ..markup import plain, rich
from ..state import State

LAST_FINITE = {"p": Experiment().p, "q": 2}  # where a slider rests if the page opens on ∞


class Controls(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._syncing = state, False
        self._controls: dict[str, Slider | Menu] = {}
        self._divider = Html(html='<h2 class="section">Data and error</h2>')
        self._box = box("controls")
        state.param.watch(self._sync, ["experiment", "display", "notices"])
        self._sync()

    def __panel__(self) -> pn.Column:
        return self._box

    def _sync(self, *_: object) -> None:
        state, self._syncing = self._state, True
        try:
            shown = [name for name, field in FIELDS.items() if field.shown(state.experiment, state.display)]
            controls = [self._updated(name, FIELDS[name]) for name in shown]
        finally:
            self._syncing = False
        controls.insert(sum(name not in fields.FURTHER for name in shown), self._divider)
        if controls != self._box.objects:
            self._box.objects = controls

    def _updated(self, name: str, field: Field) -> Slider | Menu:
        """The control for a field, made when it is first shown."""
        experiment, value = self._state.experiment, self._state.value(name)
        idle = field.idle and not experiment.uses(name)
        spec: dict[str, Any] = {
            "title": rich(field.title),
            "help": rich(field.help),
            "reason": rich(field.idle) if idle else "",
        }
        if field.track:
            spec |= field.track(experiment) | ({"infinite": value == math.inf} if name in LAST_FINITE else {})
        else:
            spec["options"] = list(map(list, fields.options(name, experiment).items()))
        control = self._controls.get(name)
        if value == math.inf:
            value = control.value if control else LAST_FINITE[name]
        if control is None:
            control = self._controls[name] = (Slider if field.track else Menu)(
                label=plain(field.title), value=value, spec=spec
            )
            control.param.watch(partial(self._moved, name), "value")
            control.on_msg(lambda event: self._state.read({name: str(event.data)}))
        elif (control.value, control.spec) != (value, spec):
            control.param.update(value=value, spec=spec)
        return control

    def _moved(self, name: str, event: Any) -> None:
        if not self._syncing:
            self._state.change(**{name: event.new})
