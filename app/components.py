"""The few custom components that the page is made of. Their scripts and styles are in static/."""

import base64
import json
import logging
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import panel as pn
import param
from bokeh.core.validation import silence
from bokeh.core.validation.warnings import EMPTY_LAYOUT
from bokeh.document import Document
from panel.custom import JSComponent
from panel.io.state import set_curdoc

STATIC = Path(__file__).parent / "static"
Message = dict[str, Any]


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def is_served(document: Document | None) -> bool:
    """False in a notebook or a script, and once the page's session has ended."""
    return bool(document and document.session_context)


def on_page(document: Document, callback: Callable[[], None]) -> None:
    """From any thread, run `callback` with the page's lock, unless the page has closed."""

    async def locked(_: Document) -> None:
        with set_curdoc(document), pn.io.hold(document):
            if pn.state.loaded:
                callback()
            else:  # changes sent any earlier can be lost, or overtaken by later ones
                pn.state.onload(partial(on_page, document, callback))

    async def run() -> None:
        if context := document.session_context:
            await context.with_locked_document(locked)

    if context := document.session_context:
        context.server_context.application_context.io_loop.add_callback(run)


class _Component(JSComponent):
    _bundle_path = None  # there is none, and Panel would search the disk for it on every use

    margin = param.Parameter(default=0)

    def listen(self, handler: Callable[[Message], None]) -> None:
        """Call `handler` with each message from the browser. One that our scripts never send is dropped."""

        def receive(event: Any) -> None:
            try:
                with pn.io.hold():
                    handler(json.loads(event.data))
            except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
                logging.getLogger("minnorm").warning("Dropped a malformed message: %.200r", error)

        self.on_msg(receive)


class Html(_Component):
    """Markup that changes without a new layout of the page; see markup.js for its messages."""

    html = param.String()
    _esm = static("markup.js") + "export const render = ({ model, el }) => showMarkup(model, el)"
    _stylesheets: ClassVar[list[str]] = [static("text.css")]


class Sheet(Html):
    """Markup with forms and lessons in it."""

    _stylesheets: ClassVar[list[str]] = [static("text.css") + static("sheet.css")]


class Control(_Component):
    """Typed text is sent as a message, to be read on the server. Each script describes its `spec`."""

    label = param.String()
    value = param.Parameter()
    spec = param.Dict(default={})
    heard = param.Integer()  # how many values the server has taken; see paced.js
    _stylesheets: ClassVar[list[str]] = [static("control.css")]


class Slider(Control):
    _esm = static("paced.js") + static("slider.js")


class Menu(Control):
    _esm = static("menu.js")


class TextField(Control):
    _esm = static("text-field.js")


class Plots(_Component):
    """A heading over the charts of one figure; see live.py. Gestures are sent as messages."""

    html = param.String()
    busy = param.Boolean()
    templates = param.Parameter()
    base = param.Parameter()
    patch = param.Parameter()
    plots = param.Parameter()  # set in the browser only
    _esm = static("markup.js") + static("paced.js") + static("figure.js")
    _stylesheets: ClassVar[list[str]] = [static("text.css") + static("figure.css")]


class Browser(_Component):
    query = param.String()
    served = param.Boolean()  # in a notebook, the address is not ours
    _esm = static("browser.js")

    def download(self, name: str, content: bytes) -> None:
        self._send_msg({"name": name, "content": base64.b64encode(content).decode()})

    def stash(self, saved: str) -> None:
        self._send_msg({"stash": saved})


LAYOUT = static("layout.css")
silence(EMPTY_LAYOUT)  # a closed drawer is empty
warnings.filterwarnings("ignore", "reference already known")  # BokehJS repeats a new component once


def box(kind: str, *children: Any) -> pn.Column:
    """A container that layout.css arranges by its class."""
    return pn.Column(*children, css_classes=kind.split(), stylesheets=[LAYOUT], margin=0)


def fill(container: pn.Column, children: list[Any]) -> None:
    """Panel would lay the page out anew even for the same children."""
    if children != container.objects:
        container.objects = children
