"""One HTML file that shows a few set-ups, or a lesson, and makes no request."""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from bokeh.settings import settings

from minnorm_core import InputError
from minnorm_core.drawing.text import plain

from ..compute.calls import Call
from ..compute.plans import Series
from ..fields import FIELDS
from ..figures.step import Poll, navigation, step_markup
from ..figures.styles import LAYOUT
from ..hosting.config import APP, static
from ..markup import NOTHING, Markup, html, menu, rich
from ..session import course
from ..session.setup import KINDS, Setup
from .stage import Stage, stage
from .views import range_of

MAX_BYTES = 25_000_000
MAX_STAGES = 200
# What pages have been measured to take.
SCRIPT_BYTES = 1_550_000
LINE_BYTES = 1100  # for each frame
SURFACE_BYTES = 12_000
SCRIPTS = (
    "hub",
    "transfer",
    "markup",
    "paced",
    "slider",
    "shortcuts",
    "figure",
    "reels",
    "player",
    "published",
)
POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline';"
    " font-src data:; img-src data: blob:"
)
FONTS = {"Source Sans 3": "source-sans-3", "STIX Two Math": "stix-two-math-common"}

type Options = tuple[tuple[str, tuple[float, ...]], ...]  # a menu of values for each of some settings


@dataclass(frozen=True)
class Publication:
    title: str
    setups: tuple[Setup, ...]  # for each choice from the menus, or each stage of a lesson
    options: Options = ()
    ending: Markup = NOTHING  # of a lesson

    @classmethod
    def of(
        cls, setup: Setup, texts: Mapping[str, str] = frozendict(), ending: Markup = NOTHING
    ) -> Publication:
        """`texts` list more values for settings. `ending` follows a lesson's last step."""
        if setup.display.lesson:
            if any(texts.values()):
                raise InputError("A lesson sets its own values, so it cannot be published with others.")
            return cls.of_lesson(setup, ending)
        options = tuple((name, _values(name, text, setup)) for name, text in texts.items() if text.strip())
        if (count := prod(len(values) for _, values in options)) > MAX_STAGES:
            raise InputError(f"These values make {count:,} combinations, and a page may hold {MAX_STAGES}.")
        choices = product(*([(name, value) for value in values] for name, values in options))
        return cls("Double descent", tuple(setup.changed(**dict(each)) for each in choices), options)

    @classmethod
    def of_lesson(cls, setup: Setup, ending: Markup) -> Publication:
        if not (here := course.place(setup.changed(step=1))):
            raise InputError(f"There is no lesson “{setup.display.lesson}”.")
        setups = tuple(
            course.set_by_step(setup.changed(step=number, answer=answer))
            for number, step in enumerate(here.lesson.steps, start=1)
            for answer in (("hidden", "shown") if step.predict else ("hidden",))
        )
        return cls(here.lesson.title, setups, ending=ending)

    @property
    def expected_bytes(self) -> int:
        def frame_bytes(setup: Setup) -> int:
            return LINE_BYTES if setup.experiment.problem.basis.domain.dim == 1 else SURFACE_BYTES

        return SCRIPT_BYTES + sum(len(range_of(each).values) * frame_bytes(each) for each in self.setups)

    def plan(self) -> Series:
        """Its result is the file."""
        _check_size(self.expected_bytes)
        return Series(Call(stage), self.setups, Call(_document, (self,)), has_partial_results=False)


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB"


def font_rules() -> str:
    def rule(family: str, name: str) -> str:
        font = base64.b64encode((APP / "static" / "fonts" / f"{name}.woff2").read_bytes()).decode()
        return (
            f'@font-face{{font-family:"{family}";font-weight:200 900;src:url(data:font/woff2;base64,{font})}}'
        )

    return "".join(rule(*each) for each in FONTS.items())


def head(title: str) -> Markup:
    return html(
        t'<!DOCTYPE html><html lang="en"><meta charset="utf-8">'
        t'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        t'<meta name="viewport" content="width=device-width, initial-scale=1">'
        t'<link rel="icon" href="data:,"><title>{title}</title>'
        t"<style>{Markup(font_rules())} body {{ margin: 0 }}</style>"
    )


def _values(name: str, text: str, setup: Setup) -> tuple[float, ...]:
    """The set-up's own comes first, so the page opens on it."""
    if not setup.experiment.uses(name) and name != "noise":
        raise InputError(f"{name} has no effect on this experiment, so other values would show the same.")
    kind = KINDS[name]
    given = (kind.checked(kind.parse(word), name) for word in text.replace(",", " ").split())
    return tuple(dict.fromkeys((setup.value(name), *given)))


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The page would take about {megabytes(size)}, and may take {megabytes(MAX_BYTES)}."
            " Choose fewer values."
        )


def _document(publication: Publication, stages: Sequence[Stage]) -> bytes:
    menus = [
        menu(rich(FIELDS[name].title), f"option {i}", _labels(values), 0, name=plain(FIELDS[name].title))
        for i, (name, values) in enumerate(publication.options)
    ]
    content = {
        "stages": [each.layout | {"reel": each.reel} for each in stages],
        "templates": {shape: plots for each in stages for shape, plots in each.templates.items()},
        "counts": [len(values) for _, values in publication.options],
        "menus": html(t'<div class="menus">{menus}</div>') if menus else "",
        "steps": [_step(here, publication.ending) for here in map(course.place, publication.setups) if here],
        "sheets": {
            name: static(f"{name}.css") for name in ("text", "sheet", "figure", "control", "published")
        }
        | {"layout": LAYOUT},
    }
    data = json.dumps(content).replace("<", r"\u003c")  # so that no text can end the script
    bokeh = (settings.bokehjs_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8")
    document = (
        f"{head(publication.title)}<body><noscript>This page needs JavaScript.</noscript>"
        f'<script type="application/json" id="content">{data}</script><script>{bokeh}</script>'
        f'<script type="module">{static(*(f"{name}.js" for name in SCRIPTS))}</script>'
    ).encode()
    _check_size(len(document))
    return document


def _step(here: course.Place, ending: Markup) -> dict[str, Any]:
    """Its markup before any choice, and after each."""
    choices = None, *range(len(here.step.choices))
    return {
        "question": here.question,
        "markups": [step_markup(here, Poll(chosen), navigation(here, ending)) for chosen in choices],
    }


def _labels(values: tuple[float, ...]) -> dict[int, str]:
    return {place: f"{value:.10g}" for place, value in sorted(enumerate(values), key=lambda each: each[1])}
