"""All that the main view shows at one p: for the live page, for its sweeps and for published pages."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, NamedTuple

from minnorm_core import Experiment
from minnorm_core.drawing import Figure, Mark
from minnorm_core.drawing.surfaces import Viewpoint, surface_of

from ..compute.fits import Band
from ..compute.follower import Curves, Snapshot
from ..markup import Markup
from . import error, fit, readout


class Frame(NamedTuple):
    """What a view shows at one value of a slider."""

    parts: dict[str, Figure | Markup]  # by their place on the page
    still: tuple[Mark, ...] = ()  # marks that are the same at every value


class Pin(NamedTuple):
    experiment: Experiment
    snapshot: Snapshot
    curves: Curves | None


class Surroundings(NamedTuple):
    """What stays when p moves."""

    curves: Curves | None
    viewpoint: Viewpoint
    pin: Pin | None = None
    band: Band | None = None
    editing: bool = False
    is_lesson: bool = False
    fit_note: str = ""
    error_note: str = ""


class Once:
    """Results arrive apart, and most of them stay."""

    def __init__(self) -> None:
        self._inputs: dict[str, tuple[Any, ...]] = {}
        self._made: dict[str, Any] = {}

    def __call__[T](self, name: str, make: Callable[..., T], *inputs: Any) -> T:
        """make(*inputs), unless what has this name was last made from the same."""
        if self._inputs.get(name) != inputs:
            self._made[name] = make(*inputs)
            self._inputs[name] = inputs
        return self._made[name]

    def forget(self, *names: str) -> None:
        for name in names:
            self._inputs.pop(name, None)


@lru_cache(maxsize=32)
def shared(make: Callable[..., Any], *inputs: Hashable) -> Any:
    """The pages of a class draw the same things, one straight after another."""
    return make(*inputs)


class Painter:
    """A part whose inputs have not changed is the same object as in the frame before."""

    def __init__(self) -> None:
        self._own = Once()

    def _once[T](self, name: str, make: Callable[..., T], *inputs: Hashable) -> T:
        return self._own(name, shared, make, *inputs)

    def frame(self, now: Snapshot, experiment: Experiment, around: Surroundings) -> Frame:
        """It has no error plot until the curves have arrived."""
        once, pin, curves = self._once, around.pin, around.curves
        pinned = pin.snapshot if pin else None
        label = "before" if pin else ""
        if pin and not around.is_lesson:
            label = once("label", error.pin_label, pin.experiment, experiment)
        surface = surface_of(now.scene.experiment.problem.basis.domain, around.viewpoint)
        extras = fit.Extras(pinned, label, around.band, around.editing, around.is_lesson, around.fit_note)
        under = None if surface else once("under the fit", fit.backdrop, now.scene, extras)
        still = (*under.under, under.samples, *under.under_errors) if under else ()
        parts: dict[str, Figure | Markup] = {
            "readout": once("brief", readout.brief, now, pinned)
            if around.is_lesson
            else once("full", readout.full, now, curves),
            "formula": once("formula", readout.formula, now),
            "fit": once("fit", fit.figure, now, surface, extras, under),
        }
        if curves:
            before = error.Pinned(pin.curves, pin.snapshot.fit, label) if pin and pin.curves else None
            until = now.fit.p if around.is_lesson else None
            backdrop = once("under the error", error.backdrop, curves, before, until)
            parts["error"] = once("error", error.marked, backdrop, now.fit, around.error_note)
            still += backdrop.charts[0].marks if until is None else ()
        return Frame(parts, still)
