"""Work off the event loop, where the latest request wins."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Generic, TypeVar

import panel as pn
from bokeh.document import Document
from threadpoolctl import threadpool_limits

from minnorm_core import InputError, PrecisionError

from .store import CACHE

T = TypeVar("T")
log = logging.getLogger("minnorm")

threadpool_limits(1)  # a second BLAS thread costs more than it gains at these sizes
# Two lanes, so that nobody's move of p waits behind somebody's large curve.
QUICK = ThreadPoolExecutor(2, "minnorm-quick")
SLOW = ThreadPoolExecutor(2, "minnorm-slow")


class Latest(Generic[T]):
    """One page's stream of requests for one result.

    At most one job runs. When it ends its result is shown, so that plots follow a drag, and then
    the newest request starts; those in between are dropped.
    """

    def __init__(self, show: Callable[[T], None], fail: Callable[[str], None]) -> None:
        self._show, self._fail = show, fail
        self._document = pn.state.curdoc
        self._wanted: tuple[Any, ...] | None = None
        self._lane: Executor = QUICK
        self.busy = False

    def request(self, lane: Executor, function: Callable[..., T], *args: Hashable) -> None:
        if self._wanted != (function, *args):
            building, self._wanted, self._lane = self._wanted is None, (function, *args), lane
            if not self.busy:
                self._start(at_once=building or pn.state.loaded)

    def _start(self, at_once: bool = True) -> None:
        job = self._wanted
        assert job is not None
        if at_once and (ready := CACHE.peek(*job)) is not None:
            self._show(ready)
            return
        self.busy = True
        future = self._lane.submit(CACHE.get, *job)
        if self._document and self._document.session_context:
            future.add_done_callback(lambda _: on_page(self._document, partial(self._finish, job, future)))
        else:  # a notebook or a script has no loop to come back to
            self._finish(job, future)

    def _finish(self, job: tuple[Any, ...], future: Future[T]) -> None:
        self.busy = False
        with pn.io.hold(self._document):
            try:
                self._show(future.result())
            except Exception as error:
                self._fail(explanation(error))
            if job != self._wanted:
                self._start()


def on_page(document: Document, callback: Callable[[], None]) -> None:
    """From any thread, run `callback` for an open page once it has loaded.

    Changes sent any earlier can be lost, or overtaken by later ones.
    """

    def when_loaded() -> None:
        if pn.state.loaded:
            callback()
        else:
            pn.state.onload(partial(document.add_next_tick_callback, callback))

    if document.session_context:
        document.add_next_tick_callback(when_loaded)


def explanation(error: Exception) -> str:
    if isinstance(error, InputError | PrecisionError):
        return str(error)
    log.error("A job failed", exc_info=error)
    return "This could not be computed. Change any control to go on."
