"""The page: a header, the controls, and the view they drive."""

from html import escape
from typing import Any

import panel as pn

from . import saved, url
from .components import LAYOUT, Html, Message, box, fill
from .jobs import HEAVY, Latest
from .markup import button
from .setups import Setup
from .state import State
from .views.controls import Controls
from .views.explore import Explore
from .views.header import Header
from .views.lesson import LessonBand, current, go_to, on_view
from .views.page import Page, View
from .views.study import StudyView

NO_TABLE = (
    "This link was made with an uploaded table, which a link cannot carry. Upload it under “Your data”."
)


class Dashboard(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self._page = state, Page(state)
        self._header = Header(self._page)
        self._lesson: LessonBand | None = None
        self._views: dict[str, View] = {}
        self._shown: Setup | None = None
        self._stage, self._notices = box("stage"), Html(css_classes=["notices"])
        self._notices.listen(lambda message: state.tell())
        self._stashing = Latest[str](self._page.browser.stash, state.tell, shared=False)
        self._resuming = Latest[Setup](self._resume, state.tell, shared=False)
        self._page.browser.listen(self._offered_table)
        parts = (
            self._header.bar,
            self._header.drawer,
            Controls(state),
            self._stage,
            self._notices,
            self._page.browser,
        )
        self._root = box("page", *parts)
        state.follow(self._sync)

    @classmethod
    def from_link(cls, given: dict[str, str]) -> Dashboard:
        setup, problems = url.restore(given)
        state = State(setup=setup)
        # A short link to a lesson leaves the settings to it.
        if "n" not in given and (found := current(state)):
            display = setup.display
            go_to(state, display.lesson, found[0], display.step, display.answer == "shown")
        state.tell(*(f"Part of the link was ignored. {problem}" for problem in problems))
        return cls(state)

    def __panel__(self) -> pn.Column:
        return self._root

    def _sync(self) -> None:
        setup, before, self._shown = self.state.setup, self._shown, self.state.setup
        lines = "".join(f"<p>{escape(notice)}</p>" for notice in self.state.notices)
        close = button("×", "dismiss", title="Dismiss")
        self._notices.html = (
            f'<div class="notice" role="alert"><div>{lines}</div>{close}</div>' if lines else ""
        )
        if before and before.display.view != setup.display.view:
            self._views[before.display.view].pause()
        if (name := setup.display.view) not in self._views:
            self._views[name] = Explore(self._page) if name == "explore" else StudyView(self._page, name)
        if rearranged := not before or before.display != setup.display:
            self._page.step = on_view(self.state)
        self._views[name].refresh()
        self._header.refresh()
        if rearranged:
            self._arrange(self._views[name])
        self._page.browser.query = url.query(setup)
        if (
            before
            and before.experiment.data != setup.experiment.data
            and url.texts(setup).get("data") == url.OWN_DATA
        ):
            self._stashing.request(HEAVY, saved.save, Setup(setup.experiment))

    def _arrange(self, view: View) -> None:
        parts: list[Any] = [view.__panel__()]
        style = self.state.display.look.css()
        if self.state.display.lesson:
            self._lesson = self._lesson or LessonBand(self.state)
            self._lesson.refresh()
            parts.insert(0, self._lesson.__panel__())
        if step := self._page.step:
            style += f":host{{--watch-{step.watch}:2px;--order-{step.watch}:-1;--controls:static}}"
        fill(self._stage, parts)
        self._root.stylesheets = [LAYOUT, style]

    def _offered_table(self, message: Message) -> None:
        """After a reload, the browser hands back the table that this tab had uploaded."""
        if message["value"]:
            self._resuming.request(HEAVY, saved.load, message["value"])
        else:
            self.state.tell(NO_TABLE)

    def _resume(self, stashed: Setup) -> None:
        self.state.become(self.state.setup.changed(data=stashed.experiment.data))
