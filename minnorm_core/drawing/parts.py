"""The parts of a figure. They are cheap records, since a move of p makes new ones every frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

type Limits = tuple[float, float]
type Gesture = Literal["", "tap", "turn", "edit"]  # what the pointer does besides zooming


class Style(NamedTuple):
    """Everything about a mark that stays the same while its data change."""

    kind: Literal["line", "dots", "band", "text", "image", "readings"]
    colour: str = "ink"  # a role of the theme, or for an image a colour map
    size: float = 2
    alpha: float = 1
    shape: str = ""  # a line's dash, a dot's marker, or a text's alignment
    floating: bool = False  # on a layer of its own, so that moving it repaints nothing else


@dataclass(frozen=True, eq=False)
class Mark:
    """One element of a chart. Its name is unique there, and is its group in HoloViews."""

    name: str
    style: Style
    data: Mapping[str, Any]
    label: str = ""  # for the legend; may hold $…$
    limits: Limits = (0, 1)  # of an image's colours
    rows: tuple[ArrayLike, ...] | None = None  # its numbers for a table, if they are not `data`

    def with_rows(self, *columns: ArrayLike) -> Mark:
        return replace(self, rows=columns)

    def as_decoration(self) -> Mark:
        """Left out of tables."""
        return self.with_rows()

    def floating(self) -> Mark:
        return replace(self, style=self.style._replace(floating=True))

    @property
    def is_drawn(self) -> bool:
        return bool(np.isfinite(self.data["image" if self.style.kind == "image" else "y"]).any())


class Axis(NamedTuple):
    label: str
    limits: Limits
    log: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    """One pair of axes. A map hides its axes and is drawn to scale."""

    marks: tuple[Mark, ...]
    x: Axis
    y: Axis
    caption: str = ""
    is_map: bool = field(default=False, kw_only=True)
    is_minor: bool = field(default=False, kw_only=True)  # gives way where there is little room
    share: int = field(default=1, kw_only=True)  # of the figure's width
    gesture: Gesture = field(default="", kw_only=True)

    def __getitem__(self, name: str) -> Mark:
        return {mark.name: mark for mark in self.marks}[name]

    def with_marks(self, *marks: Mark) -> Chart:
        return replace(self, marks=(*self.marks, *marks))
