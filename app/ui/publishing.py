"""The part of the Share drawer that makes a page with no server, or an animation."""

from collections.abc import Callable

from minnorm_core import InputError

from ..compute.plans import Plan, Series, Status
from ..compute.stream import Stream
from ..markup import Markup, button, html
from ..publish import VARIABLE, animation
from ..publish.page import Publication, megabytes
from .components import Message
from .page import Page
from .progress import progress

MAX_TYPED = 200  # characters
LABELS = {"seed": "More seeds", "s": "More values of s", "noise": "More noise levels"}
EXAMPLES = {"seed": "1, 2, 3", "s": "1, 2", "noise": "0.05, 0.2"}


class Publisher:
    def __init__(self, page: Page, changed: Callable[[], None]) -> None:
        self._page = page
        self._changed = changed
        self._texts = dict.fromkeys(VARIABLE, "")
        self._file = ""  # that is being made
        self._status = Status()
        self._stream = Stream(page.visitor, self._got)

    def html(self) -> Markup:
        is_lesson = bool(self._page.state.display.lesson)
        try:
            publication = self._publication()
            publication.plan()
            size = t"One file of about {megabytes(publication.expected_bytes)}, which needs no server."
        except InputError as error:
            size = t'<span class="warning">{error}</span>'
        fields = [
            t'<label>{LABELS[name]}<input data-action="values {name}" value="{text}"'
            t' maxlength="{MAX_TYPED}" placeholder="such as {EXAMPLES[name]}"></label>'
            for name, text in self._texts.items()
        ]
        more = t'<details><summary>Add menus of values</summary><div class="fields">{fields}</div></details>'
        buttons = (
            button("Lesson as a web page" if is_lesson else "Web page", "publish"),
            button("GIF", "animate"),
        )
        actions = t"Making {self._file} {progress([self._status])}" if self._file else buttons
        return html(t'<h3>Publish</h3><p>{size}</p>{not is_lesson and more}<p class="buttons">{actions}</p>')

    def received(self, message: Message) -> None:
        state = self._page.state
        with state.refusing():
            match message.action:
                case "values" if message.name in self._texts:
                    self._texts[message.name] = message.value[:MAX_TYPED]
                case "publish":
                    self._start("minnorm.html", self._publication().plan())
                case "animate":
                    self._start("minnorm.gif", animation.plan(state.setup))
                case "agree":
                    self._stream.agree()
                case "cancel":
                    self._stop()

    def _publication(self) -> Publication:
        setup = self._page.state.setup
        return Publication.of(setup, {} if setup.display.lesson else self._texts)

    def _start(self, file: str, plan: Series) -> None:
        self._stop()
        self._file = file
        self._status = Status()
        self._stream.request(plan)

    def _stop(self) -> None:
        self._file = ""
        self._stream.cancel()

    def _got(self, plan: Plan, status: Status) -> None:
        self._status = status
        if status.failure:
            self._page.state.tell(status.failure)
        elif status.share == 1:
            self._page.download(self._file, bytes, status.result)
        if status.share == 1:
            self._stop()
        self._changed()
