"""A set-up: an experiment and how it is shown, within this server's limits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from minnorm_core import Dataset, Experiment, InputError

from ..hosting.config import CONFIG
from .display import Display

KINDS = Experiment.kinds() | Display.kinds()


@dataclass(frozen=True)
class Setup:
    """All that a link or a saved file carries."""

    experiment: Experiment = field(default_factory=Experiment)
    display: Display = field(default_factory=Display)
    pinned: Experiment | None = None

    def __post_init__(self) -> None:
        for experiment in filter(None, (self.experiment, self.pinned)):
            finite = experiment.p if experiment.p < math.inf else 0
            _limit("n", max(experiment.n, len(experiment.points)), CONFIG.max_n)
            _limit("p", finite, CONFIG.max_p)
            _limit("d", 1 if experiment.data else experiment.d, CONFIG.max_d)  # a table needs no quadrature
        _limit("draws", self.display.draws, CONFIG.max_draws)

    def value(self, name: str) -> Any:
        return getattr(self.display if name in Display.kinds() else self.experiment, name)

    @property
    def tables(self) -> list[Dataset]:
        experiments = filter(None, (self.experiment, self.pinned))
        return list(dict.fromkeys(each.data for each in experiments if each.data))

    def changed(self, **changes: Any) -> Setup:
        shown = {name: changes.pop(name) for name in Display.kinds() if name in changes}
        pinned = changes.pop("pinned", self.pinned)
        experiment = self.experiment.changed(**changes) if changes else self.experiment
        return Setup(experiment, self.display.changed(**shown) if shown else self.display, pinned)

    def read(self, texts: Mapping[str, str]) -> tuple[Setup, list[str]]:
        """This set-up with every valid value applied, and why the others were not."""
        setup = self
        problems = []
        for name, kind in KINDS.items():
            if name in texts:
                try:
                    setup = setup.changed(**{name: kind.parse(texts[name])})
                except InputError as error:
                    problems.append(str(error))
        return setup, problems


def _limit(name: str, value: float, most: int) -> None:
    if value > most:
        raise InputError(f"On this server {name} may be at most {most:,}, not {value:,}.")
