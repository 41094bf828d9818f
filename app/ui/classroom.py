"""What a page shows of its class: the drawer that starts one, and the strip over the plots."""

from collections.abc import Callable
from functools import lru_cache
from string.templatelib import Template

import panel as pn
lazy import segno

from minnorm_core import InputError

from ..classes.following import OWN_DRAWS
from ..classes.votes import as_csv
from ..hosting.addresses import for_others
from ..markup import Markup, button, html
from .components import Html, Message
from .page import Page

MAX_ADDRESS = 500  # characters
JOIN = Markup(
    '<h3>Join a class</h3><form class="link"><input name="class" aria-label="Class code"'
    ' placeholder="Its code" required maxlength="20" autocomplete="off" autocapitalize="characters">'
    "<button>Join</button></form>"
)


class ClassDrawer:
    title = "Class"

    def __init__(self, page: Page, changed: Callable[[bool], None]) -> None:
        self._page = page
        self._seat = page.seat
        self._changed = changed
        self._seat.ask_for_name()

    def html(self) -> Markup:
        seat = self._seat
        if not self._page.browser.served:
            return html(t"<p>A class needs a server. Run “minnorm serve”.</p>")
        if not seat.member:
            return html(
                t"<p>Students follow your page on their own screens, and vote in lessons. There are no"
                t" accounts or names. They see all that you show, also a table that you upload.</p>"
                t'<p class="primary">{button("Start a class", "start")}</p>{JOIN}'
            )
        buttons = [button("Leave the class", "leave")]
        if seat.is_teacher:
            ending = t"Ending it deletes the votes. {button('End it now', 'end')}"
            more = html(t"<details><summary>End the class</summary><p>{ending}</p></details>")
            buttons = [html(t"<span>{button('Votes as CSV', 'votes')}</span>"), more]
        invitation = _invitation(seat.page_address[:MAX_ADDRESS], seat.code)
        return html(t'{invitation}<div class="buttons">{buttons}</div>')

    def received(self, message: Message) -> None:
        seat = self._seat
        with self._page.state.refusing():
            match message.action:
                case "start":
                    seat.start()
                case "votes" if seat.is_teacher and seat.room:
                    self._page.download("minnorm-votes.csv", as_csv, seat.room.votes)
                case "end":
                    seat.end()
                case "leave":
                    seat.leave()
        self._changed(True)


class ClassStrip(pn.viewable.Viewer):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._seat = page.seat
        self._bar = Html(css_classes=["tools"])
        self._bar.listen(self._pressed)

    def __panel__(self) -> Html:
        return self._bar

    def refresh(self) -> None:
        words, buttons = self._for_the_teacher() if self._seat.is_teacher else self._for_a_student()
        bar = html(t'<div class="bar class"><p role="status">{words}</p><div>{buttons}</div></div>')
        if bar != self._bar.html:
            self._bar.html = bar

    def _for_the_teacher(self) -> tuple[Template, Template]:
        seat = self._seat
        assert seat.room
        following, present = seat.room.attendance
        has_own_draws = self._page.state.display.view == OWN_DRAWS
        draws = button(
            "Everyone’s draw", "draws", pressed=has_own_draws, hint="Give each student their own seed"
        )
        return (
            t"Class <b>{seat.code}</b>: {following} of {present} following."
            t' <span class="warning">{seat.warning}</span>',
            t"{button('Call everyone back', 'recall')}{draws}",
        )

    def _for_a_student(self) -> tuple[Template, Template]:
        seat = self._seat
        if not seat.is_following:
            return t"You are exploring alone.", t'<span class="primary">{button("Rejoin", "rejoin")}</span>'
        if seat.room and seat.room.setup.display.view == OWN_DRAWS:
            return t"This draw is yours alone: seed {self._page.state.experiment.seed}.", t""
        return t"You are following the class.", t""

    def _pressed(self, message: Message) -> None:
        match message.action:
            case "rejoin":
                self._seat.rejoin()
            case "recall":
                self._seat.recall()
            case "draws" if self._seat.is_teacher:
                self._seat.toggle_own_draws()


@lru_cache(maxsize=64)
def _invitation(page: str, code: str) -> Markup:
    advice = ""
    try:
        page = for_others(page)
    except InputError as error:
        advice = str(error)
    link = f"{page}?class={code}"
    picture = segno.make(link, micro=False).svg_data_uri(light="white", omitsize=True)
    return html(
        t'<p class="warning">{advice}</p><p class="code">{code}</p>'
        t'<img class="qr" src="{picture}" alt="QR code of the link"><p class="address">{link}</p>'
    )
