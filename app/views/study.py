"""The view of one study: its claim, its progress and its figures."""

from functools import partial

import panel as pn

from ..components import Html, Message, box, fill
from ..jobs import explanation
from ..markup import button, rich
from ..studies import STUDY, Job, Part
from ..tasks import Status, Watch
from .card import Card
from .gestures import set_p
from .page import Page, View

PLACES = ("first", "second", "third", "fourth")


class StudyView(View):
    def __init__(self, page: Page, name: str) -> None:
        super().__init__()
        self._page, self._state, self._study = page, page.state, STUDY[name]
        self._claim = Html(css_classes=["strip"])
        self._claim.listen(self._pressed)
        parts = self._study.parts
        self._cards = {
            part: Card(page, place, partial(self._tapped, part))
            for part, place in zip(parts, PLACES, strict=False)
        }
        self._watches = {part: Watch(partial(self._got, part)) for part in parts}
        self._statuses: dict[Part, tuple[Job, Status]] = {}
        self._cancelled = False
        self._grid = box("figures")
        self._box = box("view study")

    def __panel__(self) -> pn.Column:
        return self._box

    def refresh(self) -> None:
        setup, self._cancelled = self._state.setup, False
        placed = zip(self._study.parts, PLACES, strict=False)
        parts = [part for part, place in placed if part.applies(setup.experiment) and self._page.has(place)]
        # In a lesson, the claim would answer the question.
        fill(self._box, [self._grid] if self._page.only else [self._claim, self._grid])
        self._grid.css_classes = ["figures"] if self._page.only else ["figures", setup.display.view]
        fill(self._grid, [self._cards[part].__panel__() for part in parts])
        for part, watch in self._watches.items():
            if part not in parts:
                watch.cancel()
                self._statuses.pop(part, None)
                continue
            job, status = self._statuses.get(part, (None, Status()))
            if job == part.job(setup):
                self._draw(part, status)  # the marker, the current s or the theme may have changed
            else:
                self._statuses[part] = part.job(setup), Status()
                self._cards[part].wait()
            watch.request(part.compute, part.job(setup))
        self._describe()

    def pause(self) -> None:
        for watch in self._watches.values():
            watch.cancel()

    def _got(self, part: Part, job: Job, status: Status) -> None:
        self._statuses[part] = job, status
        self._draw(part, status)
        self._describe()

    def _draw(self, part: Part, status: Status) -> None:
        try:
            if status.failure:
                self._cards[part].fail(status.failure)
            elif status.result is not None:
                self._cards[part].show(part.draw(status.result, self._state.experiment))
        except Exception as error:
            self._cards[part].fail(explanation(error))

    def _describe(self) -> None:
        share = min((status.share for _, status in self._statuses.values()), default=1)
        progress = f'<progress value="{share:.3f}" aria-label="Progress"></progress>'
        progress += button("Restart", "restart") if self._cancelled else button("Cancel", "cancel")
        presets = "".join(button(name, f"preset {name}") for name in self._study.presets)
        self._claim.html = (
            f'<div class="bar claim"><p>{rich(self._study.claim)}</p>'
            f"<div><span>{presets}</span><span>{progress if share < 1 else ''}</span></div></div>"
        )

    def _pressed(self, message: Message) -> None:
        action, _, name = message["action"].partition(" ")
        if action == "preset":
            self._state.change(**self._study.presets[name])
        elif action == "cancel":
            self.pause()
            self._cancelled = True
            self._describe()
        else:
            self.refresh()

    def _tapped(self, part: Part, tap: Message) -> None:
        step = {"n": 1, "s": 0.25}.get(part.taps)
        set_p(self._state, tap, **({part.taps: round(tap["y"] / step) * step} if step else {}))
