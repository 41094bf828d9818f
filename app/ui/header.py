"""The top of the page: the tabs, and the drawers that open from it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Protocol

from ..markup import Markup, button, html, menu
from ..session.display import OTHER_MODELS, QUESTIONS, VIEWS
from ..studies.opening import open_tab
from .classroom import ClassDrawer
from .components import Html, Message, Sheet, box
from .data import DataDrawer
from .lesson import LessonList
from .page import Page
from .share import ShareDrawer


class Drawer(Protocol):
    title: str

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        """`changed` draws it again, or closes it if given False."""

    def html(self) -> Markup: ...

    def received(self, message: Message) -> None: ...


DRAWERS: dict[str, type[Drawer]] = {
    "lessons": LessonList,
    "class": ClassDrawer,
    "data": DataDrawer,
    "share": ShareDrawer,
}


class Header:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._open = ""
        self._dismissed = ""  # the drawer whose button gets the focus back
        self._drawers: dict[str, Drawer] = {}
        self._sheet: Sheet | None = None
        self.bar = Html(css_classes=["header"])
        self.bar.listen(self._pressed)
        self.drawer = box("drawer")

    def refresh(self) -> None:
        display = self._page.state.display
        bar = _bar(display.view, display.mode, display.theme, self._open, self._dismissed)
        if bar != self.bar.html:
            self.bar.html = bar
        if self._open and self._sheet:
            drawer = self._drawers[self._open]
            close = button("×", "close", name="Close", focus=self._open)
            self._sheet.html = html(
                t'<section class="tray"><h2>{drawer.title}{close}</h2><div>{drawer.html()}</div></section>'
            )

    def _show(self, name: str, dismissed: str = "") -> None:
        self._open = name
        self._dismissed = dismissed
        if name:
            if name not in self._drawers:
                self._drawers[name] = DRAWERS[name](self._page, self._drawer_changed)
            self._sheet = Sheet()
            self._sheet.listen(self._pressed_in_drawer)
        self.refresh()
        self.drawer.objects = [self._sheet] if name and self._sheet else []

    def _drawer_changed(self, stays_open: bool) -> None:
        if stays_open:
            self.refresh()
        else:
            self._show("")

    def _pressed_in_drawer(self, message: Message) -> None:
        if message.action == "close":
            self._show("", dismissed=self._open)
        elif self._open:
            self._drawers[self._open].received(message)

    def _pressed(self, message: Message) -> None:
        state, name = self._page.state, message.name
        match message.action:
            case "view" if (view := name or message.value) in VIEWS:
                open_tab(state, view)
            case "drawer" if name in DRAWERS:
                self._show("" if name == self._open else name)
            case "theme":
                state.change(theme="light" if state.display.theme == "dark" else "dark")
            case "present":
                state.change(mode="full" if state.display.mode == "present" else "present")


@lru_cache(maxsize=256)
def _bar(view: str, mode: str, theme: str, drawer: str, dismissed: str) -> Markup:
    if mode == "embed":
        return Markup()
    groups = [
        t'<div role="group" aria-label="{question}"><small aria-hidden="true">{question}</small>'
        t"{[button(label, f'view {name}', pressed=name == view) for name, label in tabs.items()]}</div>"
        for question, tabs in QUESTIONS.items()
    ]
    choices = OTHER_MODELS if view in OTHER_MODELS else {view: "More studies"} | OTHER_MODELS
    others = menu(html(t"<small>What else?</small>"), "view", choices, view, name="More studies")
    groups.append(t'<div class="{"current" if view in OTHER_MODELS else "others"}">{others}</div>')
    drawers = [
        button(kind.title, f"drawer {name}", pressed=name == drawer, focus=name if name == dismissed else "")
        for name, kind in DRAWERS.items()
    ]
    present = button("Aa", "present", pressed=mode == "present", name="Large type for presenting")
    dark = button("◐", "theme", pressed=theme == "dark", name="Dark theme")
    return html(
        t"<header><h1>min<span>norm</span> <small>double descent, live</small></h1>"
        t'<nav aria-label="Views">{groups}</nav><div>{drawers}{present}{dark}</div></header>'
    )
