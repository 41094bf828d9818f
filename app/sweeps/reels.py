"""A reel: frames packed for static/reels.js.

Words, and the numbers that can be read off a plot, travel unchanged. Long lines and pictures are rounded
to less than a pixel or a shade, and sent as differences from a neighbour.
"""

import json
import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minnorm_core.drawing import Chart, Figure, Mark
from minnorm_core.drawing.theme import Look
from minnorm_core.support.arrays import Array

from ..figures import patches
from ..figures.explore import Frame
from ..figures.heading import heading
from ..figures.templates import digest
from ..session.transfers import pack
from .base import Sweep

type Codes = NDArray[np.int32]

LEVELS = 4096  # over the height of a linear axis
LOG_LEVELS = 1024  # a log axis has cusps, which cost more bits and show less
SHADES = 256
LONG = 128  # points from which a line is rounded
MISSING = -(2**30)  # the code for NaN
FINE = 16  # times as many levels where there is no server to ask on a zoom


class Scale(NamedTuple):
    """A code k stands for low + k·step, or for its exponential."""

    low: float
    step: float
    log: bool = False

    def codes(self, values: Array) -> Codes:
        steps = ((np.log(values) if self.log else values) - self.low) / self.step
        return np.nan_to_num(steps.round().clip(MISSING + 1, -MISSING), nan=MISSING).astype(np.int32)


def live_reel(sweep: Sweep, values: tuple[float, ...]) -> str:
    """Marks that stay are left out, since the page has them."""
    return Reel(sweep.setup.display.look, stands_alone=False).packed(values, sweep.frames(values))


class Reel:
    """Texts, marks and columns are each kept once, and referred to by their place."""

    def __init__(self, look: Look, stands_alone: bool) -> None:
        self.templates: dict[str, Any] = {}  # by shape, if it stands alone
        self._look = look
        self._stands_alone = stands_alone
        self._fineness = FINE if stands_alone else 1
        self._texts: dict[str, int] = {}
        self._marks: dict[str, int] = {}
        self._places: dict[Hashable, int] = {}  # of columns, by their content
        self._columns: list[list[Any]] = []
        self._residuals: list[Codes] = [np.empty(0, np.int32)]
        self._latest: dict[Hashable, tuple[int, Codes]] = {}  # for each column's role

    def packed(self, values: Sequence[float], frames: Iterable[Frame]) -> str:
        records = [self._frame(frame) for frame in frames]
        index = {
            "values": [json.dumps(value) for value in values],  # as text, since one may be infinite
            "frames": records,
            "texts": list(self._texts),
            "marks": list(map(json.loads, self._marks)),
            "columns": self._columns,
        }
        residuals = np.concatenate(self._residuals)
        zigzag = ((residuals << 1) ^ (residuals >> 31)).astype("<i4")
        planes = zigzag.view(np.uint8).reshape(-1, 4).T  # the high bytes are then long runs of zeros
        return pack(json.dumps(index, separators=(",", ":")).encode() + b"\n" + planes.tobytes(), level=6)

    def _frame(self, frame: Frame) -> dict[str, Any]:
        still = set() if self._stands_alone else set(frame.still)
        return {
            place: self._figure(place, part, still) if isinstance(part, Figure) else [self._text(part)]
            for place, part in frame.parts.items()
        }

    def _figure(self, place: str, figure: Figure, still: set[Mark]) -> list[Any]:
        shape = digest(figure, self._look)
        if self._stands_alone and shape not in self.templates:
            self.templates[shape] = patches.templates(figure, self._look)
        marks = [
            None if mark in still else self._mark((place, i, mark.name), mark, chart)
            for i, chart in enumerate(figure.charts)
            for mark in chart.marks
        ]
        about = json.dumps(patches.about(figure) | {"shape": shape})
        return [self._text(heading(figure)), self._text(about), marks]

    def _text(self, text: str) -> int:
        return self._texts.setdefault(text, len(self._texts))

    def _mark(self, role: Hashable, mark: Mark, chart: Chart) -> int:
        columns = {
            name: self._column((role, name), values, self._scale(name, values, mark, chart))
            for name, values in patches.columns(mark, chart).items()
        }
        record = json.dumps([columns, mark.data.get("text"), list(map(float, mark.limits))])
        return self._marks.setdefault(record, len(self._marks))

    def _scale(self, name: str, values: Array, mark: Mark, chart: Chart) -> Scale | None:
        """None for a column that is not rounded."""
        if name == "image":
            low, high = map(float, mark.limits)
            step = (high - low) / SHADES
            return Scale(low + step / 2, step) if step > 0 else None
        if name != "y" or values.size < LONG or mark.style.kind == "readings" or chart.is_map:
            return None
        low, high = map(float, chart.y.limits)
        if chart.y.log:
            return Scale(math.log(low), math.log(high / low) / (LOG_LEVELS * self._fineness), log=True)
        return Scale(low, (high - low) / (LEVELS * self._fineness))

    def _column(self, role: Hashable, values: Array, scale: Scale | None) -> int:
        shape = values.shape
        if scale and len(shape) > 1:  # beyond its colours, a picture looks the same
            values = values.clip(scale.low, scale.low + (SHADES - 1) * scale.step)
        codes = (scale.codes(values) if scale else values.astype(np.float32).view(np.int32)).ravel()
        content = codes.tobytes(), shape, scale
        if content not in self._places:
            self._places[content] = len(self._columns)
            self._add(codes, shape, scale, self._latest.get((role, shape)))
        self._latest[role, shape] = self._places[content], codes
        return self._places[content]

    def _add(
        self, codes: Codes, shape: tuple[int, ...], scale: Scale | None, latest: tuple[int, Codes] | None
    ) -> None:
        """As the first or second differences of itself or of its change, whichever are smallest."""
        choices = []
        for earlier, base in [(None, np.zeros_like(codes)), *([latest] if latest else [])]:
            residuals = codes - base
            for order in (1, 2):
                residuals = np.diff(residuals, prepend=np.int32(0))
                choices.append((residuals, earlier, order))
        residuals, earlier, order = min(
            choices, key=lambda each: np.log1p(np.abs(each[0], dtype=float)).sum()
        )
        self._residuals.append(residuals)
        self._columns.append([shape, scale, earlier, order])
