"""One figure on the page: its title, its legend, its live plots and their export."""

from collections.abc import Callable
from html import escape

import panel as pn

from ..chart import Figure, Mark
from ..components import Message, Plots
from ..export import FORMATS
from ..live import Frames
from ..markup import button, number, rich
from ..theme import DASHES, ramp
from .page import Page

SWATCHES = {
    "line": '<path d="M0 6H22" stroke-width="{size}" stroke-dasharray="{dash}"/>',
    "band": '<rect x="3" width="16" height="12" stroke="none"/>',
    "circle": '<circle cx="11" cy="6" r="4"/>',
    "square": '<rect x="7" y="2" width="8" height="8"/>',
    "diamond": '<path d="M11 1l4 5-4 5-4-5z"/>',
    "triangle": '<path d="M11 2l5 8H6z"/>',
}
EXPORT = (
    '<details class="export"><summary title="Export this figure" aria-label="Export this figure">'
    '<svg viewBox="0 0 16 16" aria-hidden="true"><path d="M8 2v8M4.500 7 8 10.500 11.500 7M3'
    ' 13.500h10"/></svg></summary>'
    f"<div>{''.join(button(kind.upper(), kind) for kind in FORMATS)}</div></details>"
)


class Card(pn.viewable.Viewer):
    def __init__(self, page: Page, area: str, on_gesture: Callable[[Message], None] = lambda _: None) -> None:
        super().__init__()
        self._page, self._area, self._on_gesture = page, area, on_gesture
        self._figure: Figure | None = None
        self._frames = Frames()
        self._plots = Plots(html='<p class="note">Computing…</p>', css_classes=["card", area])
        self._plots.listen(self._received)

    def __panel__(self) -> Plots:
        return self._plots

    def show(self, figure: Figure) -> None:
        self._figure, changes = figure, self._frames.changes(figure, self._page.state.display.look)
        self._plots.param.update(html=_heading(figure), busy=False, **changes)

    def wait(self) -> None:
        """Mark what is shown as out of date."""
        self._plots.busy = True

    def fail(self, message: str) -> None:
        self.show(Figure("", (), ""))
        self._figure, self._plots.html = None, f'<p class="warning" role="alert">{escape(message)}</p>'

    def _received(self, message: Message) -> None:
        if "kind" in message:
            self._on_gesture(message)
        elif self._figure and message["action"] in FORMATS:
            self._page.export(f"minnorm-{self._area}.{message['action']}", self._figure)


def _heading(figure: Figure) -> str:
    labelled = {mark.label: mark for chart in figure.charts for mark in chart.marks if mark.label}
    legend = "".join(f"<li>{_key(mark)}</li>" for mark in labelled.values())
    return (
        f'<div class="heading"><h2>{rich(figure.title)}</h2><ul class="legend">{legend}</ul>'
        f'<p class="note">{rich(figure.note)}</p><p class="unseen">{escape(figure.summary)}</p>{EXPORT}</div>'
    )


def _key(mark: Mark) -> str:
    style = mark.style
    if style.kind == "image":
        stops, (low, high) = ",".join(ramp(style.colour)[::51]), mark.limits
        bar = f'<span class="ramp" style="background:linear-gradient(to right,{stops})"></span>'
        return f"{rich(mark.label)} {number(low)}{bar}{number(high)}"
    dash = " ".join(map(str, DASHES.get(style.shape, ()))) or "none"
    shape = SWATCHES[style.shape if style.kind == "dots" else style.kind].format(
        size=max(style.size, 1.5), dash=dash
    )
    paint = f"fill:var(--{style.colour});stroke:var(--{style.colour});opacity:{min(2 * style.alpha, 1)}"
    return f'<svg aria-hidden="true" style="{paint}">{shape}</svg>{rich(mark.label)}'
