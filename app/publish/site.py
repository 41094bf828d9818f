"""All lessons as a folder of pages, with an index."""

from itertools import zip_longest
from urllib.parse import quote

from minnorm_core import InputError
from minnorm_core.drawing.theme import LIGHT

from ..markup import Markup, html
from ..session.lessons import library
from ..session.setup import Setup
from .page import Publication, head

INDEX = "index.html"
STYLE = (
    "main { max-width: 36em; margin: 3em auto; padding: 0 1em; font: 18px/1.5 var(--font) }"
    " a, h1 span { color: var(--accent) } li { margin: 0.3em 0 }"
)


def pages(setup: Setup) -> dict[str, Publication]:
    """By file name. Each leads on to the next, and takes its theme and mode from `setup`."""
    lessons, faults = library()
    if faults:
        raise InputError(faults[0])
    files = list(map(_file, lessons))
    return {
        file: Publication.of(setup.changed(lesson=name), ending=_link(following))
        for name, file, following in zip_longest(lessons, files, files[1:])
    }


def index() -> bytes:
    items = [
        t'<li><a href="{quote(_file(name))}">{each.title}</a></li>'
        for name, each in library().lessons.items()
    ]
    style = LIGHT.css().replace(":host", ":root") + STYLE
    return html(
        t"{head('Lessons on double descent')}<style>{Markup(style)}</style>"
        t"<main><h1>min<span>norm</span>: double descent</h1>"
        t"<p>Why can a model with more parameters than samples still predict well? Each lesson takes about"
        t" five minutes. It sets up an experiment, and you predict what happens.</p><ol>{items}</ol></main>"
    ).encode()


def _file(name: str) -> str:
    return f"lesson-{name}.html"


def _link(following: str | None) -> Markup:
    return html(t'<a href="{quote(following or INDEX)}">{"Next lesson" if following else "All lessons"}</a>')
