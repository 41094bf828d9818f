"""The custom components that the page is made of. Their scripts and styles are in static/."""

import json
import logging
import warnings
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import panel as pn
import param
from bokeh.core.validation import silence
from bokeh.core.validation.warnings import EMPTY_LAYOUT

from ..figures.styles import LAYOUT
from ..hosting.config import static
from .shortcuts import Component

silence(EMPTY_LAYOUT)  # a closed drawer is empty
warnings.filterwarnings("ignore", "reference already known")  # BokehJS repeats a new component once


def _module(render: str, *scripts: str) -> str:
    return f"{static(*scripts)}export const render = {render}"


class Message(NamedTuple):
    """What a script sends. For `data-action="view peak"`, the action is "view" and the name "peak"."""

    action: str
    name: str = ""
    value: str = ""
    numbers: tuple[float, ...] = ()
    files: tuple[str, ...] = ()  # see session/transfers.py

    @classmethod
    def read(cls, text: str) -> Message:
        given = json.loads(text)
        action, _, name = str(given["action"]).partition(" ")
        numbers = tuple(map(float, given.get("numbers", ())))
        return cls(
            action, name, str(given.get("value", "")), numbers, tuple(map(str, given.get("files", ())))
        )


class _Listening(Component):
    margin = param.Parameter(default=0)

    def listen(self, handler: Callable[[Message], None]) -> None:
        """A message that cannot be read is dropped. What goes wrong in `handler` is ours, and is raised."""

        def receive(event: Any) -> None:
            try:
                message = Message.read(event.data)
            except (KeyError, TypeError, ValueError, OverflowError) as error:
                logging.getLogger("minnorm").warning("Dropped a malformed message: %.200r", error)
                return
            with pn.io.hold():
                handler(message)

        self.on_msg(receive)


class Html(_Listening):
    """Markup that changes without a new layout of the page, and whose buttons send messages."""

    html = param.String()
    _esm = _module("showMarkup", "hub.js", "transfer.js", "markup.js")
    _stylesheets: ClassVar[list[Any]] = [static("text.css")]


class Sheet(Html):
    """Markup with forms and lessons in it."""

    _stylesheets: ClassVar[list[Any]] = [static("text.css", "sheet.css")]


class Slider(_Listening):
    """With a stretched track and a box to type in, whose text is sent as a message; see slider.js."""

    label = param.String()
    value = param.Parameter()
    spec = param.Dict(default={})
    heard = param.Integer()  # how many values the server has taken; see paced.js
    _esm = _module("showSlider", "hub.js", "paced.js", "slider.js")
    _stylesheets: ClassVar[list[Any]] = [static("control.css")]


class Plots(_Listening):
    """A heading over the charts of one figure; see figures/patches.py. Gestures are sent as messages."""

    html = param.String()
    area = param.String()  # its name in a sweep's frames
    busy = param.Boolean()
    templates = param.Parameter()
    base = param.Parameter()
    patch = param.Parameter()
    plots = param.Parameter()  # set in the browser only
    _esm = _module("showPlots", "hub.js", "transfer.js", "markup.js", "paced.js", "shortcuts.js", "figure.js")
    _stylesheets: ClassVar[list[Any]] = [static("text.css", "figure.css")]


class Browser(_Listening):
    """The address, its history, downloads, the tables that the browser keeps, and sweeps."""

    query = param.String()
    opened = param.Integer()  # how many addresses the server has been asked to open
    served = param.Boolean()  # in a notebook, the address is not ours
    wants_name = param.Boolean()  # the browser's secret, for a class
    sweep = param.String()  # see sweeper.py
    at = param.String()  # the swept value that the server has drawn
    checked = param.Integer()  # how many of the visitor's actions the sweep allows for
    _esm = _module(
        "attend",
        "hub.js",
        "transfer.js",
        "history.js",
        "reels.js",
        "sweep.js",
        "player.js",
        "member.js",
        "browser.js",
    )

    def download(self, name: str, packed: str) -> None:
        self._send_msg({"download": name, "packed": packed})

    def send_reel(self, serial: int, place: int, packed: str) -> None:
        self._send_msg({"sweep": serial, "reel": place, "packed": packed})

    def lead(self, name: str, value: float) -> None:
        self._send_msg({"lead": name, "value": json.dumps(value)})

    def keep(self, table_id: str, packed: str) -> None:
        self._send_msg({"keep": table_id, "packed": packed})


def box(kind: str, *children: Any) -> pn.Column:
    """A container that layout.css arranges by its class."""
    return pn.Column(*children, css_classes=kind.split(), stylesheets=[LAYOUT], margin=0)


def fill(container: pn.Column, children: list[Any]) -> None:
    """Panel would lay the page out anew even for the same children."""
    if children != container.objects:
        container.objects = children
