"""The Tune button, and the card that shows what it chose from."""

from collections.abc import Callable

from minnorm_core import Experiment, InputError

from ..compute import tuning
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..figures import scores
from .card import Card
from .components import Message
from .gestures import Pointer
from .page import Page


class Tuner:
    def __init__(self, page: Page, changed: Callable[[], None]) -> None:
        self._page = page
        self._state = page.state
        self._changed = changed
        self._stream = Stream(page.visitor, self._got)
        self._status = Status()
        self._asked_for: Experiment | None = None
        self._drawn: object = None
        self._card: Card | None = None

    @property
    def card(self) -> Card:
        self._card = self._card or Card(self._page, "scores", self._tapped)
        return self._card

    @property
    def is_shown(self) -> bool:
        return bool(self._state.experiment.data and self._state.display.scores)

    @property
    def is_tuning(self) -> bool:
        return self._asked_for is not None

    def tune(self) -> None:
        self._asked_for = self._state.experiment
        self.refresh()

    def refresh(self) -> None:
        experiment = self._state.experiment
        if self._asked_for != experiment:  # the user has moved on
            self._asked_for = None
        if not (self.is_shown or self.is_tuning):
            return self.pause()
        self._stream.request(Together((tuning.scores.of(experiment),)))
        return self._use_scores()

    def pause(self) -> None:
        self._asked_for = None
        self._status = Status()
        self._stream.cancel()

    def _got(self, plan: Plan, status: Status) -> None:
        self._status = status
        self._use_scores()

    def _use_scores(self) -> None:
        state, status = self._state, self._status
        if status.share == 1 and self.is_tuning:
            self._asked_for = None
            with state.refusing():
                if status.failure:
                    raise InputError(status.failure)
                state.change(scores="on", **status.result[0].best(state.experiment, state.display.fixed))
            self._changed()
        if self.is_shown:
            self._draw()

    def _draw(self) -> None:
        status, experiment = self._status, self._state.experiment
        inputs = id(status), experiment, self._state.display.look
        if status.share < 1:
            self._drawn = None
            self.card.wait()
        elif inputs != self._drawn:
            self._drawn = inputs
            try:
                if status.failure:
                    raise InputError(status.failure)
                self.card.show(scores.figure(status.result[0], experiment))
            except InputError as error:
                self.card.fail(str(error))

    def _tapped(self, tap: Message) -> None:
        if self._status.result:
            x, y, *_ = Pointer(*tap.numbers)
            self._state.change(**scores.nearest(self._status.result[0], self._state.experiment, x, y))
