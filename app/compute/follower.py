"""The results for one experiment, as they arrive: for the current one, and for a pinned one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from minnorm_core import Experiment
from minnorm_core.drawing.surfaces import Surface
from minnorm_core.fitting.extended import ExactFit
from minnorm_core.support.arrays import Array

from . import fits, results
from .calls import Effort
from .fits import Fit
from .plans import Status, Together
from .results import ORDERS, ErrorTable, Order, OwnErrors, Scene
from .scheduler import Visitor
from .stream import Stream

DEAR_FROM = 250  # samples


class Snapshot(NamedTuple):
    scene: Scene
    fit: Fit


@dataclass(frozen=True, eq=False)
class Curves:
    scene: Scene
    own: OwnErrors
    errors: dict[Order, Array]
    least_squares_until: int
    exact: dict[int, ExactFit]  # for the current weight, by p
    can_extend: bool

    @classmethod
    @lru_cache(maxsize=8)  # so that pages with the same results can share their figures
    def of(cls, scene: Scene, own: OwnErrors, *tables: ErrorTable) -> Curves:
        orders = [order for table in tables for order in table.orders]
        rows = [row for table in tables for row in table.errors.table]
        exact = [each for table in tables for each in table.errors.exact]
        # Curves that have not come yet are blank, so that the plot keeps its marks.
        awaited = dict.fromkeys(results.orders(scene.experiment), np.full(len(rows[0]), np.nan))
        return cls(
            scene,
            own,
            awaited | dict(zip(orders, rows, strict=True)),
            tables[0].errors.least_squares_until,
            exact[orders.index(results.order(scene.experiment))],
            any(table.can_extend for table in tables),
        )

    @property
    def current(self) -> Array:
        return self.errors[results.order(self.scene.experiment)]

    def exact_fit(self, p: float) -> ExactFit | None:
        return self.exact.get(p)  # type: ignore[call-overload]


def curves_plan(experiment: Experiment, extended: bool = False) -> Together:
    """The paper's five curves are one call and any other is its own, so moving s computes at most that.

    Dear curves are a call each, so that they share the cores and the current one can come first.
    """
    orders = results.orders(experiment)
    if _is_dear(experiment) and not extended:
        return _plan(experiment, [(order,) for order in orders])
    return _plan(experiment, filter(None, (orders[: len(ORDERS)], orders[len(ORDERS) :])), extended)


def _is_dear(experiment: Experiment) -> bool:
    return experiment.problem.n >= DEAR_FROM


def _plan(experiment: Experiment, groups: Iterable[tuple[Order, ...]], extended: bool = False) -> Together:
    length = results.curve_length(experiment, experiment.p)
    effort = Effort.LONG if extended else results.effort(experiment, length)
    tables = (results.error_table.of(experiment, group, length, extended, effort=effort) for group in groups)
    scene = results.scene.of(experiment, effort=results.effort(experiment))
    return Together((scene, results.own_errors.of(experiment, length, effort=effort), *tables))


class Follower:
    """`changed` is called whenever one of its attributes has."""

    def __init__(self, visitor: Visitor, changed: Callable[[], None]) -> None:
        self.snapshot: Snapshot | None = None
        self.curves: Curves | None = None
        self.failure = ""
        self.awaits_fit = self.awaits_curves = self.is_extending = False
        self._changed = changed
        self._wanted: tuple[Experiment, Surface | None] | None = None
        self._fits = Stream(visitor, self._got_fit)
        self._curves = Stream(visitor, self._got_curves)
        self._first_curve = Stream(visitor, self._got_first_curve)
        self._extension = Stream(visitor, self._got_extension)
        self._curves_plan: Together | None = None  # of `curves`

    @property
    def matching_curves(self) -> Curves | None:
        """The curves and the fit arrive apart, and belong together only if they are of one draw."""
        snapshot, curves = self.snapshot, self.curves
        return (
            curves if snapshot and curves and snapshot.scene.experiment == curves.scene.experiment else None
        )

    @property
    def is_settled(self) -> bool:
        return not (self.awaits_fit or self.awaits_curves)

    def follow(self, experiment: Experiment, surface: Surface | None) -> None:
        self._wanted = experiment, surface and surface.unturned
        plan = curves_plan(experiment)
        if plan != self._curves_plan:
            self._extension.cancel()
            self.is_extending = False
        self._request_fit(plan)
        self._request_first_curve(experiment, plan)
        self._curves.request(plan)

    def pause(self) -> None:
        """What has arrived stays."""
        self._wanted = self._curves_plan = None
        self.awaits_fit = self.awaits_curves = self.is_extending = False
        for stream in (self._fits, self._first_curve, self._curves, self._extension):
            stream.cancel()

    def _request_fit(self, curves: Together) -> None:
        assert self._wanted
        experiment, surface = self._wanted
        exact = self.curves.exact_fit(experiment.p) if self.curves and curves == self._curves_plan else None
        fit = fits.fit.of(experiment, surface, exact, effort=fits.fit_effort(experiment))
        self._fits.request(Together((curves.calls[0], fit)))

    def _request_first_curve(self, experiment: Experiment, curves: Together) -> None:
        """Not if only s has changed: the other curves are on the plot already, and would blink."""
        shown = self._curves_plan.calls if self._curves_plan else ()
        if _is_dear(experiment) and not set(shown) & set(curves.calls[2:]):
            self._first_curve.request(_plan(experiment, [(results.order(experiment),)]))
        else:
            self._first_curve.cancel()

    def _got_first_curve(self, plan: Together, status: Status) -> None:
        if status.result and self.awaits_curves:
            self.curves = Curves.of(*status.result)
            self._curves_plan = None
            self._changed()

    def _got_fit(self, plan: Together, status: Status) -> None:
        self.awaits_fit = status.share < 1
        if status.share == 1:
            self.failure = status.failure
            self.snapshot = status.result and Snapshot(*status.result)
        self._changed()

    def _got_curves(self, plan: Together, status: Status) -> None:
        self.awaits_curves = status.share < 1
        if status.share == 1:
            self.failure = status.failure or (self.failure if self.snapshot is None else "")
            self.curves = status.result and Curves.of(*status.result)
            self._curves_plan = plan
        self._changed()
        if status.result and self.curves and self.curves.can_extend and self._wanted:
            experiment = self._wanted[0]
            if plan == curves_plan(experiment):
                self._extension.cancel()
                self._extension.request(curves_plan(experiment, extended=True))

    def _got_extension(self, plan: Together, status: Status) -> None:
        self.is_extending = status.share < 1
        if status.result and self._wanted:
            self.curves = Curves.of(*status.result)
            self._request_fit(curves_plan(self._wanted[0]))
        self._changed()
