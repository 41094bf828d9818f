"""A page on the server, as the scheduler sees it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc
from tornado.ioloop import IOLoop

from ..compute.scheduler import Visitor


def current_visitor() -> Visitor:
    document = pn.state.curdoc
    return ServedVisitor(document) if document and document.session_context else Visitor()


class ServedVisitor(Visitor):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        context: Any = document.session_context
        self.address = context.request.remote_ip
        self._loop: IOLoop = context.server_context.application_context.io_loop
        self._is_loaded = False
        self._until_loaded: list[Callable[[], None]] = []
        pn.state.onload(partial(self._on_page, self._loaded))

    @property
    def is_present(self) -> bool:
        """A page that has closed loses its connection long before its session expires."""
        session = getattr(self._document.session_context, "session", None)
        return bool(session and session.connection_count)

    @property
    def can_wait(self) -> bool:
        return self._is_loaded

    def later(self, callback: Callable[[], None]) -> None:
        if self._is_loaded:
            self._on_page(callback)
        else:  # changes sent any earlier can be lost, or overtaken by later ones
            self._until_loaded.append(callback)

    def after(self, seconds: float, callback: Callable[[], None]) -> None:
        self._loop.add_callback(self._loop.call_later, seconds, self.later, callback)

    def _loaded(self) -> None:
        self._is_loaded = True
        while self._until_loaded:
            self._until_loaded.pop(0)()

    def _on_page(self, callback: Callable[[], None]) -> None:
        """With the page's lock and on the event loop, where Panel sends all its changes as one message."""
        document = self._document

        async def locked(_: Document) -> None:
            with set_curdoc(document), pn.io.hold(document):
                callback()

        async def run() -> None:
            if context := document.session_context:
                await context.with_locked_document(locked)

        self._loop.add_callback(run)
