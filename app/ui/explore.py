"""The main view: the readout and the three linked plots."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn

from minnorm_core import Experiment
from minnorm_core.drawing.surfaces import Surface, surface_of
from minnorm_core.drawing.theme import Look

from ..compute import fits, results
from ..compute.follower import Curves, Follower, Snapshot
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..figures import error, fit, geometry
from ..markup import html
from . import readout
from .card import Card
from .components import Html, box, fill
from .gestures import Editor, Turner, set_p
from .page import Page, View
from .tools import Tools
from .tuner import Tuner

EXTENDING = "Resolving the peak in extended precision…"


class Explore(View):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._state = state = page.state
        self._current = Follower(page.visitor, self._draw)
        self._pinned = Follower(page.visitor, self._draw)
        self._bands = Stream(page.visitor, self._got_band)
        self._geometries = Stream(page.visitor, self._got_geometry)
        self._band = self._places = Status()
        self._inputs: dict[str, tuple[Any, ...]] = {}
        self._made: dict[str, Any] = {}
        self._is_asking = False

        turner = Turner(state)
        editor = Editor(state, lambda: self._current.snapshot)
        self._readout = Html(css_classes=["strip"])
        self._tuner = Tuner(page, lambda: self._tools.refresh())
        self._tools: Tools = Tools(page, self._tuner, self._draw)
        self._error = Card(page, "error", partial(set_p, state))
        self._fit = Card(page, "fit", lambda gesture: (editor if self._tools.editing else turner)(gesture))
        self._geometry = Card(page, "geometry", turner)
        self._box = box("view")

    def __panel__(self) -> pn.Column:
        return self._box

    def refresh(self) -> None:
        self._once("arrangement", self._arrange, self._page.only, self._tuner.is_shown)
        self._tuner.refresh()
        self._tools.refresh()
        self._is_asking = True  # what is cached arrives at once, and is drawn together below
        try:
            self._ask()
        finally:
            self._is_asking = False
        self._draw()

    def pause(self) -> None:
        self._tools.stop()
        self._tuner.pause()
        for follower in (self._current, self._pinned):
            follower.pause()
        for stream in (self._bands, self._geometries):
            stream.cancel()

    def _arrange(self, only: tuple[str, ...], has_scores: bool) -> None:
        parts: dict[str, Tools | Card] = {
            "formula": self._tools,
            "error": self._error,
            "fit": self._fit,
            "geometry": self._tuner.card if has_scores else self._geometry,
        }
        self._box.css_classes = ["view"] if only else ["view", "explore"]
        fill(
            self._box,
            [self._readout, *(part.__panel__() for name, part in parts.items() if self._page.has(name))],
        )
        if not self._page.has("formula"):
            self._tools.put_down()

    def _ask(self) -> None:
        experiment, pinned = self._state.experiment, self._state.setup.pinned
        surface = self._surface(experiment)
        effort = results.effort(experiment)
        self._current.follow(experiment, surface)
        growth = results.growth.of(experiment, results.growth_sizes(experiment), effort=effort)
        self._geometries.request(Together((results.cells.of(experiment, effort=effort), growth)))
        if pinned:
            self._pinned.follow(pinned, self._surface(pinned))
        else:
            self._pinned.pause()
        if self._state.display.band == "on":
            self._bands.request(Together((fits.band.of(experiment, surface and surface.unturned),)))
        else:
            self._bands.cancel()
            self._band = Status()

    def _surface(self, experiment: Experiment) -> Surface | None:
        return surface_of(experiment.problem.basis.domain, self._state.display.viewpoint)

    def _got_band(self, plan: Plan, status: Status) -> None:
        self._band = status
        self._draw()

    def _got_geometry(self, plan: Plan, status: Status) -> None:
        self._places = status if status.share == 1 else self._places._replace(share=0)
        self._draw()

    def _once(self, name: str, make: Callable[..., Any], *inputs: Any) -> Any:
        """make(*inputs), unless it was last made from the same. Results arrive apart, and most stay."""
        if self._inputs.get(name) != inputs:
            self._made[name] = make(*inputs)
            self._inputs[name] = inputs
        return self._made[name]

    def _draw(self) -> None:
        if self._is_asking:
            return
        current, look = self._current, self._state.display.look
        if current.failure:
            self._once("failure", self._fail, current.failure)
        elif current.snapshot:
            self._inputs.pop("failure", None)
            self._draw_results(current.snapshot, look)
        self._fit.wait(current.awaits_fit)
        self._error.wait(current.awaits_curves)
        places = self._places
        if places.failure:
            self._once("geometry", self._geometry.fail, places.failure)
        elif places.result:
            surface = surface_of(places.result[0].domain, self._state.display.viewpoint)
            self._once(
                "geometry",
                lambda *parts: self._geometry.show(geometry.figure(*parts[:-1])),
                *places.result,
                surface,
                look,
            )
        self._geometry.wait(places.share < 1)

    def _draw_results(self, now: Snapshot, look: Look) -> None:
        curves = self._current.matching_curves
        is_lesson = bool(self._page.only)
        pinned, pinned_curves, label = self._pin()
        self._once("readout", self._show_readout, now, curves, pinned, is_lesson)
        band = self._band.result and self._band.result[0]
        pin_failure = (
            f"The pin cannot be drawn. {self._pinned.failure}"
            if self._state.setup.pinned and self._pinned.failure
            else ""
        )
        is_its_band = band and self._band_fits(now)
        extras = fit.Extras(
            pinned,
            label,
            band if is_its_band else None,
            self._tools.editing,
            is_lesson,
            self._band.failure or pin_failure,
        )
        self._once("fit", self._show_fit, now, self._surface(now.scene.experiment), extras, look)
        if curves:
            before = error.Pinned(pinned_curves, pinned.fit, label) if pinned and pinned_curves else None
            under = self._once(
                "error backdrop", error.backdrop, curves, before, now.fit.p if is_lesson else None
            )
            note = EXTENDING if self._current.is_extending else ""
            self._once(
                "error",
                lambda *parts: self._error.show(error.marked(*parts[:-1])),
                under,
                now.fit,
                note,
                look,
            )

    def _band_fits(self, now: Snapshot) -> bool:
        """Whether the band, which is for the settings as they stand, belongs on this snapshot."""
        return not self._current.awaits_fit or fits.band.of(now.scene.experiment) == fits.band.of(
            self._state.experiment
        )

    def _pin(self) -> tuple[Snapshot | None, Curves | None, str]:
        wanted, pinned = self._state.setup.pinned, self._pinned
        if wanted is None or pinned.awaits_fit or pinned.failure:
            return None, None, ""
        label = (
            "before"
            if self._page.only
            else self._once("pin label", error.pin_label, wanted, self._state.experiment)
        )
        return pinned.snapshot, pinned.matching_curves, label

    def _show_readout(
        self, now: Snapshot, curves: Curves | None, pinned: Snapshot | None, is_lesson: bool
    ) -> None:
        self._readout.html = readout.brief(now, pinned) if is_lesson else readout.full(now, curves)
        self._tools.show_formula(readout.formula(now))

    def _show_fit(self, now: Snapshot, surface: Surface | None, extras: fit.Extras, look: Look) -> None:
        under = None if surface else self._once("fit backdrop", fit.backdrop, now.scene, extras)
        self._fit.show(fit.figure(now, surface, extras, under))

    def _fail(self, message: str) -> None:
        for name in ("readout", "fit", "error"):
            self._inputs.pop(name, None)
        self._readout.html = html(t'<p class="warning">{message}</p>')
        self._fit.fail(message)
        self._error.fail(message)
