"""The top of the page: the tabs, and the drawers that open from it."""

from collections.abc import Callable
from typing import Protocol

from ..components import Html, Message, Sheet, box
from ..display import VIEWS
from ..markup import button
from .data import DataDrawer
from .lesson import LessonList
from .page import Page
from .share import ShareDrawer


class Drawer(Protocol):
    title: str

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        """`changed` draws it again, or closes it if given False."""

    def html(self) -> str: ...

    def received(self, message: Message) -> None: ...


DRAWERS: dict[str, type[Drawer]] = {"lessons": LessonList, "data": DataDrawer, "share": ShareDrawer}


class Header:
    def __init__(self, page: Page) -> None:
        self._page, self._state, self._open = page, page.state, ""
        self._dismissed = ""  # the drawer whose button gets the focus back
        self._drawers: dict[str, Drawer] = {}
        self._sheet: Sheet | None = None
        self.bar, self.drawer = Html(css_classes=["header"]), box("drawer")
        self.bar.listen(self._pressed)

    def refresh(self) -> None:
        display = self._state.display
        tabs = "".join(button(label, f"view {name}", name == display.view) for name, label in VIEWS.items())
        drawers = "".join(
            button(kind.title, f"drawer {name}", name == self._open, focus=name * (name == self._dismissed))
            for name, kind in DRAWERS.items()
        )
        looks = button("Aa", "present", display.mode == "present", "Large type for presenting")
        looks += button("◐", "theme", display.theme == "dark", "Dark theme")
        self.bar.html = (
            ""
            if display.mode == "embed"
            else (
                "<header><h1>min<span>norm</span></h1><nav"
                f' aria-label="Views">{tabs}</nav><div>{drawers}{looks}</div></header>'
            )
        )
        if self._open and self._sheet:
            drawer = self._drawers[self._open]
            close = button("×", "close", title="Close", focus=self._open)
            self._sheet.html = (
                f'<section class="tray"><h2>{drawer.title}{close}</h2><div>{drawer.html()}</div></section>'
            )

    def _show(self, name: str, dismissed: str = "") -> None:
        self._open, self._dismissed = name, dismissed
        if name and name not in self._drawers:
            self._drawers[name] = DRAWERS[name](
                self._page, lambda stay: self.refresh() if stay else self._show("")
            )
        if name:
            self._sheet = Sheet()
            self._sheet.listen(
                lambda m: self._show("", name) if m["action"] == "close" else self._drawers[name].received(m)
            )
        self.refresh()
        self.drawer.objects = [self._sheet] if name else []

    def _pressed(self, message: Message) -> None:
        (action, _, name), display = message["action"].partition(" "), self._state.display
        match action:
            case "view":
                self._state.change(view=name)
            case "drawer":
                self._show("" if name == self._open or name not in DRAWERS else name)
            case "theme":
                self._state.change(theme="light" if display.theme == "dark" else "dark")
            case "present":
                self._state.change(mode="full" if display.mode == "present" else "present")
