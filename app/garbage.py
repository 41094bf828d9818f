"""When to collect cyclic garbage. A full collection stops a class of 100 for half a second."""

import gc
from contextlib import suppress

import panel as pn
from bokeh.application.application import ServerContext
from tornado.ioloop import IOLoop

DELAY = 1  # seconds, so that pages that expire together cost one collection
_closed = 0  # pages since the last full collection


def settle() -> None:
    gc.freeze()  # what exists now lives as long as the server, so collections need not visit it
    gc.set_threshold(5000, 10, 200)


def page_closed(server: ServerContext) -> None:
    """Panel would collect after every page; wait until a fifth of the pages are garbage."""
    global _closed
    _closed += 1
    with suppress(KeyError):
        pn.state.cancel_task("gc.collect")
    IOLoop.current().call_later(DELAY, _collect, server)


def _collect(server: ServerContext) -> None:
    global _closed
    if 4 * _closed > len(server.sessions):
        _closed = 0
        gc.collect()
