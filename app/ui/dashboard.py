"""The page: a header, the controls, and the view they drive."""

from collections.abc import Mapping
from functools import partial
from typing import Any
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
from .components import Html, Message, box, fill
from .controls import Controls
from .explore import Explore
from .header import Header
from .lesson import LessonBand
from .page import Page, View
from .study import StudyView


class Dashboard(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._page = page = Page(state)
        self.visitor = page.visitor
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
            Controls(state),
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
        return cls(state)

    def __panel__(self) -> pn.Column:
        return self._root

    def _sync(self) -> None:
        setup, before = self.state.setup, self._shown
        self._shown = setup
        self._show_notices()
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
        self._header.refresh()
        if is_rearranged:
            self._arrange(self._views[name])
        self._page.browser.query = links.query(setup)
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

    def _arrange(self, view: View) -> None:
        display = self.state.display
        parts: list[Any] = [view.__panel__()]
        if display.lesson:
            self._lesson = self._lesson or LessonBand(self.state)
            self._lesson.refresh()
            parts.insert(0, self._lesson.__panel__())
        fill(self._stage, parts)
        self._root.stylesheets = [LAYOUT, page_style(display, self._page.step)]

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
        with self.state.refusing():
            follow_link(self.state, dict(parse_qsl(query)), known, self._page.hold_tables)
        self._page.browser.opened = count
