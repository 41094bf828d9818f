"""How an experiment is shown, as opposed to what it is."""

from dataclasses import dataclass

from minnorm_core.settings import Choice, Number, Settings, setting

from .theme import Look

PROJECTIONS = {"map": "Equal-area map", "globe": "Globe"}


@dataclass(frozen=True)
class Display(Settings):
    projection: str = setting("map", Choice(PROJECTIONS))
    longitude: float = setting(0.0, Number(-180, 180))
    latitude: float = setting(20.0, Number(-90, 90))
    axis: int = setting(1, Number(1, 8, whole=True))
    offset: float = setting(0.0, Number(-0.5, 0.5))
    theme: str = setting("light", Choice(("light", "dark")))

    @property
    def look(self) -> Look:
        return Look(dark=self.theme == "dark")
