"""The page: a header, the controls, and the view they drive."""

from collections.abc import Mapping
from functools import partial
from urllib.parse import parse_qsl

import panel as pn

from minnorm_core import Dataset

from ..compute.calls import Call
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..figures.styles import LAYOUT, page_style
from ..markup import button, html
from ..session import course, links
from ..session.setup import Setup
from ..session.state import State
from ..session.transfers import pack_table, unpack_tables
from ..studies import study
from ..studies.opening import follow_link
from .classroom import ClassStrip
from .components import Html, Message, box, fill
from .controls import Controls
from .explore import Explore
from .header import Header
from .lesson import LessonBand
from .page import Page, View
from .study import StudyView


class Dashboard(pn.viewable.Viewer):
    def __init__(self, state: State, link: Mapping[str, str] = frozendict()) -> None:
        super().__init__()
        self.state = state
        self._page = page = Page(state)
        self.visitor = page.visitor
        if link.get("class"):
            page.seat.arrive(link)
        page.seat.changed = self._show_class
        self._strip: ClassStrip | None = None
        self._header = Header(page)
        self._lesson: LessonBand | None = None
        self._views: dict[str, View] = {}
        self._shown: Setup | None = None
        self._kept: set[str] = set()  # ids of the tables that the browser has
        self._opening = Stream(page.visitor, self._got_tables)
        self._to_open: tuple[str, int] = "", 0
        self._stage = box("stage")
        self._notices = Html(css_classes=["notices"])
        self._notices.listen(lambda message: state.tell())
        page.browser.listen(self._open)
        parts = (
            self._header.bar,
            self._header.drawer,
            Controls(page),
            self._stage,
            self._notices,
            page.browser,
        )
        self._root = box("page", *parts)
        state.follow(self._sync)

    @classmethod
    def from_link(cls, given: Mapping[str, str]) -> Dashboard:
        state = State()
        follow_link(state, given, {})
        if given.get("table") or given.get("pin.table"):  # the browser may have it, and is about to say
            state.tell()
        return cls(state, given)

    def __panel__(self) -> pn.Column:
        return self._root

    def _sync(self) -> None:
        setup, before = self.state.setup, self._shown
        self._shown = setup
        self._page.seat.noticed()
        self._show_notices()
        self._keep_tables(setup)
        name = setup.display.view
        if before and before.display.view != name:
            self._views[before.display.view].pause()
            self._page.sweeper.offer(None)
        if name not in self._views:
            tab = study(name)
            self._views[name] = StudyView(self._page, name, tab) if tab else Explore(self._page)
        is_rearranged = not before or before.display != setup.display
        if is_rearranged:
            self._page.step = course.step_on_view(setup)
        self._views[name].refresh()
        if is_rearranged:
            self._root.stylesheets = [LAYOUT, page_style(setup.display, self._page.step)]
        self._show_class()

    def _keep_tables(self, setup: Setup) -> None:
        """Before any plot is asked for, since a reload would lose a table that the browser has not got."""
        for table_id, table in links.own_tables(setup).items():
            if table_id not in self._kept:
                self._kept.add(table_id)
                self._page.run(partial(self._page.browser.keep, table_id), pack_table, table)

    def _show_notices(self) -> None:
        lines = [t"<p>{notice}</p>" for notice in self.state.notices]
        close = button("×", "dismiss", name="Dismiss")
        notices = html(t'<div class="notice" role="alert"><div>{lines}</div>{close}</div>') if lines else ""
        if notices != self._notices.html:
            self._notices.html = notices

    def _show_class(self) -> None:
        """All that depends on the class as well as on the set-up."""
        display = self.state.display
        bands: list[ClassStrip | LessonBand] = []
        if self._page.seat.code:
            self._strip = self._strip or ClassStrip(self._page)
            bands.append(self._strip)
        if display.lesson:
            self._lesson = self._lesson or LessonBand(self._page)
            bands.append(self._lesson)
        for part in (*bands, self._header):
            part.refresh()
        fill(self._stage, [*(band.__panel__() for band in bands), self._views[display.view].__panel__()])
        self._page.browser.query = self._page.seat.query()

    def _open(self, message: Message) -> None:
        """After Back, Forward or a reload, the browser sends its address and any tables that it names."""
        if message.action != "open":
            return
        self._to_open = message.value, int(message.numbers[0])
        self._opening.cancel()
        if message.files:
            self._opening.request(Together((Call(unpack_tables, (message.files,), shared=False),)))
        else:
            self._become_address([])

    def _got_tables(self, plan: Plan, status: Status) -> None:
        if status.share == 1:
            self._opening.cancel()  # it holds the files
            self._become_address(status.result[0] if status.result else [])

    def _become_address(self, tables: list[Dataset]) -> None:
        query, count = self._to_open
        known = links.own_tables(self.state.setup) | {links.table_id(table): table for table in tables}
        self._kept.update(known)
        if not self._page.seat.takes_address(query):
            with self.state.refusing():
                follow_link(self.state, dict(parse_qsl(query)), known, self._page.hold_tables)
        self._page.browser.opened = count
