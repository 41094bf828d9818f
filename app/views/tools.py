"""The bar under the readout: the problem as a formula, and the buttons that act on it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import panel as pn

from ..components import Html, Message, is_served, on_page
from ..config import CONFIG
from ..markup import button
from ..state import State

STEP_MS = 160


class Tools(pn.viewable.Viewer):
    def __init__(self, state: State, on_editing: Callable[[], None]) -> None:
        super().__init__()
        self._state, self._on_editing, self._wants_editing = state, on_editing, False
        self._timer: Any = None
        self._formula = self._buttons = ""
        self._bar = Html(css_classes=["tools"])
        self._bar.listen(self._pressed)

    def __panel__(self) -> Html:
        return self._bar

    @property
    def editing(self) -> bool:
        return self._wants_editing and self._can_edit

    def refresh(self) -> None:
        state, free = self._state, self._is_free
        buttons = [
            button("Stop" if self._timer else "▶ Play", "play", hint="Sweep p through the peak") * free("p"),
            button(
                "Pin",
                "pin",
                bool(state.setup.pinned),
                hint="Keep this result on the plots, to compare with the next",
            ),
            button(
                "Error band",
                "band",
                state.display.band == "on",
                hint="A band round the limit that is sure to contain the target",
            ),
            button("Edit samples", "edit", self.editing, hint="Add, drag and delete samples on the plot")
            * self._can_edit,
            button("Undo", "undo") * bool(state.history),
        ]
        self._buttons = "".join(buttons)
        self.show_formula(self._formula)

    def show_formula(self, formula: str) -> None:
        self._formula = formula
        self._bar.html = f'<div class="bar"><p>{formula}</p><div>{self._buttons}</div></div>'

    def put_down(self) -> None:
        self._wants_editing = False
        self.stop()

    def stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
            self.refresh()

    @property
    def _can_edit(self) -> bool:
        experiment = self._state.experiment
        return experiment.d == 1 and not experiment.data and self._is_free("sampler") and self._is_free("n")

    def _is_free(self, name: str) -> bool:
        return name not in (*self._state.display.lock, *self._state.display.hide)

    def _pressed(self, message: Message) -> None:
        state = self._state
        match message["action"]:
            case "play":
                self.stop() if self._timer else self._play()
            case "pin":
                state.change(pinned=None if state.setup.pinned else state.experiment)
            case "band":
                state.change(band="off" if state.display.band == "on" else "on")
            case "edit":
                self._wants_editing = not self._wants_editing
                self._on_editing()
            case "undo":
                state.undo()
        self.refresh()

    def _play(self) -> None:
        values, last = _sweep(self._state.experiment.problem.n), self._state.experiment.p

        def step() -> None:
            nonlocal last
            p = next(values, None) if self._timer else None
            if p is None or self._state.experiment.p != last:  # finished, or the user has taken over
                self.stop()
            else:
                self._state.change(p=(last := p))

        document = pn.state.curdoc
        tick = partial(on_page, document, step) if is_served(document) else step
        self._timer = pn.state.add_periodic_callback(tick, STEP_MS)


def _sweep(n: int) -> Iterator[int]:
    """From 1 to 4n, slowest at the threshold."""
    steps = n + 4 * np.sinh(np.linspace(np.arcsinh((1 - n) / 4), np.arcsinh(3 * n / 4), 60))
    return iter(np.unique(np.append(steps.round(), n).clip(1, CONFIG.max_p)).astype(int).tolist())
