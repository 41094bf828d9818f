"""The drawer for taking an experiment away: links, a saved file and a script."""

from collections.abc import Callable

from minnorm_core.drawing.text import plain

from ..compute.calls import Call
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..fields import FIELDS, is_shown
from ..figures.script import script
from ..markup import Markup, button, file_button, html, menu
from ..session import links, saved
from ..session.display import MODES
from ..session.transfers import MAX_SAVED, open_saved
from ..studies import study
from .components import Message
from .page import Page
from .publishing import Publisher

ACCESS = {"": "Free", "lock": "Locked", "hide": "Hidden"}
FRAME = '<iframe src="#" title="minnorm" width="100%" height="720" style="border:0"></iframe>'
NOT_CARRIED = "A link cannot carry your table. Save the experiment to share it."


class ShareDrawer:
    title = "Share"

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        display = page.state.display
        self._page = page
        self._state = page.state
        self._changed = changed
        self._mode = display.mode
        self._access = dict.fromkeys(display.lock, "lock") | dict.fromkeys(display.hide, "hide")
        self._opening = Stream(page.visitor, self._opened)
        self._publisher = Publisher(page, lambda: changed(True))

    def html(self) -> Markup:
        setup = self._state.setup
        fixed = {
            kind: [name for name, each in self._access.items() if each == kind] for kind in ("lock", "hide")
        }
        query = links.query(setup.changed(mode=self._mode, **fixed))
        controls = [
            menu(plain(field.title), f"access {name}", ACCESS, self._access.get(name, ""))
            for name, field in FIELDS.items()
            if name in setup.display.hide or is_shown(name, setup, study(setup.display.view))
        ]
        around = FRAME if self._mode == "embed" else "#"
        return html(
            t'<h3>Link</h3><p class="warning">{NOT_CARRIED if links.own_tables(setup) else ""}</p>'
            t'<p class="link"><input id="link" readonly aria-label="Link" data-query="{query}"'
            t' data-around="{around}">'
            t'<button type="button" data-copy="#link">Copy</button></p>'
            t'<div class="fields">{menu("Opens as", "mode", MODES, self._mode)}</div>'
            t'<details><summary>Lock or hide controls</summary><div class="fields">{controls}</div></details>'
            t'<h3>Files</h3><p class="buttons">{button("Save experiment", "save")}'
            t"{file_button('Open experiment', 'open', '.json', MAX_SAVED)}"
            t"{button('Python script', 'script')}</p>"
            t"<p>Each figure has its own download button, for SVG, PNG, PDF and CSV.</p>"
            t"{self._publisher.html()}"
        )

    def received(self, message: Message) -> None:
        match message.action:
            case "save":
                self._page.download("minnorm-experiment.json", saved.save, self._state.setup)
            case "script":
                tab = study(self._state.display.view)
                more = tab.script.format(draws=self._state.display.draws) if tab else ""
                self._page.download("minnorm_experiment.py", script, self._state.experiment, more)
            case "open":
                self._opening.cancel()
                self._opening.request(
                    Together((Call(open_saved, (*message.files, *message.numbers), shared=False),))
                )
            case "mode" if message.value in MODES:
                self._mode = message.value
            case "access" if message.name in FIELDS:
                self._access[message.name] = message.value
            case _:
                self._publisher.received(message)
        self._changed(True)

    def _opened(self, plan: Plan, status: Status) -> None:
        if status.failure:
            self._state.tell(status.failure)
        elif status.result:
            ((setup, notices),) = status.result
            self._opening.cancel()  # it holds the file
            with self._state.refusing():
                self._page.hold_tables(setup)
                self._state.become(setup, *notices)
