"""What stands over a figure's charts: its title, its legend, its note and its buttons."""

from functools import lru_cache

import numpy as np
lazy from matplotlib.ticker import MaxNLocator

from minnorm_core.drawing import Figure
from minnorm_core.drawing.parts import Limits, Style
from minnorm_core.drawing.text import number
from minnorm_core.drawing.theme import DASHES, ramp

from ..markup import Markup, button, html, rich
from .files import FORMATS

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


def failure(message: str) -> Markup:
    """In place of a figure."""
    return html(t'<p class="warning" role="alert">{message}</p>')


@lru_cache(maxsize=8)
def heading(figure: Figure) -> Markup:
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
