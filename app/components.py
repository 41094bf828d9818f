"""The few custom components that the page is made of. Their scripts and styles are in static/.

This is the only module that touches private attributes of Panel.
"""

from pathlib import Path
from typing import Any, ClassVar

import panel as pn
import param
from panel.custom import JSComponent

STATIC = Path(__file__).parent / "static"


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


class _Component(JSComponent):
    _priority_changes: ClassVar[list[str]] = ["value"]  # Panel would otherwise wait 50 ms

    _bundle_path = None  # there is none, and Panel would search the disk for it on every use

    margin = param.Parameter(default=0)


class Html(_Component):
    """Markup that changes without a new layout of the page. Its buttons send their `data-action`."""

    html = param.String()
    _esm = static("markup.js") + "export const render = ({ model, el }) => showMarkup(model, el)"
    _stylesheets: ClassVar[list[str]] = [static("text.css")]


class Slider(_Component):
    """A number that can be dragged or typed. Typed text is sent as a message, to be read on the server."""

    label = param.String()
    value = param.Number()
    spec = param.Dict(default={})  # see slider.js
    _esm = static("slider.js")
    _stylesheets: ClassVar[list[str]] = [static("control.css")]


class Menu(_Component):
    label = param.String()
    value = param.String()
    spec = param.Dict(default={})  # see menu.js
    _esm = static("menu.js")
    _stylesheets: ClassVar[list[str]] = [static("control.css")]


class Plots(_Component):
    """A heading over the charts of one figure; see live.py. Gestures are sent as JSON messages."""

    html = param.String()
    templates = param.Parameter()
    base = param.Parameter()
    patch = param.Parameter()
    plots = param.Parameter()  # set in the browser only
    _esm = static("markup.js") + static("figure.js")
    _stylesheets: ClassVar[list[str]] = [static("text.css") + static("figure.css")]


class Address(_Component):
    """Keeps the browser's address in step, without filling its history."""

    query = param.String()
    _esm = static("address.js")


def send_without_delay(document: Any) -> None:
    """A reply is several small writes, and Nagle's algorithm would hold the last for 40 ms."""
    for connection in document.session_context.session._subscribed_connections:
        connection._socket.set_nodelay(True)


LAYOUT = static("layout.css")


def box(kind: str, *children: Any) -> pn.Column:
    """A container that layout.css arranges by its class."""
    return pn.Column(*children, css_classes=kind.split(), stylesheets=[LAYOUT], margin=0)
