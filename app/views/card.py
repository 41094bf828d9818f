"""One figure on the page: its title, its legend and its live plots."""

import json
from collections.abc import Callable
from html import escape
from typing import Any

import panel as pn

from ..chart import Figure, Mark
from ..components import Plots
from ..elements import DASHES
from ..live import Frames
from ..markup import number, rich
from ..theme import Look, ramp

Gesture = dict[str, Any]  # see `report` in figure.js
SWATCHES = {
    "line": '<path d="M0 6H22" stroke="{colour}" stroke-width="{size}" stroke-dasharray="{dash}"/>',
    "dots": '<circle cx="11" cy="6" r="4" fill="{colour}"/>',
    "band": '<rect x="3" width="16" height="12" fill="{colour}"/>',
}


class Card(pn.viewable.Viewer):
    def __init__(self, area: str, on_gesture: Callable[[Gesture], None] = lambda _: None) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self._frames = Frames()
        self._plots = Plots(html='<p class="note">Computing…</p>', css_classes=["card", area])
        self._plots.on_msg(lambda event: on_gesture(json.loads(event.data)))

    def __panel__(self) -> Plots:
        return self._plots

    def show(self, figure: Figure, look: Look) -> None:
        self.figure = figure
        self._plots.param.update(html=_heading(figure), **self._frames.changes(figure, look))

    def fail(self, message: str) -> None:
        self.show(Figure("", (), ""), Look())
        self.figure, self._plots.html = (None, f'<p class="warning" role="alert">{escape(message)}</p>')


def _heading(figure: Figure) -> str:
    labelled = {mark.label: mark for chart in figure.charts for mark in chart.marks if mark.label}
    legend = "".join(f"<li>{_key(mark)}</li>" for mark in labelled.values())
    note = f'<p class="note">{rich(figure.note)}</p>' if figure.note else ""
    return (
        f'<div class="heading"><h2>{rich(figure.title)}</h2><ul class="legend">{legend}</ul>{note}'
        f'<p class="unseen">{escape(figure.summary)}</p></div>'
    )


def _key(mark: Mark) -> str:
    style = mark.style
    if style.kind == "image":
        stops, (low, high) = ",".join(ramp(style.colour)[::51]), mark.limits
        bar = f'<span class="ramp" style="background:linear-gradient(to right,{stops})"></span>'
        return f"{rich(mark.label)} {number(low)}{bar}{number(high)}"
    dash = DASHES.get(style.shape, "solid")
    shape = SWATCHES[style.kind].format(
        colour=f"var(--{style.colour})",
        size=max(style.size, 1.5),
        dash="none" if dash == "solid" else " ".join(map(str, dash)),
    )
    return f'<svg aria-hidden="true" opacity="{min(2 * style.alpha, 1)}">{shape}</svg>{rich(mark.label)}'
