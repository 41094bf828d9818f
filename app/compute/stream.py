"""One view's requests for one result, of which the latest wins."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError

from minnorm_core import InputError, PrecisionError

from .calls import Call
from .plans import Plan, Run, Status
from .scheduler import SCHEDULER, Scheduler, Ticket, Unavailable, Visitor

BACKLOG = 0.01  # seconds; a request that follows another so closely was waiting behind it


class Stream[P: Plan]:
    """One plan runs at a time. When it ends it is shown, and the newest request starts.

    `show` gets each plan's news, and a status with no result when it has to be waited for.
    """

    def __init__(
        self, visitor: Visitor, show: Callable[[P, Status], None], scheduler: Scheduler = SCHEDULER
    ) -> None:
        self._visitor = visitor
        self._show = show
        self._scheduler = scheduler
        self._wanted: P | None = None
        self._agreed: P | None = None
        self._started: P | None = None
        self._run: Run | None = None
        self._rested_at = 0.0

    def request(self, plan: P) -> None:
        if plan == self._wanted:
            return
        self._wanted = plan
        if self._run:
            self._run.withdraw(patiently=True)
            self._started = None if plan == self._started else self._started
            self._scheduler.review()
        self._advance()
        self._rested_at = time.monotonic() + BACKLOG

    def agree(self) -> None:
        """To the cost of the plan that is waiting for it."""
        self._agreed = plan = self._wanted
        self._advance()
        if plan and self._run:
            self._show(plan, self._run.progress())

    def cancel(self) -> None:
        """The next request counts, even if it equals the last."""
        run = self._run
        self._run = None
        self._wanted = self._started = None
        if run:
            run.withdraw(patiently=False)
            self._scheduler.review()

    def _advance(self) -> None:
        if self._run:
            self._step(self._run)
        plan = self._wanted
        if self._run or plan is None or plan is self._started:
            return
        if not (self._visitor.can_wait or plan.is_cached(self._scheduler)):
            self._visitor.later(self._advance)
            return
        self._started = plan
        self._run = run = plan.start(self._scheduler, self._submit, time.monotonic() > self._rested_at)
        if not self._step(run):
            self._show(plan, run.progress())

    def _step(self, run: Run) -> bool:
        """Returns whether there was news."""
        plan = self._started
        try:
            status = run.step(agreed=plan == self._agreed)
        except CancelledError:
            status = None
            self._run = None
        except Exception as error:
            status = Status(share=1, failure=explanation(error))
            run.withdraw(patiently=False)
            if isinstance(error, Unavailable) and plan is self._wanted:
                self._wanted = None
        if status and status.share == 1:
            self._run = None
        if status and plan:
            self._show(plan, status)
        return status is not None

    def _submit(self, call: Call, here: bool = False) -> Ticket:
        ticket = self._scheduler.submit(self._visitor, call, here)
        if not ticket.done():
            ticket.add_done_callback(self._arrived)
        return ticket

    def _arrived(self, _: object) -> None:
        run = self._run
        if run is None or run.is_worth_a_step():
            self._visitor.later(self._advance)


def explanation(error: BaseException) -> str:
    if isinstance(error, InputError | PrecisionError):
        return str(error)
    logging.getLogger("minnorm").error("A call failed", exc_info=error)
    return "This could not be computed. Change any control to go on."
