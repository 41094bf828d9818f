"""The error plot as a picture in a page's first response, which shows while the scripts load."""

from dataclasses import replace
from urllib.parse import quote

from minnorm_core.drawing import Figure

from ..compute import results
from ..compute.calls import Call, Effort
from ..compute.scheduler import SCHEDULER, Visitor
from ..figures.files import as_file
from ..session.setup import Setup
from .views import sweep_of


def known(setup: Setup) -> str:
    """Its data URL, if it has been made."""
    outcome = SCHEDULER.cache.get(_call(setup))
    return outcome.value if outcome else ""


def make(setup: Setup, visitor: Visitor) -> None:
    is_light = results.effort(setup.experiment, setup.experiment.p) is Effort.QUICK
    if is_light and setup.display.view == "explore":
        SCHEDULER.submit(visitor, _call(setup))


def note_visit(setup: Setup, visitor: Visitor) -> None:
    """Most addresses are opened once. One that is opened twice may be a class's."""
    if SCHEDULER.cache.get(("visited", setup)):
        make(setup, visitor)
    SCHEDULER.cache.put(("visited", setup), True)


def _call(setup: Setup) -> Call:
    return Call(_picture, (setup,), Effort.SPARE)


def _picture(setup: Setup) -> str:
    (frame,) = sweep_of(setup).frames([setup.experiment.p])
    figure = frame.parts["error"]
    assert isinstance(figure, Figure)
    return "data:image/svg+xml," + quote(as_file([replace(figure, note="")], "svg"), safe=" =:/;,-.()'")
