"""The main view at every p."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from minnorm_core import Experiment, InputError
from minnorm_core.drawing.surfaces import Surface, surface_of

from ..compute import fits, results
from ..compute.follower import Follower, Snapshot
from ..compute.scheduler import Visitor
from ..figures.explore import Frame, Painter, Pin, Surroundings
from ..session.setup import Setup


@dataclass(frozen=True)
class OverP:
    """It carries the curves, which may have taken long. They follow from the rest, so are not compared."""

    setup: Setup
    length: int
    variant: tuple[Any, ...]  # what changes the frames and is not in the set-up
    around: Surroundings = field(compare=False)
    name = "p"

    @classmethod
    def of(cls, setup: Setup, around: Surroundings) -> OverP:
        assert around.curves
        length = results.curve_length(setup.experiment, setup.experiment.p)
        notes = around.fit_note, around.error_note
        pin_curves = around.pin and around.pin.curves
        precision = around.curves.can_extend, pin_curves and pin_curves.can_extend
        return cls(setup.changed(p=1), length, (around.editing, around.is_lesson, *notes, *precision), around)

    @classmethod
    def computed(cls, setup: Setup, is_lesson: bool) -> OverP:
        """On the spot, so only in a command or a worker."""
        current = _followed(setup.experiment, setup)
        pin = band = None
        note = ""
        if setup.pinned:
            pinned = _followed(setup.pinned, setup)
            assert pinned.snapshot
            pin = Pin(setup.pinned, pinned.snapshot, pinned.curves)
        if setup.display.band == "on":
            try:
                band = fits.band.of(setup.experiment, _surface(setup.experiment, setup)).run().value
            except InputError as error:
                note = str(error)
        viewpoint = setup.display.viewpoint
        return cls.of(setup, Surroundings(current.curves, viewpoint, pin, band, False, is_lesson, note))

    @property
    def values(self) -> tuple[float, ...]:
        return tuple(range(1, self.length + 1))

    def frames(self, values: Iterable[float]) -> Iterator[Frame]:
        curves = self.around.curves
        assert curves
        painter = Painter()
        surface = _surface(self.setup.experiment, self.setup)
        for p in values:
            experiment = self.setup.experiment.changed(p=p)
            fit = fits.fit.of(experiment, surface, curves.exact_fit(p)).run().value
            yield painter.frame(Snapshot(curves.scene, fit), experiment, self.around)


def _surface(experiment: Experiment, setup: Setup) -> Surface | None:
    surface = surface_of(experiment.problem.basis.domain, setup.display.viewpoint)
    return surface and surface.unturned


def _followed(experiment: Experiment, setup: Setup) -> Follower:
    follower = Follower(Visitor(), lambda: None)
    follower.follow(experiment, _surface(experiment, setup))
    if follower.failure:
        raise InputError(follower.failure)
    return follower
