"""Worker processes, which keep long arithmetic from holding the server's interpreter lock."""

import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Any, TypeVar

from minnorm_core.studies import Workers

T = TypeVar("T")


class Pool(Executor):
    """Replaces workers that die. Until it is started, as in a notebook, jobs run in the caller."""

    ahead = 3

    def __init__(self, niceness: int) -> None:
        self._niceness, self._lock = niceness, threading.Lock()
        self._workers: Workers | None = None

    def start(self) -> None:
        self._workers = Workers(2, self._niceness)
        self._workers.submit(int)  # the first starts now, and the second when it is needed

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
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
CURVES, STUDIES = Pool(niceness=5), Pool(niceness=15)
