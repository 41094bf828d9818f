"""The style sheets of the page as a whole, live or published."""

from ..hosting.config import static
from ..session.display import Display
from ..session.lessons import Step

LAYOUT = static("layout.css")
PRESENTING = static("presenting.css")


def page_style(display: Display, step: Step | None) -> str:
    style = display.look.css()
    if step:
        style += f":host{{--watch-{step.watch}:2px;--order-{step.watch}:-3;--controls:static}}"
    return style + PRESENTING if display.mode == "present" else style
