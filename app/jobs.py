"""Work off the event loop, where the latest request wins."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import panel as pn
from threadpoolctl import threadpool_limits

from minnorm_core import InputError, PrecisionError

from .components import is_served, on_page
from .config import CONFIG
from .store import CACHE

log = logging.getLogger("minnorm")
BUSY = "The server has too much work queued. Change any control to try again."
BACKLOG = 0.01  # seconds; a request that follows another so closely was waiting behind it

threadpool_limits(1)  # a second BLAS thread costs more than it gains at these sizes


class Lane:
    """A few threads behind a queue of bounded length."""

    def __init__(self, threads: int) -> None:
        self._pool, self._room = ThreadPoolExecutor(threads, "minnorm"), threading.Semaphore(CONFIG.max_jobs)

    def submit[T](self, function: Callable[..., T], *args: Any) -> Future[T]:
        if not self._room.acquire(blocking=False):
            refused = Future[T]()
            refused.set_exception(InputError(BUSY))
            return refused
        future = self._pool.submit(function, *args)
        future.add_done_callback(lambda _: self._room.release())
        return future


# Separate lanes, so that nobody's move of p waits behind somebody's large job.
INSTANT, QUICK, SLOW, HEAVY = Lane(1), Lane(1), Lane(1), Lane(2)
WAITING = Lane(64)  # for jobs that only wait for a worker process


class Latest[T]:
    """One page's stream of requests for one result.

    At most one job runs. When it ends its result is shown, so that plots follow a drag, and then
    the newest request starts; those in between are dropped. Unless requests are piling up, an INSTANT
    job runs on the spot, since sharing the interpreter with a thread would cost more than the job.
    """

    def __init__(
        self,
        show: Callable[[T], None],
        fail: Callable[[str], None],
        wait: Callable[[], None] = lambda: None,
        shared: bool = True,
    ) -> None:
        """`wait` is called when a slow job starts. Results are cached if `shared`."""
        self._show, self._fail, self._wait, self._shared = show, fail, wait, shared
        self._document = pn.state.curdoc
        self._wanted: tuple[Any, ...] | None = None
        self._lane, self._busy, self._building = QUICK, False, True
        self._rested = 0.0

    def request(self, lane: Lane, function: Callable[..., T], *args: Hashable) -> None:
        if self._wanted != (function, *args) or not self._shared:
            self._wanted, self._lane = (function, *args), lane
            if not self._busy:
                self._start(at_once=self._building or pn.state.loaded)
            self._rested = time.monotonic() + BACKLOG
        self._building = False

    def forget(self) -> None:
        """Make the next request count, even if it equals the last."""
        self._wanted = None

    def _start(self, at_once: bool = True) -> None:
        job = self._wanted
        assert job is not None
        if at_once and self._shared and (ready := CACHE.peek(*job)) is not None:
            self._guarded(lambda: ready)
            return
        if at_once and self._lane is INSTANT and time.monotonic() > self._rested:
            self._guarded(partial(CACHE.get, *job))
            return
        self._busy = True
        if self._lane not in (INSTANT, QUICK):
            self._wait()
        future = self._lane.submit(CACHE.get, *job) if self._shared else self._lane.submit(*job)
        if is_served(self._document):
            future.add_done_callback(lambda _: on_page(self._document, partial(self._finish, job, future)))
        else:  # a notebook or a script has no loop to come back to
            self._finish(job, future)

    def _finish(self, job: tuple[Any, ...], future: Future[T]) -> None:
        self._busy, superseded = False, job is not self._wanted
        if future.exception() and not superseded:
            self._wanted = None  # so that the same request can be tried again
        self._guarded(future.result)
        if superseded and self._wanted and not self._busy:
            self._start()

    def _guarded(self, result: Callable[[], T]) -> None:
        try:
            self._show(result())
        except Exception as error:
            self._fail(explanation(error))


def explanation(error: BaseException) -> str:
    if isinstance(error, InputError | PrecisionError):
        return str(error)
    log.error("A job failed", exc_info=error)
    return "This could not be computed. Change any control to go on."
