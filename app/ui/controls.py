"""The sidebar: one control for each field, kept in step with the state."""

import math
from functools import cache, partial
from typing import Any

import panel as pn

from minnorm_core import Experiment
from minnorm_core.drawing.text import plain

from .. import fields
from ..fields import FIELDS, FOLDED, RESTING, Field
from ..hosting.config import static
from ..markup import button, html, rich
from ..session import course
from ..session.lessons import library
from ..session.setup import Setup
from ..studies import study
from ..studies.base import Study
from .components import Html, Message, Slider, box, fill
from .page import Page

DEFAULT = Experiment()
WIDGET_STYLE = static("widget.css")
MAX_TYPED = 1000  # characters
HINT = html(
    t'<p class="hint">{rich("Drag $p$, the size of the model, through the number of samples $n$.")}</p>'
)
INVITATION = html(
    t'<p class="invite">Why can a model with more parameters than samples still predict well?'
    t' <span class="primary">{button("Start lesson 1", "start")}</span></p>'
)


class Controls(pn.viewable.Viewer):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._state = page.state
        self._visitor = page.visitor
        self._controls: dict[str, Any] = {}
        self._given: dict[str, Any] = {}  # the value that each control was last given
        self._is_syncing = False
        self._wants_more = False
        self._hint = Html(html=HINT, css_classes=["aside"])
        self._table = Html()
        self._foot = Html(css_classes=["foot"])
        for part in (self._table, self._foot):
            part.listen(self._pressed)
        self._box = box("controls")
        self._state.follow(self._sync)

    def __panel__(self) -> pn.Column:
        return self._box

    def _sync(self) -> None:
        setup = self._state.setup
        tab = study(setup.display.view)
        # A setting that is at work is never out of sight.
        usual = _usual_for(setup.experiment.basis)
        is_forced = any(setup.value(name) != getattr(usual, name) for name in FOLDED)
        self._wants_more |= is_forced
        shown = [name for name in FIELDS if fields.is_shown(name, setup, tab)]
        self._is_syncing = True
        try:
            controls = [
                self._updated(name, setup, tab) for name in shown if self._wants_more or name not in FOLDED
            ]
        finally:
            self._is_syncing = False
        if table := setup.experiment.data:
            remove = button("×", "remove", name="Remove the table")
            self._table.html = html(t'<p class="table"><span>{table.name}</span>{remove}</p>')
            controls.insert(sum(name in fields.MAIN for name in shown), self._table)
        can_fold = not is_forced and not FOLDED.keys().isdisjoint(shown)
        fold = button("Fewer settings" if self._wants_more else "More settings", "fold")
        foot = html(t'<p class="fold">{can_fold and fold}</p>{_invites(setup) and INVITATION}')
        if foot != self._foot.html:
            self._foot.html = foot
        has_hint = _invites(setup) and tab is None
        fill(self._box, [*([self._hint] if has_hint else []), *controls, self._foot])

    def _updated(self, name: str, setup: Setup, tab: Study | None) -> Any:
        """The control for a field, made when it is first shown."""
        field = FIELDS[name]
        control = self._controls.get(name)
        value = setup.value(name)
        reason = fields.why_disabled(name, setup, tab)
        if field.track:
            wanted: dict[str, Any] = {"spec": fields.slider_spec(name, setup, reason)}
            value = value if value != math.inf else control.value if control else RESTING[name]
        else:
            # Not Panel's `description`, whose Markdown fails with linkify-it-py 3.
            wanted = {"disabled": bool(reason), "styles": {"--tip": f'"{plain(reason or field.help)}"'}}
        if field.options:
            wanted["options"] = {label: key for key, label in field.options(setup.experiment).items()}
        # A refused formula stays in its box, to be corrected.
        if field.track or field.options or self._given.get(name) != value:
            wanted["value"] = self._given[name] = value
        if control is None:
            control = self._controls[name] = self._made(name, field, wanted)
        elif changes := {key: each for key, each in wanted.items() if getattr(control, key) != each}:
            control.param.update(**changes)
        return control

    def _made(self, name: str, field: Field, params: dict[str, Any]) -> Any:
        label = plain(field.title)
        control: Any
        if field.track:
            control = Slider(label=label, **params)
            control.listen(lambda message: self._state.type(name, message.value))
        else:
            params |= {
                "label": label,
                "stylesheets": [WIDGET_STYLE],
                "margin": 0,
                "sizing_mode": "stretch_width",
            }
            control = (
                pn.widgets.Select(**params)
                if field.options
                else pn.widgets.TextInput(max_length=MAX_TYPED, **params)
            )
        control.param.watch(partial(self._moved, name), "value")
        return control

    def _moved(self, name: str, event: Any) -> None:
        """Bokeh calls this on a thread. A class's threads would spend a third of their time taking turns."""
        if not self._is_syncing:
            self._visitor.later(partial(self._take, name, event.new))

    def _take(self, name: str, value: Any) -> None:
        control = self._controls[name]
        with pn.io.hold():
            if isinstance(control, Slider):
                control.heard += 1
            self._state.change(**{name: value})
            if self._state.setup.value(name) != value:  # refused
                self._sync()

    def _pressed(self, message: Message) -> None:
        match message.action:
            case "remove":
                self._state.replace_table(None)
            case "start":
                course.go_to(self._state, next(iter(library().lessons)))
            case "fold":
                self._wants_more = not self._wants_more
                self._sync()


@cache
def _usual_for(basis: str) -> Experiment:
    return DEFAULT.changed(basis=basis)


def _invites(setup: Setup) -> bool:
    """Not where a teacher has set the page up, nor where the visitor is at work on their own samples."""
    display, experiment = setup.display, setup.experiment
    return display.mode == "full" and not (
        display.lesson or display.fixed or experiment.data or experiment.points
    )
