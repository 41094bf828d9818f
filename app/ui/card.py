"""One figure on the page: its title, its legend, its live plots and their export."""

from collections.abc import Callable

from minnorm_core.drawing import Figure

from ..figures.files import FORMATS, as_file, zoomed
from ..figures.heading import failure, heading
from ..figures.patches import Patches
from ..markup import Markup, html, slot
from .components import Message, Plots
from .page import Page

NO_FIGURE = Figure("", ())


class Card:
    def __init__(self, page: Page, area: str, on_gesture: Callable[[Message], None] = lambda _: None) -> None:
        self._page = page
        self._area = area
        self._on_gesture = on_gesture
        self._figure = NO_FIGURE
        self._patches = Patches()
        self._plots = Plots(html='<p class="note">Computing…</p>', area=area, css_classes=["card", area])
        self._plots.listen(self._received)

    def __panel__(self) -> Plots:
        return self._plots

    def show(self, figure: Figure) -> None:
        self._draw(figure, heading(figure))

    def wait(self, is_waiting: bool = True) -> None:
        """Mark what is shown as out of date."""
        if self._plots.busy != is_waiting:
            self._plots.busy = is_waiting

    def fail(self, message: str) -> None:
        self._draw(NO_FIGURE, failure(message))

    def clear(self, message: str) -> None:
        self._draw(NO_FIGURE, html(t'<p class="note">{message}</p>'))

    def _draw(self, figure: Figure, words: Markup) -> None:
        state = self._page.state
        experiment = state.experiment
        scope = f"{experiment.basis} {experiment.d} {experiment.data and experiment.data.digest[:8]}"
        self._figure = figure
        self._plots.param.update(
            html=slot(self._area, words),
            busy=False,
            **self._patches.changes(figure, state.display.look, scope),
        )

    def _received(self, message: Message) -> None:
        if message.action != "export":
            self._on_gesture(message)
        elif self._figure.charts and message.name in FORMATS:
            figure = zoomed(self._figure, message.numbers)
            self._page.download(f"minnorm-{self._area}.{message.name}", as_file, [figure], message.name)
