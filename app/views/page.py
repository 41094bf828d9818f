"""What every view of one page shares: the state, and the way to hand its user a file."""

from collections.abc import Callable
from typing import Any

import panel as pn

from ..chart import Figure
from ..components import Browser, is_served
from ..export import as_file
from ..jobs import HEAVY, Latest
from ..lessons import Step
from ..state import State


class Page:
    def __init__(self, state: State) -> None:
        self.state = state
        self.step: Step | None = None
        self.browser = Browser(css_classes=["browser"], served=is_served(pn.state.curdoc))
        self._files = Latest[tuple[str, bytes]](
            lambda file: self.browser.download(*file), state.tell, shared=False
        )

    @property
    def only(self) -> tuple[str, ...]:
        """The parts that a lesson's step keeps; all, if empty."""
        return self.step.show if self.step else ()

    def has(self, part: str) -> bool:
        return not self.only or part in self.only

    def download(self, name: str, make: Callable[..., bytes | str], *args: Any) -> None:
        def file() -> tuple[str, bytes]:
            content = make(*args)
            return name, content.encode() if isinstance(content, str) else content

        self._files.request(HEAVY, file)

    def export(self, name: str, figure: Figure) -> None:
        self.download(name, as_file, [figure], name.rpartition(".")[2])


class View(pn.viewable.Viewer):
    """One tab. It is built on first use, and computes only while it is shown."""

    def refresh(self) -> None:
        raise NotImplementedError

    def pause(self) -> None:
        raise NotImplementedError
