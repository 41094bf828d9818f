"""Long computations: run in worker processes, shared by all who want them, stopped when nobody does."""

import contextlib
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any, ClassVar

import panel as pn

from minnorm_core.studies.tasks import Progress

from .components import is_served, on_page
from .config import CONFIG
from .jobs import BUSY, explanation
from .pools import STUDIES
from .store import CACHE

Compute = Callable[[Any, Progress[Any]], Any]  # (job, progress) -> result
Key = tuple[Compute, Hashable]
PAUSE = 0.25  # seconds between partial results


@dataclass(frozen=True)
class Status:
    result: Any = None  # partial while share < 1
    share: float = 0
    failure: str = ""


def remote[T](progress: Progress[Any], function: Callable[..., T], *args: Any) -> T:
    """function(*args) in a worker, which is withdrawn if the task is abandoned before it starts."""
    future = STUDIES.submit(function, *args)
    try:
        while not wait([future], timeout=0.05).done:
            progress(0, lambda: None)
        return future.result()
    finally:
        future.cancel()


class _Abandoned(BaseException):
    """Not an Exception, so that nothing on the way up mistakes it for a failure."""


def _outcome(compute: Compute, job: Hashable, progress: Progress[Any]) -> Status:
    try:
        return Status(CACHE.put(compute, (job,), compute(job, progress)), 1)
    except Exception as error:
        return Status(None, 1, explanation(error))


class _Task:
    running: ClassVar[dict[Key, _Task]] = {}
    lock = threading.Lock()

    def __init__(self, key: Key) -> None:
        self.key, self.status, self._next_report = key, Status(), 0.0
        self.watches: set[Watch] = set()
        self.waiting: set[Watch] = set()  # have left, and start their next task when this one ends

    def run(self) -> None:
        with contextlib.suppress(_Abandoned):
            self.status = _outcome(*self.key, self._report)
        with self.lock:
            if self.running.get(self.key) is self:
                del self.running[self.key]
            for watch in self.watches | self.waiting:
                watch.wake()

    def _report(self, share: float, so_far: Callable[[], Any]) -> None:
        with self.lock:
            self.watches = {watch for watch in self.watches if watch.is_open()}
            if not self.watches:
                del self.running[self.key]
                raise _Abandoned
        if 0 < share < 1 and (start := time.monotonic()) >= self._next_report:
            self.status = Status(so_far(), share)
            self._next_report = time.monotonic() + max(PAUSE, 8 * (time.monotonic() - start))
            with self.lock:
                for watch in self.watches:
                    watch.wake()


class Watch:
    """One page's interest in one task at a time. `show` gets its job and each new status."""

    def __init__(self, show: Callable[[Any, Status], None]) -> None:
        self._show, self._document = show, pn.state.curdoc
        self._wanted: Key | None = None
        self._task: _Task | None = None

    def request(self, compute: Compute, job: Hashable) -> None:
        if (compute, job) != self._wanted:
            self._wanted = compute, job
            if not is_served(self._document):
                self._show(job, _outcome(compute, job, lambda share, so_far: None))
            elif pn.state.loaded:
                self._update()
            else:
                self.wake()

    def cancel(self) -> None:
        self._wanted = None
        self._update()

    def is_open(self) -> bool:
        """A page that has closed loses its connection long before its session expires."""
        context = self._document.session_context
        return bool(context and context.session and context.session.connection_count)

    def wake(self) -> None:
        on_page(self._document, self._update)

    def _update(self) -> None:
        with _Task.lock:
            status = self._status()
        if status and self._wanted:
            self._show(self._wanted[1], status)

    def _status(self) -> Status | None:
        task, key = self._task, self._wanted
        if task and task.key == key and self in task.watches:
            return task.status
        if task:
            task.watches.discard(self)
            if not task.watches and _Task.running.get(task.key) is task:
                task.waiting.add(self)  # in a drag, this keeps a page to one task at a time
                return Status()
        self._task = None
        if key is None:
            return None
        if (ready := CACHE.peek(*key)) is not None:
            return Status(ready, 1)
        if key not in _Task.running:
            if len(_Task.running) >= CONFIG.max_studies:
                return Status(None, 1, BUSY)
            _Task.running[key] = _Task(key)
            threading.Thread(target=_Task.running[key].run, daemon=True).start()
        self._task = _Task.running[key]
        self._task.watches.add(self)
        return self._task.status
