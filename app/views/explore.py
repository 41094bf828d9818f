"""The main view: the readout and the three linked plots."""

from html import escape

import panel as pn

from minnorm_core import Experiment
from minnorm_core.experiment import MAX_P

from .. import store
from ..chart import Figure
from ..components import Html, box
from ..jobs import QUICK, SLOW, Latest
from ..pictures import Snapshot, snapshot
from ..plots import error, geometry, interpolant, readout
from ..state import State
from ..store import Curves, without
from ..surfaces import Surface, surface_of
from .card import Card, Gesture

DEGREES_PER_PIXEL = 0.6


class Explore(pn.viewable.Viewer):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._readout = Html(css_classes=["strip"])
        self._error = Card("error", self._set_p)
        self._fit, self._geometry = Card("fit", self._turn), Card("geometry", self._turn)
        self._now: Snapshot | None = None
        self._curves: tuple[Experiment, Curves] | None = None
        self._grabbed = 0.0, 0.0
        self._snapshots = Latest(self._show_snapshot, self._fail)
        self._curve_jobs = Latest(self._show_curves, self._error.fail)
        self._geometries = Latest(self._show_geometry, self._geometry.fail)
        state.param.watch(self._request, ["experiment", "display"])
        self._request()

    def __panel__(self) -> pn.Column:
        return box("view explore", self._readout, self._error, self._fit, self._geometry)

    def _request(self, *_: object) -> None:
        experiment = self._state.experiment
        surface = surface_of(experiment.problem.basis.domain, self._state.display)
        self._snapshots.request(QUICK, snapshot, experiment, surface)
        self._curve_jobs.request(SLOW, _curves, without(experiment, "p"), store.curve_length(experiment))
        self._geometries.request(SLOW, _geometry, store.points_only(experiment), surface)

    def _show_snapshot(self, now: Snapshot) -> None:
        self._now, self._readout.html = now, readout.html(now)
        self._fit.show(interpolant.figure(now), self._state.display.look)
        self._show_error()

    def _show_curves(self, curves: tuple[Experiment, Curves]) -> None:
        self._curves = curves
        self._show_error()

    def _show_error(self) -> None:
        """The curves and the marker arrive apart, and are drawn only if they belong together."""
        if self._now and self._curves and without(self._now.experiment, "p") == self._curves[0]:
            self._error.show(error.figure(self._curves[1], self._now), self._state.display.look)

    def _show_geometry(self, figure: Figure) -> None:
        self._geometry.show(figure, self._state.display.look)

    def _fail(self, message: str) -> None:
        self._now, self._readout.html = None, f'<p class="warning">{escape(message)}</p>'
        self._fit.fail(message)

    def _set_p(self, tap: Gesture) -> None:
        self._state.change(p=min(max(round(tap["x"]), 1), MAX_P))

    def _turn(self, drag: Gesture) -> None:
        display = self._state.display
        if drag["kind"] == "panstart":
            self._grabbed = display.longitude, display.latitude
            return
        longitude = round(self._grabbed[0] - DEGREES_PER_PIXEL * drag["dx"])
        latitude = round(self._grabbed[1] + DEGREES_PER_PIXEL * drag["dy"])
        self._state.change(longitude=(longitude + 180) % 360 - 180, latitude=min(max(latitude, -90), 90))


def _curves(experiment: Experiment, length: int) -> tuple[Experiment, Curves]:
    return experiment, store.curves(experiment, length)


def _geometry(experiment: Experiment, surface: Surface | None) -> Figure:
    domain = experiment.problem.basis.domain
    return geometry.figure(domain, store.layout(experiment), store.growth(experiment), surface)
