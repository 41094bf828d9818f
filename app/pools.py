"""Worker processes, which keep long arithmetic from holding the server's interpreter lock."""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Any

from minnorm_core.studies import Workers


class Pool(Executor):
    """Replaces workers that die. Until it is started, as in a notebook, jobs run in the caller."""

    ahead = 3  # parts that one study may queue

    def __init__(self, niceness: int, ready: int) -> None:
        """`ready` of its two workers start at once, and any other when it is needed."""
        self._niceness, self._ready, self._lock = niceness, ready, threading.Lock()
        self._workers: Workers | None = None

    def start(self) -> None:
        self._workers = Workers(2, self._niceness)
        for _ in range(self._ready):
            self._workers.submit(int)

    def submit[T](self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        if self._workers is None:
            done = Future[T]()
            done.set_result(function(*args, **kwargs))
            return done
        with self._lock:
            try:
                return self._workers.submit(function, *args, **kwargs)
            except BrokenExecutor:
                self.start()
                return self._workers.submit(function, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._workers:
            self._workers.shutdown(wait, cancel_futures=cancel_futures)


# Two pools, so that a small curve never waits behind a study.
CURVES, STUDIES = Pool(niceness=5, ready=2), Pool(niceness=15, ready=1)
