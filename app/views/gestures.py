"""What the pointer does on a plot. A gesture is described by `report` in figure.js."""

from collections.abc import Callable

import numpy as np

from ..components import Message
from ..config import CONFIG
from ..pictures import Snapshot
from ..plots.interpolant import line_limits
from ..state import State

DEGREES_PER_PIXEL = 0.6
REACH = 9  # pixels within which the pointer takes hold of a sample


def set_p(state: State, tap: Message, **also: float) -> None:
    state.change(p=min(max(round(tap["x"]), 1), CONFIG.max_p), **also)


class Turner:
    def __init__(self, state: State) -> None:
        self._state, self._start = state, (0.0, 0.0)

    def __call__(self, drag: Message) -> None:
        if drag["kind"] == "panstart":
            self._start = self._state.display.longitude, self._state.display.latitude
        elif drag["kind"] == "pan":
            longitude = round(self._start[0] - DEGREES_PER_PIXEL * drag["dx"])
            latitude = round(self._start[1] + DEGREES_PER_PIXEL * drag["dy"])
            self._state.change(longitude=(longitude + 180) % 360 - 180, latitude=min(max(latitude, -90), 90))


class Editor:
    """Adds, moves and deletes samples on a line. A whole drag is one step to undo."""

    def __init__(self, state: State, shown: Callable[[], Snapshot | None]) -> None:
        self._state, self._shown = state, shown
        self._held: int | None = None
        self._moved = False

    def __call__(self, gesture: Message) -> None:
        experiment, now = self._state.experiment, self._shown()
        if now is None or experiment.d > 1 or experiment.data:
            return
        points = experiment.problem.points(experiment.seed)[:, 0].tolist()
        x = float(np.clip(gesture["x"], *line_limits(experiment.problem.basis.domain)))
        if gesture["kind"] == "pan":
            if self._held is not None:
                points[self._held] = x
                self._state.edit(points, remember=not self._moved)
                self._moved = True
            return
        under = _sample_under(gesture, now) if len(now.scene.y) == len(points) else None
        if gesture["kind"] == "panstart":
            self._held, self._moved = under, False
        elif under is None:
            self._state.edit([*points, x])
        elif len(points) > 2:
            self._state.edit(points[:under] + points[under + 1 :])
        else:
            self._state.tell("At least two samples must stay.")


def _sample_under(gesture: Message, now: Snapshot) -> int | None:
    across, up = gesture["pixel"]
    pixels = np.hypot((now.scene.layout.X[:, 0] - gesture["x"]) / across, (now.scene.y - gesture["y"]) / up)
    return int(pixels.argmin()) if pixels.min() <= REACH else None
