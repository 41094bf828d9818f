"""What a view asks for: a few calls together, or a long series of them."""

import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from .calls import Call, Effort, Outcome
from .scheduler import Scheduler, Ticket

PATIENCE = 0.5  # seconds for which a superseded request may still finish, so that plots follow a drag
PAUSE = 0.25  # seconds between partial results
ASK_FROM = 60  # seconds of work from which a visitor must agree to it
TRIAL = 2  # seconds of work before the rest is estimated, since the first parts meet cold caches
QUICK_SUMMARY = 100  # parts


class Status(NamedTuple):
    result: Any = None  # partial while share < 1
    share: float = 0
    seconds_left: float = 0
    needs_consent: bool = False
    failure: str = ""


class Submit(Protocol):
    def __call__(self, call: Call, here: bool = False) -> Ticket: ...


class Run(Protocol):
    """One plan under way."""

    def step(self, agreed: bool) -> Status | None:
        """Take in what has arrived. Returns any news, and raises what a call raised."""

    def withdraw(self, patiently: bool) -> None: ...

    def is_worth_a_step(self) -> bool: ...

    def progress(self) -> Status: ...


@dataclass(frozen=True)
class Together:
    """Its result is a tuple with the value of each call."""

    calls: tuple[Call, ...]

    def is_cached(self, scheduler: Scheduler) -> bool:
        return all(call.shared and scheduler.cache.get(call) for call in self.calls)

    def start(self, scheduler: Scheduler, submit: Submit, rested: bool) -> Run:
        """A last instant call runs on the spot if the others are known, unless requests are piling up."""
        *others, last = self.calls
        tickets = [submit(call) for call in others]
        here = rested and last.effort is Effort.INSTANT and all(ticket.done() for ticket in tickets)
        return _Gathering([*tickets, submit(last, here)])


@dataclass(frozen=True)
class Series:
    """One call with each of many last arguments. `summary` is called with the values so far."""

    call: Call
    arguments: Sequence[Hashable]
    summary: Call
    has_partial_results: bool = True

    def is_cached(self, scheduler: Scheduler) -> bool:
        return scheduler.cache.get(self) is not None

    def start(self, scheduler: Scheduler, submit: Submit, rested: bool) -> Run:
        return _Working(self, scheduler, submit)

    def result(self, each: Callable[..., Iterable[Outcome]] = map) -> Any:
        """Without the scheduler. `each` may be an executor's map."""
        outcomes = each(Call.run, [_with(self.call, argument) for argument in self.arguments])
        return _with(self.summary, [outcome.value for outcome in outcomes]).run().value


type Plan = Together | Series


class _Gathering:
    def __init__(self, tickets: list[Ticket]) -> None:
        self._tickets = tickets
        self._started = time.monotonic()

    def is_worth_a_step(self) -> bool:
        return all(ticket.done() for ticket in self._tickets)

    def progress(self) -> Status:
        return Status()

    def step(self, agreed: bool) -> Status | None:
        if not self.is_worth_a_step():
            return None
        return Status(tuple(ticket.result().value for ticket in self._tickets), share=1)

    def withdraw(self, patiently: bool) -> None:
        for ticket in self._tickets:
            if patiently:
                ticket.deadline = self._started + PATIENCE
            else:
                ticket.cancel()


class _Working:
    def __init__(self, series: Series, scheduler: Scheduler, submit: Submit) -> None:
        self._series = series
        self._scheduler = scheduler
        self._submit = submit
        self._queued: deque[Ticket] = deque()
        self._values: list[Any] = []
        self._seconds = 0.0
        self._summary: Ticket | None = None
        self._summarised = 0  # values
        self._next_summary = 0.0
        self._withdrawn = False

    def is_worth_a_step(self) -> bool:
        return True

    def progress(self) -> Status:
        return self._status(None, is_held=False)

    def step(self, agreed: bool) -> Status | None:
        if (known := self._scheduler.cache.get(self._series)) is not None:
            self.withdraw(patiently=False)
            return Status(known, share=1)
        if self._withdrawn:
            raise CancelledError
        is_held = self._collect(agreed)
        is_complete = len(self._values) == len(self._series.arguments)
        if not (is_complete or self._series.has_partial_results):
            return self._status(None, is_held)
        is_due = is_complete or is_held or time.monotonic() >= self._next_summary
        news = None
        while True:
            if self._summary is None and is_due and len(self._values) > self._summarised:
                self._summarise()
            if not (self._summary and self._summary.done()):
                return news or (self._status(None, is_held) if is_held else None)
            news = self._status(self._take_summary(), is_held)

    def withdraw(self, patiently: bool) -> None:
        self._withdrawn = True
        for ticket in filter(None, (*self._queued, self._summary)):
            ticket.cancel()

    @property
    def _seconds_left(self) -> float:
        left = len(self._series.arguments) - len(self._values)
        return self._seconds / max(len(self._values), 1) * left / self._scheduler.cores

    def _collect(self, agreed: bool) -> bool:
        """Take finished parts in order and queue more. Returns whether it is held for consent."""
        series = self._series
        while True:
            if not agreed and self._seconds > TRIAL and self._seconds_left > ASK_FROM:
                while self._queued:
                    self._queued.pop().cancel()
                return True
            place = len(self._values) + len(self._queued)
            if self._queued and self._queued[0].done():
                value, seconds = self._queued.popleft().result()
                self._values.append(value)
                self._seconds += seconds
            elif place < len(series.arguments) and len(self._queued) < 3 * self._scheduler.cores:
                self._queued.append(self._submit(_with(series.call, series.arguments[place])))
            else:
                return False

    def _summarise(self) -> None:
        self._summarised = len(self._values)
        effort = Effort.QUICK if self._summarised <= QUICK_SUMMARY else Effort.LONG
        call = _with(self._series.summary, list(self._values))
        self._summary = self._submit(replace(call, effort=effort, shared=False))

    def _take_summary(self) -> Any:
        assert self._summary
        value, seconds = self._summary.result()
        self._summary = None
        self._next_summary = time.monotonic() + max(PAUSE, 8 * seconds)
        if self._summarised == len(self._series.arguments):
            self._scheduler.cache.put(self._series, value)
        return value

    def _status(self, result: Any, is_held: bool) -> Status:
        total = len(self._series.arguments)
        share = self._summarised / total if result is not None else min(len(self._values), total - 1) / total
        return Status(result, share, self._seconds_left, is_held)


def _with(call: Call, argument: Any) -> Call:
    return replace(call, args=(*call.args, argument))
