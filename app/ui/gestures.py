"""What the pointer does on a plot."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from minnorm_core.drawing.surfaces import line_limits

from ..compute.follower import Snapshot
from ..hosting.config import CONFIG
from ..session.state import State
from .components import Message

DEGREES_PER_PIXEL = 0.6
REACH = 9  # pixels within which the pointer takes hold of a sample


class Pointer(NamedTuple):
    """The numbers of a "tap", "panstart" or "pan"; see `report` in figure.js."""

    x: float
    y: float
    pixels_across: float  # since the drag began
    pixels_down: float
    pixel_width: float  # in the units of the plot
    pixel_height: float


def set_p(state: State, tap: Message, **also: Any) -> None:
    p = round(Pointer(*tap.numbers).x)
    state.change(p=min(max(p, 1), CONFIG.max_p), **also)


class Turner:
    def __init__(self, state: State) -> None:
        self._state = state
        self._start = state.display

    def __call__(self, drag: Message) -> None:
        if drag.action == "panstart":
            self._start = self._state.display
        elif drag.action == "pan":
            pointer = Pointer(*drag.numbers)
            longitude = round(self._start.longitude - DEGREES_PER_PIXEL * pointer.pixels_across)
            latitude = round(self._start.latitude + DEGREES_PER_PIXEL * pointer.pixels_down)
            self._state.change(longitude=(longitude + 180) % 360 - 180, latitude=min(max(latitude, -90), 90))


class Editor:
    """Adds, moves and deletes samples on a line."""

    def __init__(self, state: State, shown: Callable[[], Snapshot | None]) -> None:
        self._state = state
        self._shown = shown
        self._held: int | None = None

    def __call__(self, gesture: Message) -> None:
        experiment = self._state.experiment
        now = self._shown()
        if now is None or experiment.d > 1 or experiment.data:
            return
        pointer = Pointer(*gesture.numbers)
        points = experiment.problem.points(experiment.seed)[:, 0].tolist()
        places = range(len(points))
        x = float(np.clip(pointer.x, *line_limits(experiment.problem.basis.domain)))
        if gesture.action == "pan":
            if self._held is not None and self._held in places:
                points[self._held] = x
                self._state.edit(points, places)
            return
        under = _sample_under(pointer, now) if len(now.scene.y) == len(points) else None
        if gesture.action == "panstart":
            self._held = under
        elif under is None:
            self._state.edit([*points, x], places)
        elif len(points) > 2:
            kept = [place for place in places if place != under]
            self._state.edit([points[place] for place in kept], kept)
        else:
            self._state.tell("At least two samples must stay.")


def _sample_under(pointer: Pointer, now: Snapshot) -> int | None:
    across = (now.scene.layout.X[:, 0] - pointer.x) / pointer.pixel_width
    up = (now.scene.y - pointer.y) / pointer.pixel_height
    pixels = np.hypot(across, up)
    return int(pixels.argmin()) if pixels.min() <= REACH else None
