"""The bar under the readout: the problem as a formula, and the buttons that act on it."""

from collections.abc import Callable
from string.templatelib import Template

import panel as pn

from ..markup import Markup, button, html, play_button
from ..session.setup import Setup
from ..sweeps.base import played_p
from .components import Html, Message
from .page import Page
from .tuner import Tuner

UNDO = Markup('<button type="button" data-undo title="Ctrl-Z, or the browser’s Back">Undo</button>')


def pin_button(setup: Setup) -> Markup:
    return button(
        "Pin",
        "pin",
        pressed=bool(setup.pinned),
        hint="Keep this result on the plots, to compare with the next",
    )


class Tools(pn.viewable.Viewer):
    def __init__(self, page: Page, tuner: Tuner, on_editing: Callable[[], None]) -> None:
        super().__init__()
        self._page = page
        self._state = page.state
        self._tuner = tuner
        self._on_editing = on_editing
        self._wants_editing = False
        self._formula = self._buttons = Markup()
        self._bar = Html(css_classes=["tools"])
        self._bar.listen(self._pressed)

    def __panel__(self) -> Html:
        return self._bar

    @property
    def editing(self) -> bool:
        return self._wants_editing and self._can_edit

    def refresh(self) -> None:
        setup = self._state.setup
        play = play_button("p", played_p(setup.experiment.problem.n), "Sweep p through the peak")
        pin = pin_button(setup)
        edit = button(
            "Edit samples", "edit", pressed=self.editing, hint="Add, drag and delete samples on the plot"
        )
        can_play = "p" not in setup.display.fixed
        own = self._for_a_table() if setup.experiment.data else t"{self._band()}{self._can_edit and edit}"
        can_undo = setup.experiment.uses("points") or setup.experiment.data
        self._buttons = html(t"{can_play and play}{pin}{own}{can_undo and UNDO}")
        self.show_formula(self._formula)

    def show_formula(self, formula: Markup) -> None:
        self._formula = formula
        bar = html(t'<div class="bar"><p data-slot="formula">{formula}</p><div>{self._buttons}</div></div>')
        if bar != self._bar.html:
            self._bar.html = bar

    def put_down(self) -> None:
        self._wants_editing = False

    def _for_a_table(self) -> Template:
        """A band needs a fit with no ridge."""
        setup = self._state.setup
        tune = button(
            "Tuning…" if self._tuner.is_tuning else "Tune",
            "tune",
            hint="Choose s and the ridge by leave-one-out",
        )
        interpolate = button("Interpolate", "interpolate", hint="Take the ridge away")
        scores = button(
            "Scores",
            "scores",
            pressed=self._tuner.is_shown,
            hint="The leave-one-out error over s and the ridge",
        )
        can_tune = "ridge" not in setup.display.fixed
        has_ridge = setup.experiment.ridge > 0
        band = (not has_ridge or setup.display.band == "on") and self._band()
        return t"{band}{can_tune and has_ridge and interpolate}{can_tune and tune}{scores}"

    def _band(self) -> Markup:
        is_on = self._state.display.band == "on"
        return button("Error band", "band", pressed=is_on, hint="Where the target can lie, given the samples")

    @property
    def _can_edit(self) -> bool:
        experiment = self._state.experiment
        is_fixed = {"sampler", "n", "points"}.intersection(self._state.display.fixed)
        return experiment.d == 1 and not experiment.data and not is_fixed

    def _pressed(self, message: Message) -> None:
        state = self._state
        match message.action:
            case "pin":
                state.toggle_pin()
            case "band":
                state.change(band="off" if state.display.band == "on" else "on")
            case "tune" if state.experiment.data:
                self._tuner.tune()
            case "interpolate":
                state.change(ridge=0)
            case "scores":
                state.change(scores="" if state.display.scores else "on")
            case "edit":
                self._wants_editing = not self._wants_editing
                self._on_editing()
        self.refresh()
