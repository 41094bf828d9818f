"""How an experiment is shown, as opposed to what it is."""

from dataclasses import dataclass

from minnorm_core import Experiment
from minnorm_core.support.settings import Choice, Choices, Number, Settings, setting

from .config import MAX_DRAWS, Text
from .theme import Look

PROJECTIONS = {"map": "Equal-area map", "globe": "Globe"}
VIEWS = {
    "explore": "Explore",
    "draws": "Many draws",
    "peak": "The peak",
    "convergence": "Convergence",
    "rates": "Rates",
    "dimension": "Dimension",
    "optimal": "Near-optimal",
    "landscape": "Landscape",
}
MODES = {"full": "Full page", "present": "Presenter", "embed": "Embedded"}
CONTROLS = (*Experiment.kinds(), "draws", "projection", "longitude", "latitude", "axis", "offset")


@dataclass(frozen=True)
class Display(Settings):
    view: str = setting("explore", Choice(VIEWS))
    draws: int = setting(100, Number(1, MAX_DRAWS, whole=True))
    band: str = setting("off", Choice(("off", "on")))
    projection: str = setting("map", Choice(PROJECTIONS))
    longitude: float = setting(0.0, Number(-180, 180))
    latitude: float = setting(20.0, Number(-90, 90))
    axis: int = setting(1, Number(1, 8, whole=True))
    offset: float = setting(0.0, Number(-0.5, 0.5))
    theme: str = setting("light", Choice(("light", "dark")))
    mode: str = setting("full", Choice(MODES))
    hide: tuple[str, ...] = setting((), Choices(CONTROLS))
    lock: tuple[str, ...] = setting((), Choices(CONTROLS))
    lesson: str = setting("", Text())
    step: int = setting(1, Number(1, 99, whole=True))
    answer: str = setting("hidden", Choice(("hidden", "shown")))

    @property
    def look(self) -> Look:
        return Look(dark=self.theme == "dark", large=self.mode == "present")
