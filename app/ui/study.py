"""The view of one study: its claim, its progress and its figures."""

from collections.abc import Callable
from typing import Any

import panel as pn

from minnorm_core import InputError

from ..compute.plans import Plan, Status
from ..compute.stream import Stream, explanation
from ..markup import Markup, button, html, play_button, rich
from ..session.setup import Setup
from ..studies.base import PLACES, Part, Study, Swept
from ..sweeps.study import OverStudy
from .card import Card
from .components import Html, Message, box, fill
from .gestures import Pointer, set_p
from .page import Page, View
from .progress import progress
from .tools import pin_button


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
        plan = self.part.pinned_plan(self._state.setup)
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
            figure = self.part.figure(result, self._pinned, self._state.setup, bool(self._page.only))
        except Exception as error:
            self.card.fail(explanation(error))
        else:
            self.card.show(figure)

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
        for each in self._parts:
            each.stop()

    def _describe(self) -> None:
        presets = [button(name, f"preset {name}") for name in self._study.presets]
        if (swept := self._study.swept) and swept.name not in self._page.state.display.fixed:
            presets.append(play_button(swept.name, swept.played, "Let it run"))
            self._offer_sweep(swept)
        if any(part.pins for part in self._study.parts):
            presets.append(pin_button(self._page.state.setup))
        self._claim.html = html(
            t'<div class="bar claim"><p>{rich(self._study.claim)}</p>'
            t"<div><span>{presets}</span><span>{self._progress()}</span></div></div>"
        )

    def _offer_sweep(self, swept: Swept) -> None:
        setup, sweeper = self._page.state.setup, self._page.sweeper
        sweep = OverStudy.of(setup, swept.name, swept.values, self._page.only)
        if all(each.status.share == 1 for each in self._shown):
            sweeper.offer(sweep, setup.value(swept.name))
        elif sweep != sweeper.sweep:
            sweeper.offer(None)

    def _progress(self) -> Markup:
        statuses = [each.status for each in self._shown]
        if all(status.share == 1 for status in statuses):
            return Markup()
        return button("Continue", "continue") if self._is_cancelled else progress(statuses)

    def _pressed(self, message: Message) -> None:
        match message.action:
            case "preset":
                self._page.state.change(**self._study.presets[message.name])
            case "pin":
                self._page.state.toggle_pin()
            case "agree":
                for each in self._shown:
                    each.stream.agree()
            case "cancel" | "continue":
                self._is_cancelled = message.action == "cancel"
        self.refresh()
