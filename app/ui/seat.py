"""One page's place in a class: leading it, following it, or exploring alone."""

import re
from collections.abc import Callable, Mapping
from urllib.parse import parse_qsl, urlencode

from minnorm_core import InputError

from ..classes.following import OWN_DRAWS, PERSONAL, as_seen, shared
from ..classes.room import ROOMS, Room, enter
from ..classes.store import STORE, Lead, Member
from ..compute.scheduler import Visitor
from ..figures.step import Poll
from ..hosting.config import CONFIG
from ..session import course, links
from ..session.display import Display
from ..session.setup import Setup
from ..session.state import State
from ..session.transfers import pack_table
from .components import Browser, Message

MAX_CODE = 20  # characters
SECRET = re.compile(r"[0-9a-f]{32}")
MAX_SHARED_NUMBERS = 20_000  # of an uploaded table
TOO_LARGE = (
    f"A table of over {MAX_SHARED_NUMBERS:,} numbers is not sent to the class, which stays where it was."
)


class Seat:
    """The browser names itself only once the page is up, so a seat has its code before its member."""

    def __init__(self, state: State, visitor: Visitor, browser: Browser) -> None:
        self.visitor = visitor
        self.code = ""
        self.room: Room | None = None
        self.member: Member | None = None
        self.is_following = False
        self.page_address = ""
        self.warning = ""  # for the teacher
        self.changed: Callable[[], None] = lambda: None
        self._state = state
        self._browser = browser
        self._secret = ""
        self._refusal = ""  # for a browser that is not a member already
        self._followed: Setup | None = None  # the set-up that the class last had here
        self._recalls = 0
        self._choices: dict[str, int] = {}  # by question
        browser.listen(self._received)

    @property
    def is_teacher(self) -> bool:
        return bool(self.member and self.member.is_teacher)

    def arrive(self, given: Mapping[str, str]) -> None:
        """By a link, which the state has taken. One with no settings but personal ones follows."""
        self.code = re.sub(r"[\s-]", "", given["class"][:MAX_CODE]).upper()
        self.is_following = (given.keys() & links.NAMES) <= set(PERSONAL)
        self.ask_for_name()
        try:
            STORE.knock(self.code, self.visitor.address)
        except InputError as error:
            self._refusal = str(error)
            return
        if "n" not in given:  # what the link does name was set while the connection was down
            room = ROOMS.get(self.code) or Room(self.code)
            self._followed = as_seen(room.setup, self._state.display, 0)
            self._state.become(self._followed.read(given)[0])

    def ask_for_name(self) -> None:
        self._browser.wants_name = True

    def start(self) -> None:
        if self._secret and not self.code:
            self.code = STORE.start(self._secret, self.visitor.address)
            self._refusal = ""
            self.visitor.later(self._sit)

    def leave(self, *notices: str) -> None:
        if self.room:
            self.room.seats.discard(self)
        self.code = self.warning = ""
        self.room = self.member = None
        self.is_following = False
        self._state.tell(*notices)
        self.changed()

    def end(self) -> None:
        if self.member:
            STORE.end(self.code, self.member)
        self.leave()

    def rejoin(self) -> None:
        self.is_following = True
        self._followed = None
        self.catch_up()

    def recall(self) -> None:
        if lead := self._lead():
            self._publish(lead._replace(recalls=lead.recalls + 1))

    def show_bars(self, question: str) -> None:
        if lead := self._lead():
            self._publish(lead._replace(bars=question))

    def toggle_own_draws(self) -> None:
        setup = self._state.setup
        if setup.display.view == OWN_DRAWS:
            here = course.place(setup)
            self._state.change(view=here.step.setup(here.revealed).setup.display.view if here else "explore")
        elif not setup.experiment.uses("seed"):
            self._state.tell(
                "Nothing is random with this sampler and no noise, so all draws would be the same."
            )
        else:
            self._state.change(view=OWN_DRAWS, draws=self._draws())

    def vote(self, here: course.Place, choice: int) -> None:
        """It counts for the class only while the class is at this question."""
        if here.revealed or not 0 <= choice < len(here.step.choices):
            return
        is_in_class = self.room and (theirs := course.place(self.room.setup)) and theirs.stage == here.stage
        if self.member and is_in_class:
            STORE.vote(self.code, here.question, self.member, choice)
        self._choices[here.question] = choice

    def poll(self, here: course.Place) -> Poll:
        chosen = self._choices.get(here.question)
        if not (self.room and self.room.lead):
            return Poll(chosen)
        counts = [self.room.votes[here.question, place] for place in range(len(here.step.choices))]
        theirs = course.place(self.room.setup)
        is_revealed = theirs and theirs.question == here.question and theirs.revealed
        are_shown = any(counts) and (is_revealed or self.room.lead.bars == here.question)
        if self.is_teacher:
            return Poll(None, counts if are_shown else None, sum(counts))
        return Poll(chosen, counts if are_shown else None)

    def query(self) -> str:
        """For the address bar. A follower's has no settings, so a reload follows too."""
        setup = self._state.setup
        if not self.code:
            return links.query(setup)
        if not self.is_following:
            return f"{urlencode({'class': self.code})}&{links.query(setup)}"
        own, usual = setup.display.as_text(), Display().as_text()
        return urlencode(
            {"class": self.code} | {name: own[name] for name in PERSONAL if own[name] != usual[name]}
        )

    def takes_address(self, query: str) -> bool:
        """After Back or Forward: whether it is a follower's address, which it then follows."""
        given = dict(parse_qsl(query))
        if not (self.member and not self.is_teacher and "class" in given and "n" not in given):
            return False
        self.rejoin()
        return True

    def noticed(self) -> None:
        """The state has changed. A teacher's change goes to the class, and a student's leaves it."""
        setup = shared(self._state.setup)
        if self._followed and setup == shared(self._followed):
            return
        if self.is_teacher:
            self._lead_to(setup)
        elif self._followed:
            self.is_following = False

    def catch_up(self) -> None:
        room = self.room
        if not (room and self.member):
            return
        room.look()
        if room.lead is None:
            self.leave("The class has ended.")
            return
        self.is_following |= room.lead.recalls != self._recalls and not self.is_teacher
        self._recalls = room.lead.recalls
        wanted = as_seen(room.setup, self._state.display, self.member.number)
        # A teacher's second window follows the first.
        is_led = self.is_following or (self.is_teacher and not self.warning)
        if is_led:
            self._followed = wanted
        if is_led and wanted != self._state.setup:
            self._state.become(wanted)
        elif self.is_teacher and wanted.display.view == OWN_DRAWS and wanted.display.draws < self._draws():
            self._state.change(draws=self._draws())
        else:
            self.changed()

    def nudge(self, name: str, value: float) -> None:
        self.visitor.later(lambda: self._browser.lead(name, value))

    def _received(self, message: Message) -> None:
        if message.action == "name" and not self._secret and SECRET.fullmatch(message.name):
            self._secret = message.name
            self.page_address = message.value
            if self.code:
                self.visitor.later(self._sit)

    def _sit(self) -> None:
        try:
            member = STORE.member(self.code, self._secret)
            if self._refusal and not member:
                raise InputError(self._refusal)
            self.member = member or STORE.join(self.code, self._secret)
        except InputError as error:
            self.leave(str(error))
            return
        self.room = room = enter(self.code, self)
        room.look()
        self._recalls = room.lead.recalls if room.lead else 0
        self._choices = STORE.choices_of(self.code, self.member)
        if self.is_teacher:
            if not self.is_following:
                self._lead_to(shared(self._state.setup))
            self.is_following = False
        self.catch_up()

    def _lead(self) -> Lead | None:
        return self.room.lead if self.room and self.is_teacher else None

    def _lead_to(self, setup: Setup) -> None:
        tables = links.own_tables(setup)
        self.warning = (
            TOO_LARGE
            if any(each.X.size + each.y.size > MAX_SHARED_NUMBERS for each in tables.values())
            else ""
        )
        if self.room and (lead := self._lead()) and not self.warning:
            self._followed = setup
            are_new = tables.keys() != links.own_tables(self.room.setup).keys()
            packed = {name: pack_table(table) for name, table in tables.items()} if are_new else None
            self._publish(lead._replace(query=links.query(setup)), packed)

    def _publish(self, lead: Lead, tables: Mapping[str, str] | None = None) -> None:
        assert self.member and self.room
        STORE.set_lead(self.code, self.member, lead, tables)
        self.room.look()

    def _draws(self) -> int:
        return min(max(self.room.size if self.room else 0, 1), CONFIG.max_draws)
