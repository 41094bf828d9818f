"""The view of one study: its claim, its progress and its figures."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import panel as pn

from minnorm_core import InputError

from ..compute.plans import Plan, Status
from ..compute.stream import Stream, explanation
from ..figures.error import pin_label
from ..figures.pinned import with_pinned
from ..markup import Markup, button, html, rich
from ..session.setup import Setup
from ..studies.base import Part, Study
from .card import Card
from .components import Html, Message, box, fill
from .gestures import Pointer, set_p
from .page import Page, View
from .player import Player
from .tools import pin_button

PLACES = "first", "second", "third", "fourth"
SHOWN_FROM = 10  # seconds left


class PartView:
    """One part's card, and how far its computation is."""

    def __init__(self, page: Page, part: Part, place: str, on_progress: Callable[[], None]) -> None:
        self.part = part
        self.place = place
        self.card = Card(page, place, self._tapped)
        self.stream = Stream(page.visitor, self._got)
        self.status = Status()
        self._pin = Stream(page.visitor, self._got_pin)
        self._pin_plan: Plan | None = None
        self._pinned: Any = None  # its result
        self._page = page
        self._state = page.state
        self._on_progress = on_progress
        self._plan: Plan | None = None
        self._news = 0  # counts the results and failures that have come
        self._drawn: object = None

    def refresh(self, start: bool) -> None:
        try:
            plan = self.part.plan(self._state.setup)
        except InputError as error:
            self.stream.cancel()
            self._plan = None
            self.status = Status(share=1, failure=str(error))
            self._news += 1
        else:
            if plan != self._plan:
                self._plan = plan
                self.status = Status()
            if start:
                self.stream.request(plan)
                self._ask_for_pin()
        self._draw()

    def stop(self) -> None:
        self.stream.cancel()
        self._pin.cancel()

    def _ask_for_pin(self) -> None:
        setup = self._state.setup
        plan = None
        if setup.pinned and self.part.pins and self.part.applies(setup.pinned):
            with suppress(InputError):  # this study has nothing to show of it
                plan = self.part.plan(replace(setup, experiment=setup.pinned))
        if plan != self._pin_plan:
            self._pin.cancel()
            self._pin_plan = plan
            self._pinned = None
            self._news += 1
        if plan:
            self._pin.request(plan)

    def _got_pin(self, plan: Plan, status: Status) -> None:
        if status.result is not None:
            self._pinned = status.result
            self._news += 1
            self._draw()

    def is_at(self, setup: Setup) -> bool:
        """Whether it is these settings that it computes."""
        try:
            return self.part.plan(setup) == self._plan
        except InputError:
            return self._plan is None

    def cancel(self) -> None:
        self.stop()
        self.card.wait(False)
        if self.status.result is None and not self.status.failure:
            self._drawn = None
            self.card.clear("Cancelled.")

    def _got(self, plan: Plan, status: Status) -> None:
        if plan != self._plan:
            return
        is_no_news = status.result is None and not status.failure
        self.status = status._replace(result=self.status.result) if is_no_news else status
        self._news += not is_no_news
        self._draw()
        self._on_progress()

    def _draw(self) -> None:
        """The marker, the current s or the theme may have changed, even if the result has not."""
        result, failure = self.status.result, self.status.failure
        inputs = self._news, self._state.experiment, self._state.display.look, self._page.only
        if result is None and not failure:
            self._drawn = None
            self.card.wait()
        elif inputs != self._drawn:
            self._drawn = inputs
            if failure:
                self.card.fail(failure)
            else:
                self._show(result)

    def _show(self, result: Any) -> None:
        try:
            figure = self.part.draw(result, self._state.experiment)
            if self._pinned is not None and (pinned := self._state.setup.pinned):
                label = "before" if self._page.only else pin_label(pinned, self._state.experiment)
                figure = with_pinned(figure, self.part.draw(self._pinned, pinned), self.part.pins, label)
        except Exception as error:
            self.card.fail(explanation(error))
            return
        # In a lesson, the finding would answer the question.
        self.card.show(replace(figure, note="") if self._page.only else figure)

    def _tapped(self, tap: Message) -> None:
        x, y, *_ = Pointer(*tap.numbers)
        if self.part.across == "p":
            set_p(self._state, tap, **self.part.tap(y))
        else:
            self._state.change(**{self.part.across: round(x)})


class StudyView(View):
    def __init__(self, page: Page, name: str, study: Study) -> None:
        super().__init__()
        self._page = page
        self._name = name
        self._study = study
        self._parts = [
            PartView(page, part, place, self._describe)
            for part, place in zip(self._study.parts, PLACES, strict=False)
        ]
        self._shown: list[PartView] = []
        self._is_cancelled = False
        self._player = Player(page, self._describe)
        self._claim = Html(css_classes=["strip"])
        self._claim.listen(self._pressed)
        self._grid = box("figures")
        self._box = box("view study")

    def __panel__(self) -> pn.Column:
        return self._box

    def refresh(self) -> None:
        page, setup = self._page, self._page.state.setup
        self._shown = [
            each for each in self._parts if each.part.applies(setup.experiment) and page.has(each.place)
        ]
        # In a lesson, the claim would answer the question.
        fill(self._box, [self._grid] if page.only else [self._claim, self._grid])
        self._grid.css_classes = ["figures"] if page.only else ["figures", self._name]
        fill(self._grid, [each.card.__panel__() for each in self._shown])
        self._is_cancelled = self._is_cancelled and all(each.is_at(setup) for each in self._shown)
        for each in self._parts:
            if each not in self._shown:
                each.stop()
                continue
            each.refresh(start=not self._is_cancelled)
            if self._is_cancelled:
                each.cancel()
        self._describe()

    def pause(self) -> None:
        """The parts that are done stay in the cache, so coming back goes on from there."""
        self._player.stop()
        for each in self._parts:
            each.stop()

    def _describe(self) -> None:
        presets = [button(name, f"preset {name}") for name in self._study.presets]
        if self._study.play:
            presets.append(self._player.button("Let it run"))
        if any(part.pins for part in self._study.parts):
            presets.append(pin_button(self._page.state.setup))
        self._claim.html = html(
            t'<div class="bar claim"><p>{rich(self._study.claim)}</p>'
            t"<div><span>{presets}</span><span>{self._progress()}</span></div></div>"
        )

    def _progress(self) -> Markup:
        statuses = [each.status for each in self._shown]
        share = min((status.share for status in statuses), default=1)
        seconds = max((status.seconds_left for status in statuses), default=0)
        if share == 1:
            return Markup()
        if self._is_cancelled:
            return button("Continue", "continue")
        if any(status.needs_consent for status in statuses):
            cost = t'<b class="warning">The rest takes about {_duration(seconds)}.</b>'
            return html(t"{cost}{button('Compute it', 'agree')}")
        left = seconds >= SHOWN_FROM and f"{_duration(seconds)} left"
        return html(
            t'{left}<progress value="{share:.3f}"'
            t' aria-label="Progress"></progress>{button("Cancel", "cancel")}'
        )

    def _pressed(self, message: Message) -> None:
        match message.action:
            case "preset":
                self._page.state.change(**self._study.presets[message.name])
            case "play" if self._study.play:
                self._player.toggle(self._study.play(self._page.state.experiment))
            case "pin":
                self._page.state.toggle_pin()
            case "agree":
                for each in self._shown:
                    each.stream.agree()
            case "cancel" | "continue":
                self._is_cancelled = message.action == "cancel"
        self.refresh()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{10 * round(seconds / 10)} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.0f} hours"
