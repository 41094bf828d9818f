"""One set-up on a published page: how it is laid out, and all its frames."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from minnorm_core import InputError
from minnorm_core.drawing import Figure
from minnorm_core.drawing.surfaces import surface_of
from minnorm_core.drawing.text import plain

from ..compute import results
from ..fields import FIELDS, slider_spec
from ..figures import geometry
from ..figures.explore import Frame
from ..figures.heading import failure
from ..figures.styles import page_style
from ..markup import Markup, html, play_button, rich, slot
from ..session import course
from ..session.setup import Setup
from ..studies import study
from ..sweeps.reels import Reel
from .views import Range, range_of, shown_parts, sweep_of

MAIN_CARDS = "error", "fit", "geometry"


class Stage(NamedTuple):
    layout: dict[str, Any]  # for static/published.js
    reel: str
    templates: dict[str, Any]


def stage(setup: Setup) -> Stage:
    slider = range_of(setup)
    frames = _frames(setup, slider)
    first = next(frames)
    reel = Reel(setup.display.look, stands_alone=True)
    packed = reel.packed(slider.values, chain([first], frames))
    cards = [place for place in first.parts if place not in ("readout", "formula")]
    return Stage(_layout(setup, slider, cards), packed, reel.templates)


def _frames(setup: Setup, slider: Range) -> Iterator[Frame]:
    frames = sweep_of(setup).frames(slider.values)
    if study(setup.display.view):
        return frames
    cards = [card for card in MAIN_CARDS if card in (shown_parts(setup) or MAIN_CARDS)]
    still = {"geometry": _geometry(setup)} if "geometry" in cards else {}
    kept = "readout", "formula", *cards
    return (Frame({place: (frame.parts | still)[place] for place in kept}) for frame in frames)


def _geometry(setup: Setup) -> Figure | Markup:
    experiment = setup.experiment
    try:
        cells = results.cells.of(experiment).run().value
        growth = results.growth.of(experiment, results.growth_sizes(experiment)).run().value
    except InputError as error:
        return failure(str(error))
    return geometry.figure(cells, growth, surface_of(cells.domain, setup.display.viewpoint))


def _layout(setup: Setup, slider: Range, cards: list[str]) -> dict[str, Any]:
    only, display = shown_parts(setup), setup.display
    tab = study(display.view)
    if tab:
        strip = "" if only else html(t'<div class="bar claim"><p>{rich(tab.claim)}</p></div>')
    else:
        strip = slot("readout", "")
    has_formula = not tab and (not only or "formula" in only)
    value = setup.value(slider.name)
    can_move = len(slider.values) > 1
    finite = [each for each in slider.values if each < float("inf")]
    control = can_move and {
        "label": plain(FIELDS[slider.name].title),
        "spec": slider_spec(slider.name, setup) | {"high": finite[-1]},
        "value": min(value, finite[-1]),
        "play": html(t'<div class="bar">{play_button(slider.name, slider.played, "Let it run")}</div>'),
    }
    return {
        "style": page_style(display, course.step_on_view(setup)),
        "study": display.view if tab else "",
        "isWhole": not only,
        "strip": strip,
        "formula": '<div class="bar"><p data-slot="formula"></p></div>' if has_formula else "",
        "cards": cards,
        "slider": control,
        "value": str(value).replace("inf", "Infinity"),
    }
