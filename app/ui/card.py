"""One figure on the page: its title, its legend, its live plots and their export."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
lazy from matplotlib.ticker import MaxNLocator

from minnorm_core.drawing import Figure
from minnorm_core.drawing.parts import Limits, Style
from minnorm_core.drawing.text import number
from minnorm_core.drawing.theme import DASHES, ramp

from ..figures.files import FORMATS, as_file, zoomed
from ..figures.frames import Frames
from ..markup import Markup, button, html, rich
from .components import Message, Plots
from .page import Page

SWATCHES = {
    "band": Markup('<rect x="3" width="16" height="12" stroke="none"/>'),
    "circle": Markup('<circle cx="11" cy="6" r="4"/>'),
    "square": Markup('<rect x="7" y="2" width="8" height="8"/>'),
    "diamond": Markup('<path d="M11 1l4 5-4 5-4-5z"/>'),
    "triangle": Markup('<path d="M11 2l5 8H6z"/>'),
}
TOOLS = html(
    t'<button type="button" class="unzoom">Reset zoom</button>'
    t'<details class="export"><summary title="Export this figure" aria-label="Export this figure">'
    t'<svg viewBox="0 0 16 16" aria-hidden="true"><path d="M8 2v8M4.5 7 8 10.5 11.5 7M3'
    t' 13.5h10"/></svg></summary>'
    t"<div>{[button(kind.upper(), f'export {kind}') for kind in FORMATS]}</div></details>"
)
NO_FIGURE = Figure("", ())


class Card:
    def __init__(self, page: Page, area: str, on_gesture: Callable[[Message], None] = lambda _: None) -> None:
        self._page = page
        self._area = area
        self._on_gesture = on_gesture
        self._figure = NO_FIGURE
        self._frames = Frames()
        self._plots = Plots(html='<p class="note">Computing…</p>', css_classes=["card", area])
        self._plots.listen(self._received)

    def __panel__(self) -> Plots:
        return self._plots

    def show(self, figure: Figure) -> None:
        self._draw(figure, _heading(figure))

    def wait(self, is_waiting: bool = True) -> None:
        """Mark what is shown as out of date."""
        if self._plots.busy != is_waiting:
            self._plots.busy = is_waiting

    def fail(self, message: str) -> None:
        self._draw(NO_FIGURE, html(t'<p class="warning" role="alert">{message}</p>'))

    def clear(self, message: str) -> None:
        self._draw(NO_FIGURE, html(t'<p class="note">{message}</p>'))

    def _draw(self, figure: Figure, heading: Markup) -> None:
        state = self._page.state
        experiment = state.experiment
        scope = f"{experiment.basis} {experiment.d} {experiment.data and experiment.data.digest[:8]}"
        self._figure = figure
        self._plots.param.update(
            html=heading, busy=False, **self._frames.changes(figure, state.display.look, scope)
        )

    def _received(self, message: Message) -> None:
        if message.action != "export":
            self._on_gesture(message)
        elif self._figure.charts and message.name in FORMATS:
            figure = zoomed(self._figure, message.numbers)
            self._page.download(f"minnorm-{self._area}.{message.name}", as_file, [figure], message.name)


def _heading(figure: Figure) -> Markup:
    legend = Markup("".join(_key(mark.style, mark.label, mark.limits) for mark in figure.legend))
    return html(
        t'<div class="heading"><h2>{rich(figure.title)}</h2><ul class="legend">{legend}</ul>'
        t'<p class="note">{rich(figure.note)}</p><p class="unseen">{figure.summary}</p>{TOOLS}</div>'
    )


@lru_cache(maxsize=256)
def _key(style: Style, label: str, limits: Limits) -> Markup:
    if style.kind == "image":
        return html(t'<li class="scale">{rich(label)}{_colour_bar(style.colour, limits)}</li>')
    if style.kind == "line":
        dash = " ".join(map(str, DASHES[style.shape])) or "none"
        shape = html(t'<path d="M0 6H22" stroke-width="{max(style.size, 1.5)}" stroke-dasharray="{dash}"/>')
    else:
        shape = SWATCHES[style.shape or style.kind]
    paint = f"fill:var(--{style.colour});stroke:var(--{style.colour});opacity:{min(2 * style.alpha, 1)}"
    return html(
        t'<li><svg viewBox="0 0 22 12" aria-hidden="true" style="{paint}">{shape}</svg>{rich(label)}</li>'
    )


def _colour_bar(colours: str, limits: Limits) -> Markup:
    low, high = limits
    values = np.asarray(MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high))
    values = values[(low <= values) & (values <= high)]
    if max(map(len, map(number, values)), default=0) > 5:  # long numbers would collide
        values = values[[0, -1]]
    ticks = [t'<i style="left:{(value - low) / (high - low):.1%}">{number(value)}</i>' for value in values]
    stops = ",".join(ramp(colours)[::15])
    return html(t'<span class="ramp" style="background:linear-gradient(to right,{stops})">{ticks}</span>')
