"""The main view: the readout and the three linked plots."""

from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import panel as pn

from minnorm_core import Experiment
from minnorm_core.studies.tasks import Progress

from .. import store
from ..chart import Figure
from ..components import Html, box, fill
from ..display import Display
from ..jobs import HEAVY, INSTANT, QUICK, SLOW, WAITING, Lane, Latest
from ..pictures import Request, Snapshot, snapshot
from ..plots import error, geometry, interpolant, readout
from ..store import CACHE, Curves, without
from ..surfaces import Surface, surface_of
from ..tasks import Status, Watch, remote
from .card import Card
from .gestures import Editor, Turner, set_p
from .page import Page, View
from .tools import Tools


class Explore(View):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._state = page, (state := page.state)
        self._readout, self._tools = Html(css_classes=["strip"]), Tools(state, self._show_fit)
        turner, editor = Turner(state), Editor(state, lambda: self._now)
        self._error = Card(page, "error", partial(set_p, state))
        self._fit = Card(page, "fit", lambda gesture: (editor if self._tools.editing else turner)(gesture))
        self._geometry = Card(page, "geometry", turner)
        self._now: Snapshot | None = None
        self._curves: Curves | None = None
        self._pinned: tuple[Curves, Snapshot] | None = None
        self._look, self._only, self._note = state.display.look, page.only, ""
        self._snapshots = Latest(self._got_snapshot, self._failed, self._fit.wait)
        self._curve_jobs = Latest(self._got_curves, self._error.fail, self._error.wait)
        self._geometries = Latest(self._geometry.show, self._geometry.fail, self._geometry.wait)
        self._pins, self._peak = Latest(self._got_pinned, state.tell), Watch(self._got_peak)
        self._box = box("view")
        self._arrange()

    def __panel__(self) -> pn.Column:
        return self._box

    def refresh(self) -> None:
        experiment, display, pinned = self._state.experiment, self._state.display, self._state.setup.pinned
        surface, key = surface_of(experiment.problem.basis.domain, display), without(experiment, "p")
        if (display.look, self._page.only) != (self._look, self._only):
            self._look, self._only = display.look, self._page.only
            self._arrange()
            for jobs in (self._snapshots, self._geometries):
                jobs.forget()
        if self._curves and self._curves.experiment != key:
            self._peak.cancel()
        if not pinned:
            self._pins.forget()
        if self._pinned and self._pinned[1].experiment != pinned:
            self._got_pinned(None)
        light = store.is_light(experiment)
        self._tools.refresh()
        self._curve_jobs.request(WAITING, store.curves, key, store.curve_length(experiment))
        self._request_snapshot()
        self._geometries.request(SLOW if light else HEAVY, _geometry, store.points_only(experiment), surface)
        if pinned:
            self._pins.request(WAITING, _pinned, pinned)

    def pause(self) -> None:
        self._tools.stop()
        self._peak.cancel()
        self._curve_jobs.forget()

    def _arrange(self) -> None:
        parts: dict[str, Tools | Card] = {
            "formula": self._tools,
            "error": self._error,
            "fit": self._fit,
            "geometry": self._geometry,
        }
        shown = [part.__panel__() for name, part in parts.items() if self._page.has(name)]
        self._box.css_classes = ["view"] if self._only else ["view", "explore"]
        fill(self._box, [self._readout, *shown])
        if not self._page.has("formula"):
            self._tools.put_down()

    def _request_snapshot(self) -> None:
        experiment, display, curves = self._state.experiment, self._state.display, self._curves
        request = Request(
            experiment, surface_of(experiment.problem.basis.domain, display), display.band == "on"
        )
        if (
            curves
            and (exact := curves.exact[store.order(curves.experiment)])
            and curves.experiment == without(experiment, "p")
        ):
            at_p = exact.get(experiment.p) if isinstance(experiment.p, int) else None
            request = replace(request, exact=at_p, exact_threshold=exact.get(experiment.problem.n))
        self._snapshots.request(_lane(request), snapshot, request)

    def _got_snapshot(self, now: Snapshot) -> None:
        self._now = now
        self._tools.show_formula(readout.formula(now))
        self._show_all()

    def _got_curves(self, curves: Curves) -> None:
        self._curves, self._note = curves, ""
        if curves.can_extend and curves.experiment == without(self._state.experiment, "p"):
            self._peak.cancel()
            self._peak.request(_extended, (curves.experiment, len(curves.current)))
        self._show_error()

    def _got_peak(self, job: Any, status: Status) -> None:
        self._note = "Resolving the peak in extended precision…" if status.share < 1 else ""
        if status.result:
            self._curves = status.result
            self._request_snapshot()
        self._show_error()

    def _got_pinned(self, pinned: tuple[Curves, Snapshot] | None) -> None:
        self._pinned = pinned if pinned and pinned[1].experiment == self._state.setup.pinned else None
        self._show_all()

    def _show_all(self) -> None:
        if self._now:
            now, before = self._now, self._pinned and self._pinned[1]
            self._readout.html = (
                readout.brief(now, before) if self._only else readout.html(now, self._look.large)
            )
        self._show_fit()
        self._show_error()

    def _show_fit(self) -> None:
        if self._now:
            pinned = self._pinned and self._pinned[1]
            self._fit.show(interpolant.figure(self._now, pinned, self._tools.editing, bool(self._only)))

    def _show_error(self) -> None:
        """The curves and the marker arrive apart, and are drawn only if they belong together."""
        if self._now and self._curves and without(self._now.experiment, "p") == self._curves.experiment:
            self._error.show(
                error.figure(self._curves, self._now, self._pinned, self._note, bool(self._only))
            )

    def _failed(self, message: str) -> None:
        self._now, self._readout.html = None, f'<p class="warning">{escape(message)}</p>'
        self._fit.fail(message)
        self._error.fail(message)


def _lane(request: Request) -> Lane:
    experiment = request.experiment
    if not store.is_light(experiment):
        return HEAVY
    if not store.has_scene(experiment):
        return SLOW
    plain = not (request.surface or request.band or experiment.data)
    return INSTANT if plain and experiment.problem.n <= 75 and experiment.p <= 400 else QUICK


def _geometry(experiment: Experiment, surface: Surface | None) -> Figure:
    domain = experiment.problem.basis.domain
    return geometry.figure(domain, store.layout(experiment), store.growth(experiment), surface)


def _pinned(experiment: Experiment) -> tuple[Curves, Snapshot]:
    curves = CACHE.get(store.curves, without(experiment, "p"), store.curve_length(experiment))
    return curves, CACHE.get(
        snapshot, Request(experiment, surface_of(experiment.problem.basis.domain, Display()))
    )


def _extended(job: tuple[Experiment, int], progress: Progress[Any]) -> Curves:
    experiment, length = job
    weights = store.weights(experiment, store.orders(experiment))
    return store.as_curves(
        experiment, remote(progress, experiment.problem.curves, weights, length, experiment.seed, True)
    )
