"""How an experiment is shown, as opposed to what it is."""

from dataclasses import dataclass

from minnorm_core import Experiment
from minnorm_core.drawing.surfaces import Globe, Viewpoint
from minnorm_core.drawing.theme import Look
from minnorm_core.support.settings import Choice, Choices, Number, Settings, setting

from ..hosting.config import MAX_DRAWS, Text

PROJECTIONS = {"map": "Equal-area map", "globe": "Globe"}
# The tabs, by the question that they answer. Each but the first is a module of ../studies.
QUESTIONS = {
    "What happens?": {"explore": "Explore", "draws": "Many draws", "landscape": "Landscape"},
    "Why does it happen?": {"peak": "The peak", "convergence": "Convergence"},
    "How good does it get?": {"rates": "Rates", "dimension": "Dimension", "optimal": "Near-optimal"},
}
# These share one menu, so that they do not crowd the first screen.
OTHER_MODELS = {
    "each": "Each draw",
    "samples": "More data",
    "training": "Training time",
    "width": "Wide networks",
    "gaussian": "Gaussian regression",
    "overfitting": "Benign overfitting",
}
VIEWS = {name: label for tabs in (*QUESTIONS.values(), OTHER_MODELS) for name, label in tabs.items()}
MODES = {"full": "Full page", "present": "Presenter", "embed": "Embedded"}
CONTROLS = (*Experiment.kinds(), "draws", "projection", "longitude", "latitude", "axis", "offset")


@dataclass(frozen=True)
class Display(Settings):
    view: str = setting("explore", Choice(VIEWS))
    draws: int = setting(100, Number(1, MAX_DRAWS, whole=True))
    band: str = setting("off", Choice(("off", "on")))
    scores: str = setting("", Choice(("", "on")))  # whether tuning's scores stand in for the geometry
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

    @property
    def viewpoint(self) -> Viewpoint:
        globe = Globe(self.longitude, self.latitude) if self.projection == "globe" else None
        return Viewpoint(globe, self.axis, self.offset)

    @property
    def fixed(self) -> tuple[str, ...]:
        """The settings that a teacher's link has put out of reach."""
        return *self.lock, *self.hide
