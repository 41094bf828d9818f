"""The few custom components that the page is made of. Their scripts and styles are in static/.

This is the only module that touches private attributes of Panel and Bokeh.
"""

import asyncio
import base64
import json
import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import panel as pn
import param
from bokeh.core.validation import silence
from bokeh.core.validation.warnings import EMPTY_LAYOUT
from bokeh.document import Document
from bokeh.document.events import DocumentPatchedEvent
from panel.custom import JSComponent
from panel.io.state import set_curdoc
from tornado.ioloop import IOLoop
from tornado.websocket import WebSocketClosedError

STATIC = Path(__file__).parent / "static"
Message = dict[str, Any]
UNSEEN = ("query", "heard", "busy")  # a busy card shows it only after a while
_WAITING: WeakKeyDictionary[Document, list[DocumentPatchedEvent]] = WeakKeyDictionary()


def static(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def is_served(document: Document | None) -> bool:
    """False in a notebook or a script, and once the page's session has ended."""
    return bool(document and document.session_context)


@contextmanager
def one_message(document: Document, patient: bool = False) -> Iterator[None]:
    """Send a served page's changes together, through Bokeh's queue. Needs the document's lock.

    Panel's own queue can strand the last message of a busy socket until the next change.
    If `patient`, changes that draw nothing wait a moment for the plots that follow them.
    """
    document.hold("combine")
    try:
        yield
    finally:
        held, patches = document.callbacks._held_events, _WAITING.pop(document, [])
        patches += [event for event in held if isinstance(event, DocumentPatchedEvent)]
        held[:] = [event for event in held if not isinstance(event, DocumentPatchedEvent)]
        if patient and patches and all(getattr(event, "attr", "") in UNSEEN for event in patches):
            _WAITING[document] = list({(event.model, event.attr): event for event in patches}.values())
            IOLoop.current().call_later(0.1, _flush, document)
        elif patches:
            _send(document.session_context.session, patches)
        document.unhold()


def _flush(document: Document) -> None:
    if document in _WAITING:
        on_page(document, lambda: None)


def on_page(document: Document, callback: Callable[[], None]) -> None:
    """From any thread, run `callback` on the event loop with the page's lock, unless it has closed.

    Bokeh's next-tick callbacks cost more, and one added by another thread can be lost.
    """

    async def locked(_: Document) -> None:
        with set_curdoc(document), one_message(document):
            if pn.state.loaded:
                callback()
            else:  # changes sent any earlier can be lost, or overtaken by later ones
                pn.state.onload(partial(on_page, document, callback))

    async def run() -> None:
        if context := document.session_context:
            await context.with_locked_document(locked)

    if context := document.session_context:
        context.server_context.application_context.io_loop.add_callback(run)


def _send(session: Any, patches: list[DocumentPatchedEvent]) -> None:
    for connection in session._subscribed_connections:
        session._pending_writes.append(
            _write(connection._socket, connection.protocol.create("PATCH-DOC", patches))
        )


async def _write(socket: Any, message: Any) -> None:
    """All frames at once. Bokeh would let every other page have a turn between each two."""
    frames = [message.header_json, message.metadata_json, message.content_json]
    frames += [part for buffer in message.buffers for part in (json.dumps(buffer.ref), buffer.to_bytes())]
    with await socket.write_lock.acquire():
        if (stream := socket.ws_connection) and not stream.is_closing():
            written = []
            with suppress(WebSocketClosedError):  # a page can close between any two frames
                stream.set_nodelay(False)  # gathers the frames into few packets
                for frame in frames:
                    written.append(stream.write_message(frame, isinstance(frame, bytes)))
                stream.set_nodelay(True)
            await asyncio.gather(*written, return_exceptions=True)


class _Component(JSComponent):
    """On a server, changes skip Panel's delays and bookkeeping, which cost more than a fit."""

    _bundle_path = None  # there is none, and Panel would search the disk for it on every use

    margin = param.Parameter(default=0)

    def listen(self, handler: Callable[[Message], None]) -> None:
        """Call `handler` with each message from the browser. One that our scripts never send is dropped."""

        def receive(event: Any) -> None:
            try:
                handler(json.loads(event.data))
            except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
                logging.getLogger("minnorm").warning("Dropped a malformed message: %.200r", error)

        self.on_msg(receive)

    def _server_change(self, doc: Document, ref: str, subpath: Any, attr: str, old: Any, new: Any) -> None:
        if attr == "value":  # the browser may set nothing else
            with one_message(doc, patient=True):
                self.param.update(value=new)

    def _server_event(self, doc: Document, event: Any) -> None:
        with one_message(doc):
            self._process_event(event)

    def _param_change(self, *events: Any) -> None:
        models = [model for model, _ in self._models.values()]
        if len(models) == 1 and is_served(models[0].document):
            models[0].data.update(**{event.name: event.new for event in events})
        else:
            super()._param_change(*events)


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
