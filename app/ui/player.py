"""Play: one change of settings after another, until they end or the user takes over."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import panel as pn

from ..markup import Markup, button
from .page import Page

STEP_MS = 160


class Player:
    def __init__(self, page: Page, stopped: Callable[[], None]) -> None:
        self._page = page
        self._stopped = stopped
        self._timer: Any = None

    def button(self, hint: str) -> Markup:
        return button("Stop" if self._timer else "▶ Play", "play", hint=hint)

    def toggle(self, frames: Iterable[Mapping[str, Any]]) -> None:
        if self._timer:
            return self.stop()
        state = self._page.state
        rest = iter(frames)
        last: Mapping[str, Any] = {}

        def step() -> None:
            nonlocal last
            frame = next(rest, None) if self._timer else None
            if frame is None or any(state.setup.value(name) != value for name, value in last.items()):
                self.stop()
            else:
                last = frame
                state.change(**frame)

        self._timer = pn.state.add_periodic_callback(partial(self._page.visitor.later, step), STEP_MS)
        return None

    def stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
            self._stopped()
