"""The page: a header, the controls, and the view they drive."""

from html import escape

import panel as pn

from . import url
from .components import LAYOUT, Address, Html, box
from .markup import button
from .state import State
from .views.controls import Controls
from .views.explore import Explore

HEADER = (
    "<header><h1>min<span>norm</span></h1>"
    '<p class="tagline">Why a model with more parameters than data can still generalise</p></header>'
)


class Dashboard(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._address = Address(css_classes=["address"])
        self._notices = Html(css_classes=["notices"])
        self._notices.on_msg(lambda event: state.tell())
        header = Html(html=HEADER, css_classes=["header"])
        self._page = box("page", header, Controls(state), Explore(state), self._notices, self._address)
        state.param.watch(self._sync, ["experiment", "display", "notices"])
        self._sync()

    def __panel__(self) -> pn.Column:
        return self._page

    def _sync(self, *_: object) -> None:
        self._address.query = url.query(self.state)
        self._page.stylesheets = [LAYOUT, self.state.display.look.css()]
        lines = "".join(f"<p>{escape(notice)}</p>" for notice in self.state.notices)
        close = button("×", "dismiss", title="Dismiss")
        self._notices.html = (
            f'<div class="notice" role="alert"><div>{lines}</div>{close}</div>' if lines else ""
        )
