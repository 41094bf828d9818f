"""The drawer for taking an experiment away: links, a saved file and a script."""

import base64
from collections.abc import Callable
from html import escape

from minnorm_core import InputError

from .. import saved, url
from ..components import Message
from ..display import MODES
from ..fields import FIELDS
from ..jobs import HEAVY, Latest
from ..markup import button, file_button, menu, plain
from ..script import script
from ..setups import Setup
from .page import Page

MAX_FILE = 14 * 2**20  # holds 100,000 rows, and in base64 still fits one websocket message
ACCESS = {"": "Free", "lock": "Locked", "hide": "Hidden"}
FRAME = '<iframe src="#" title="minnorm" width="100%" height="720" style="border:0"></iframe>'


class ShareDrawer:
    title = "Share"

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        self._page, self._state, self._changed = page, page.state, changed
        display = page.state.display
        self._mode, self._access = (
            display.mode,
            {name: kind for kind in ("lock", "hide") for name in getattr(display, kind)},
        )
        self._opening = Latest[Setup](page.state.become, page.state.tell, shared=False)

    def html(self) -> str:
        setup = self._state.setup
        fixed = {
            kind: [name for name, chosen in self._access.items() if chosen == kind]
            for kind in ("lock", "hide")
        }
        query = url.query(setup.changed(mode=self._mode, **fixed))
        controls = "".join(
            menu(plain(field.title), f"access {name}", ACCESS, self._access.get(name, ""))
            for name, field in FIELDS.items()
            if field.shown(setup)
        )
        own = url.texts(setup).get("data") == url.OWN_DATA
        return (
            "<h3>Link</h3><p"
            f' class="warning">{"A link cannot carry your table. Save the experiment to share it." * own}</p>'
            f'<p class="link"><input id="link" readonly aria-label="Link" data-query="{escape(query)}" '
            f'data-around="{escape(FRAME if self._mode == "embed" else "#")}"><button type="button"'
            ' data-copy="#link">Copy</button></p>'
            f'<div class="fields">{menu("Opens as", "mode", MODES, self._mode)}</div>'
            f'<details><summary>Lock or hide controls</summary><div class="fields">{controls}</div></details>'
            f'<h3>Files</h3><p class="buttons">{button("Save experiment", "save")}'
            f"{file_button('Open experiment', 'open', '.json', MAX_FILE)}"
            f"{button('Python script', 'script')}</p>"
            "<p>Each figure has its own download button, for SVG, PNG, PDF and CSV.</p>"
        )

    def received(self, message: Message) -> None:
        action, _, name = message["action"].partition(" ")
        match action:
            case "save":
                self._page.download("minnorm-experiment.json", saved.save, self._state.setup)
            case "script":
                self._page.download("minnorm_experiment.py", script, self._state.experiment)
            case "open":
                self._opening.request(HEAVY, _opened, message["value"], message["size"])
            case "mode" if message["value"] in MODES:
                self._mode = message["value"]
            case "access" if name in FIELDS:
                self._access[name] = message["value"]
        self._changed(True)


def _opened(encoded: str, size: int) -> Setup:
    if size > MAX_FILE:
        raise InputError(
            f"A saved experiment is at most {MAX_FILE // 2**20} MB, and this file is {size / 2**20:.0f} MB."
        )
    return saved.load(base64.b64decode(encoded))
