"""One class in one server process. It watches the store, and tells the pages that this process serves."""

import asyncio
import logging
import threading
import time
from collections import Counter
from contextlib import suppress
from contextvars import Context
from itertools import count
from typing import Protocol
from urllib.parse import parse_qsl

from minnorm_core import Dataset, InputError

from ..compute.scheduler import Visitor
from ..session import links
from ..session.setup import Setup
from ..session.transfers import unpack_tables
from .following import moved_slider
from .store import ATTENDANCE_COUNTS_FOR, STORE, Attendance, Lead, Member, Store

TICK = 0.02  # seconds between looks at the store
ROLL_CALL = 25  # ticks
REST = 0.6  # seconds for which a slider must stand before the students' pages are redrawn for it
BATCH = 4  # pages that are redrawn before other work gets a turn
CLEAR_OUT = 600  # seconds


class Seated(Protocol):
    visitor: Visitor
    member: Member | None
    is_following: bool

    def catch_up(self) -> None:
        """With the room as it is now."""

    def nudge(self, name: str, value: float) -> None:
        """Have the browser move a slider, if it has the frame."""


class Room:
    def __init__(self, code: str, store: Store = STORE) -> None:
        self.code = code
        self.lead: Lead | None = None  # None once the class has ended
        self.setup = Setup()
        self.votes: Counter[tuple[str, int]] = Counter()
        self.attendance = Attendance(0, 0)
        self.size = 0
        self.seats: set[Seated] = set()
        self._store = store
        self._lock = threading.RLock()
        self._tables: dict[str, Dataset] = {}
        self._version: object = None
        self._behind: dict[Seated, None] = {}  # in the order in which they will catch up
        self._not_before = 0.0
        self._reported = Attendance(0, 0), 0.0
        self.look()

    def look(self) -> None:
        """Take in any news from the store. Pages may call it from threads of their own."""
        with self._lock:
            if (version := self._store.version) != self._version:
                self._version = version
                self._take_in()

    def _take_in(self) -> None:
        lead, setup, votes = self.lead, self.setup, self.votes
        self.lead = self._store.lead(self.code)
        self.votes = self._store.votes(self.code)
        self.attendance = self._store.attendance(self.code)
        self.size = self._store.size(self.code)
        if self.lead and (lead is None or lead.query != self.lead.query):
            self.setup = self._read(self.lead.query)
        students = []
        for seat in list(self.seats):
            if seat.member and seat.member.is_teacher:
                seat.visitor.later(seat.catch_up)
            else:
                students.append(seat)
        has_new_bars = self.lead and self.lead.bars and votes != self.votes
        if self.lead != lead or has_new_bars:
            self._tell(students, moved_slider(setup, self.setup))

    async def watch(self) -> None:
        """Until the last page has gone."""
        for tick in count():
            try:
                if tick % ROLL_CALL == 0:
                    self._call_the_roll()
                self.look()
            except Exception:  # such as a full disk, which may pass
                logging.getLogger("minnorm").exception("A class could not be read")
                await asyncio.sleep(1)
            if not self.seats:
                del ROOMS[self.code]
                return
            await asyncio.sleep(0 if self._redraw_some() else TICK)

    def _read(self, query: str) -> Setup:
        given = dict(parse_qsl(query))
        if {given.get("table"), given.get("pin.table")} - {None, *self._tables}:
            packed = self._store.tables(self.code)
            self._tables = dict(zip(packed, unpack_tables(tuple(packed.values())), strict=True))
        return links.restore(given, self._tables).setup

    def _tell(self, students: list[Seated], moved: tuple[str, float] | None) -> None:
        """A drag reaches browsers as bare values, so that it costs one redrawing in all."""
        self._behind |= dict.fromkeys(students)
        self._not_before = time.monotonic() + REST if moved else 0
        for seat in students:
            if moved and seat.is_following:
                seat.nudge(*moved)

    def _redraw_some(self) -> bool:
        if time.monotonic() < self._not_before:
            return False
        with self._lock:
            for seat in list(self._behind)[:BATCH]:
                del self._behind[seat]
                seat.visitor.later(seat.catch_up)
        return bool(self._behind)

    def _call_the_roll(self) -> None:
        self.seats -= {seat for seat in list(self.seats) if not seat.visitor.is_present}
        students = [seat for seat in list(self.seats) if seat.member and not seat.member.is_teacher]
        following = {seat.member for seat in students if seat.is_following}
        own = Attendance(len(following), len({seat.member for seat in students}))
        last, until = self._reported
        if own != last or time.monotonic() > until:
            self._reported = own, time.monotonic() + ATTENDANCE_COUNTS_FOR / 3
            self._store.report(self.code, own)


ROOMS: dict[str, Room] = {}
_WATCHES: set[asyncio.Task[None]] = set()  # the loop holds its tasks only weakly


def enter(code: str, seat: Seated) -> Room:
    """On the server's event loop."""
    if code not in ROOMS:
        ROOMS[code] = Room(code)
        watch = asyncio.create_task(ROOMS[code].watch(), context=Context())
        _WATCHES.add(watch)
        watch.add_done_callback(_WATCHES.discard)
    ROOMS[code].seats.add(seat)
    return ROOMS[code]


def clear_out() -> None:
    """A server that has never had a class makes no file."""
    if STORE.path.exists():
        with suppress(InputError):  # whoever starts a class is told why
            STORE.clear_out()
