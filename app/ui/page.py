"""What every view of one page shares: the state, the visitor, and the way to hand them a file."""

from collections.abc import Callable
from typing import Any

import panel as pn

from ..compute.calls import Call
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..session.lessons import Step
from ..session.links import own_tables
from ..session.setup import Setup
from ..session.state import State
from ..session.transfers import UPLOADS, packed_result
from .components import Browser
from .seat import Seat
from .sweeper import Sweeper
from .visitor import ServedVisitor, current_visitor


class Page:
    def __init__(self, state: State) -> None:
        self.state = state
        self.visitor = current_visitor()
        self.step: Step | None = None
        self.browser = Browser(css_classes=["browser"], served=isinstance(self.visitor, ServedVisitor))
        self.seat = Seat(state, self.visitor, self.browser)
        self.sweeper = Sweeper(self.browser, self.visitor)
        if self.browser.served:
            owner = id(self)
            pn.state.on_session_destroyed(lambda _: UPLOADS.release(owner))

    @property
    def only(self) -> tuple[str, ...]:
        """The parts that a lesson's step keeps; all, if empty."""
        return self.step.show if self.step else ()

    def has(self, part: str) -> bool:
        return not self.only or part in self.only

    def hold(self, kind: str, size: int) -> None:
        """Claim memory for an upload, or raise InputError. It is given back when the page closes."""
        UPLOADS.hold(id(self), kind, size)

    def hold_tables(self, setup: Setup) -> None:
        self.hold("tables", sum(table.X.nbytes + table.y.nbytes for table in own_tables(setup).values()))

    def run(self, then: Callable[[Any], None], function: Callable[..., Any], *args: Any) -> None:
        """A job that no later one replaces. A failure becomes a notice."""

        def got(_: Plan, status: Status) -> None:
            if status.failure:
                self.state.tell(status.failure)
            elif status.share == 1:
                then(*status.result)

        Stream(self.visitor, got).request(Together((Call(function, args, shared=False),)))

    def download(self, name: str, make: Callable[..., bytes | str], *args: Any) -> None:
        self.run(lambda packed: self.browser.download(name, packed), packed_result, make, *args)


class View(pn.viewable.Viewer):
    """One tab. It is built on first use, and computes only while it is shown."""

    def refresh(self) -> None:
        raise NotImplementedError

    def pause(self) -> None:
        raise NotImplementedError
