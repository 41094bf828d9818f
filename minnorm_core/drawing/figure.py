"""A figure, and the results that have one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from .parts import Chart, Mark
from .theme import LIGHT, Look
lazy from .elements import layout


@dataclass(frozen=True, eq=False)
class Figure:
    """`title` and `note` may hold $…$."""

    title: str
    charts: tuple[Chart, ...]
    note: str = ""  # what it shows, and any warning
    summary: str = ""  # for screen readers, where the note is not enough
    linked: bool = False  # whether the charts zoom together

    @property
    def legend(self) -> Iterator[Mark]:
        """One mark for each label. What is not drawn is not listed."""
        marks = (mark for chart in self.charts for mark in chart.marks)
        first: dict[str, Mark] = {}
        for mark in marks:
            if mark.label and mark.is_drawn:
                first.setdefault(mark.label, mark)
        return iter(first.values())

    def with_shared_y(self) -> Figure:
        """Its charts get one y axis that holds them all, and zoom together."""
        limits = [limit for chart in self.charts for limit in chart.y.limits]
        y = self.charts[0].y._replace(limits=(min(limits), max(limits)))
        return replace(self, charts=tuple(replace(chart, y=y) for chart in self.charts), linked=True)

    def plot(self, look: Look = LIGHT, backend: str = "bokeh") -> Any:
        return layout(self.title, self.charts, self.linked, look, backend)


class Drawable:
    def figure(self) -> Figure:
        raise NotImplementedError

    def plot(self, backend: str = "bokeh") -> Any:
        """A HoloViews overlay, or a layout of several, styled for "bokeh" or "matplotlib"."""
        return self.figure().plot(backend=backend)
