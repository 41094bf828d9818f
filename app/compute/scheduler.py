"""The one scheduler. It shares the cores fairly between visitors, and stops what nobody wants.

Quick calls have workers of their own, so they never wait behind long ones. Long calls run at the
lowest priority, and spare ones start only when no quick one is left. In each row, the visitor who
has lately had least goes first.
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain

from minnorm_core import InputError

from ..hosting.config import CONFIG, MEGABYTE
from . import workers
from .cache import Cache
from .calls import Call, Effort, Outcome
from .workers import Died, Worker

OVERRUN = 1.5  # seconds after which a quick call is taken for a long one
GRACE = 0.3  # seconds for which an unwanted call may run, since a new worker has cold caches
HALF_LIFE = 10  # seconds in which the memory of a visitor's use halves
NICENESS = {Effort.QUICK: 5, Effort.LONG: 19, Effort.SPARE: 19}  # of each row's workers


class Unavailable(InputError):
    """A failure that trying again may cure."""


class Visitor:
    """Whoever asks for results. This one is a script or a notebook, and is always there."""

    address = ""  # on the network

    def __init__(self) -> None:
        self._used = 0.0
        self._charged_at = 0.0

    @property
    def is_present(self) -> bool:
        return True

    @property
    def can_wait(self) -> bool:
        """False while a page is still being built, since it may never be opened."""
        return True

    def later(self, callback: Callable[[], None]) -> None:
        """From any thread, run `callback` where it may touch this visitor's page."""
        callback()

    def after(self, seconds: float, callback: Callable[[], None]) -> None:
        """The same after a pause, if there is an event loop to time it."""
        self.later(callback)

    @property
    def used(self) -> float:
        """Seconds of workers' time, of which the older count less."""
        return self._used * 0.5 ** ((time.monotonic() - self._charged_at) / HALF_LIFE)

    def charge(self, seconds: float) -> None:
        self._used = self.used + seconds
        self._charged_at = time.monotonic()


class Ticket(Future[Outcome]):
    """One visitor's claim on a call's outcome. Cancel it, or give it a deadline, to withdraw."""

    def __init__(self, visitor: Visitor) -> None:
        super().__init__()
        self.visitor = visitor
        self.deadline = math.inf

    @property
    def is_stale(self) -> bool:
        return self.cancelled() or time.monotonic() > self.deadline or not self.visitor.is_present

    def settle(self, answer: Outcome | Exception) -> None:
        with suppress(InvalidStateError):  # it was cancelled this very moment
            self.set_exception(answer) if isinstance(answer, Exception) else self.set_result(answer)


@dataclass(eq=False)
class _Task:
    key: Hashable
    call: Call
    row: Effort
    payer: Visitor
    tickets: list[Ticket] = field(default_factory=list)
    has_died: bool = False

    @property
    def allowance(self) -> float:
        """Seconds for which it may run in its row."""
        if not self.tickets:
            return GRACE
        return OVERRUN if self.row is Effort.QUICK else math.inf

    def charge(self, seconds: float) -> None:
        if self.row is not Effort.SPARE:  # or a visitor's sweeps would delay their next seed
            self.payer.charge(seconds)


class Scheduler:
    """Until it is started, as in a notebook, calls run in the caller."""

    def __init__(self, cache: Cache, cores: int, max_tasks: int, max_long: int) -> None:
        self.cache = cache
        self.cores = cores
        self._max_tasks = max_tasks
        self._max_long = max(max_long, cores)
        self._tasks: dict[Hashable, _Task] = {}
        self._running: dict[_Task, Worker] = {}
        self._idle: dict[Effort, list[Worker]] = {row: [] for row in NICENESS}
        self._lock = threading.Lock()
        self._started = False

    def prepare(self) -> None:
        workers.prepare()

    def start(self) -> None:
        with self._lock:
            self._started = True
            for row, idle in self._idle.items():
                idle.extend(self._new_worker(row) for _ in range(min(self._room(row), self.cores, 2)))

    def stop(self) -> None:
        with self._lock:
            self._started = False
            for worker in chain(self._running.values(), *self._idle.values()):
                worker.kill()
            tickets = [ticket for task in self._tasks.values() for ticket in task.tickets]
            self._tasks = {}
            self._running = {}
            self._idle = {row: [] for row in NICENESS}
        for ticket in tickets:
            ticket.cancel()

    def submit(self, visitor: Visitor, call: Call, here: bool = False) -> Ticket:
        """With `here`, a call that is not cached runs in this thread."""
        ticket = Ticket(visitor)
        if call.shared and (outcome := self.cache.get(call)):
            ticket.settle(outcome)
        elif here or not self._started:
            ticket.settle(self._run_here(call))
        elif self._enqueue(call, ticket):
            self.review()
        else:
            ticket.settle(
                Unavailable("The server has too much work queued. Change any control to try again.")
            )
        return ticket

    def review(self) -> None:
        """Drop what nobody wants, move back what overruns, and start what there is room for."""
        with self._lock:
            stale = [ticket for task in list(self._tasks.values()) for ticket in self._prune(task)]
            for row, idle in self._idle.items():
                while task := self._next(row):
                    self._running[task] = idle.pop() if idle else self._new_worker(row)
                    self._running[task].run(task.call)
        for ticket in stale:
            ticket.cancel()

    def _run_here(self, call: Call) -> Outcome | Exception:
        try:
            outcome = call.run()
        except Exception as error:
            return error
        if call.shared:
            self.cache.put(call, outcome)
        return outcome

    def _enqueue(self, call: Call, ticket: Ticket) -> bool:
        key = call if call.shared else ticket
        with self._lock:
            if key not in self._tasks:
                if len(self._tasks) >= self._max_tasks:
                    return False
                row = Effort.QUICK if call.effort is Effort.INSTANT else call.effort
                self._tasks[key] = _Task(key, call, row, ticket.visitor)
            self._tasks[key].tickets.append(ticket)
        return True

    def _prune(self, task: _Task) -> list[Ticket]:
        """Returns the tickets that it has taken from the task."""
        stale = [ticket for ticket in task.tickets if ticket.is_stale]
        task.tickets = [ticket for ticket in task.tickets if ticket not in stale]
        worker = self._running.get(task)
        if worker is None:
            if task.tickets:
                task.payer = min((ticket.visitor for ticket in task.tickets), key=lambda each: each.used)
        elif worker.seconds > task.allowance:
            task.charge(worker.seconds)
            self._running.pop(task).kill()
            task.row = Effort.LONG
        if not task.tickets and task not in self._running:
            del self._tasks[task.key]
        return stale

    def _room(self, row: Effort) -> int:
        if row is Effort.SPARE:
            return max(self.cores - 1, 1)  # one core stays free for the server itself
        return self.cores if row is Effort.QUICK else self._max_long

    def _next(self, row: Effort) -> _Task | None:
        """Beyond one long call for each core, a visitor who has none running still gets one."""
        busy = Counter(task.payer for task in self._running if task.row is row)
        if busy.total() >= self._room(row):
            return None
        if row is Effort.SPARE and any(task.row is Effort.QUICK for task in self._tasks.values()):
            return None
        waiting = [
            task
            for task in self._tasks.values()
            if task.row is row and task not in self._running
            if busy.total() < self.cores or not busy[task.payer]
        ]
        # Read once for each visitor: it fades with time, so their last call would seem to come first.
        used = {task.payer: task.payer.used for task in waiting}
        return min(waiting, key=lambda task: (busy[task.payer], used[task.payer]), default=None)

    def _new_worker(self, row: Effort) -> Worker:
        return Worker(NICENESS[row], self.review, self._answered)

    def _answered(self, worker: Worker, answer: Outcome | Exception) -> None:
        with self._lock:
            task = next((task for task, each in self._running.items() if each is worker), None)
            if task is None:  # it was killed, or died while idle
                self._idle = {
                    kind: [each for each in idle if each is not worker] for kind, idle in self._idle.items()
                }
                return
            del self._running[task]
            tickets = self._after_death(task) if isinstance(answer, Died) else self._end(task, worker, answer)
        self.review()
        if isinstance(answer, Died):
            answer = Unavailable("This was stopped, perhaps for lack of memory. Change any control to go on.")
        for ticket in tickets:
            ticket.settle(answer)

    def _after_death(self, task: _Task) -> list[Ticket]:
        """The worker may have died of something else, so a task gets a second one."""
        if task.has_died:
            return self._tasks.pop(task.key).tickets
        task.has_died = True
        return []

    def _end(self, task: _Task, worker: Worker, answer: Outcome | Exception) -> list[Ticket]:
        if isinstance(answer, Outcome):
            task.charge(answer.seconds)
            if task.call.shared:
                self.cache.put(task.call, answer)
        idle = self._idle[task.row]
        idle.append(worker)
        if len(idle) > self.cores:
            idle.pop(0).kill()
        return self._tasks.pop(task.key).tickets


SCHEDULER = Scheduler(
    Cache(CONFIG.cache_mb * MEGABYTE),
    max(CONFIG.cores // CONFIG.workers, min(CONFIG.cores, 2)),
    CONFIG.max_jobs,
    CONFIG.max_studies,
)
