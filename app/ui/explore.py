"""The main view: the readout and the three linked plots."""

from functools import partial

import panel as pn

from minnorm_core import Experiment
from minnorm_core.drawing import Figure
from minnorm_core.drawing.surfaces import Surface, surface_of
from minnorm_core.drawing.theme import Look

from ..compute import fits, results
from ..compute.follower import Follower, Snapshot
from ..compute.plans import Plan, Status, Together
from ..compute.stream import Stream
from ..figures import geometry
from ..figures.explore import Once, Painter, Pin, Surroundings, shared
from ..markup import Markup, html, slot
from ..sweeps.explore import OverP
from .card import Card
from .components import Html, box, fill
from .gestures import Editor, Turner, set_p
from .page import Page, View
from .tools import Tools
from .tuner import Tuner

GATHERING = 0.06  # seconds that a result waits for the others, since one repaint costs less than three
EXTENDING = "Resolving the peak in extended precision…"


class Explore(View):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._state = state = page.state
        self._current = Follower(page.visitor, self._arrived)
        self._pinned = Follower(page.visitor, self._arrived)
        self._bands = Stream(page.visitor, self._got_band)
        self._geometries = Stream(page.visitor, self._got_geometry)
        self._band = self._places = Status()
        self._once = Once()
        self._painter = Painter()
        self._is_asking = False
        self._is_gathering = False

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
        self._is_gathering = False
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
        self._arrived()

    def _got_geometry(self, plan: Plan, status: Status) -> None:
        self._places = status if status.share == 1 else self._places._replace(share=0)
        self._arrived()

    def _arrived(self) -> None:
        if self._is_asking:
            return
        if self._current.is_settled and self._places.share == 1:
            self._draw()
        elif not self._is_gathering:
            self._is_gathering = True
            self._page.visitor.after(GATHERING, self._stop_gathering)

    def _stop_gathering(self) -> None:
        if self._is_gathering:
            self._draw()

    def _draw(self) -> None:
        self._is_gathering = False
        current, look = self._current, self._state.display.look
        around = None
        if current.failure:
            self._once("failure", self._fail, current.failure)
        elif now := current.snapshot:
            self._once.forget("failure")
            around = self._surroundings(now)
            for place, part in self._painter.frame(now, self._state.experiment, around).parts.items():
                self._once(place, partial(self._show, place), part, look)
        self._fit.wait(current.awaits_fit)
        self._error.wait(current.awaits_curves)
        self._draw_geometry(look)
        self._offer_sweep(around)

    def _show(self, place: str, part: Figure | Markup, look: Look) -> None:
        if isinstance(part, Figure):
            (self._fit if place == "fit" else self._error).show(part)
        elif place == "formula":
            self._tools.show_formula(part)
        else:
            self._readout.html = slot(place, part)

    def _draw_geometry(self, look: Look) -> None:
        places = self._places
        if places.failure:
            self._once("geometry", self._geometry.fail, places.failure)
        elif places.result:
            surface = surface_of(places.result[0].domain, self._state.display.viewpoint)
            figure = self._once("geometry's figure", shared, geometry.figure, *places.result, surface)
            self._once("geometry", lambda *_: self._geometry.show(figure), figure, look)
        self._geometry.wait(places.share < 1)

    def _offer_sweep(self, around: Surroundings | None) -> None:
        """A new sweep waits until all on the plots belongs to it. A move of p leaves it as it is."""
        setup, sweeper, current = self._state.setup, self._page.sweeper, self._current
        if not (around and around.curves and current.snapshot) or "p" in setup.display.fixed:
            return sweeper.offer(None)
        sweep = OverP.of(setup, around)
        awaits_band = setup.display.band == "on" and self._band.share < 1
        is_settled = current.is_settled and self._pinned.is_settled and not awaits_band
        return sweeper.offer(sweep if is_settled or sweep == sweeper.sweep else None, current.snapshot.fit.p)

    def _surroundings(self, now: Snapshot) -> Surroundings:
        wanted, pinned = self._state.setup.pinned, self._pinned
        pin = None
        pin_failure = ""
        if wanted and pinned.failure:
            pin_failure = f"The pin cannot be drawn. {pinned.failure}"
        elif wanted and pinned.snapshot and not pinned.awaits_fit:
            pin = Pin(wanted, pinned.snapshot, pinned.matching_curves)
        return Surroundings(
            self._current.matching_curves,
            self._state.display.viewpoint,
            pin,
            band=self._band.result[0] if self._band.result and self._band_fits(now) else None,
            editing=self._tools.editing,
            is_lesson=bool(self._page.only),
            fit_note=self._band.failure or pin_failure,
            error_note=EXTENDING if self._current.is_extending else "",
        )

    def _band_fits(self, now: Snapshot) -> bool:
        """Whether the band, which is for the settings as they stand, belongs on this snapshot."""
        return not self._current.awaits_fit or fits.band.of(now.scene.experiment) == fits.band.of(
            self._state.experiment
        )

    def _fail(self, message: str) -> None:
        self._once.forget("readout", "fit", "error")
        self._readout.html = html(t'<p class="warning">{message}</p>')
        self._fit.fail(message)
        self._error.fail(message)
