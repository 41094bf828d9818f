"""A study tab at every value of one slider."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from minnorm_core import InputError, PrecisionError
from minnorm_core.drawing import Figure

from ..compute.calls import Call
from ..compute.plans import Plan, Series
from ..figures.explore import Frame
from ..figures.heading import failure
from ..markup import Markup
from ..session.setup import Setup
from ..studies import study
from ..studies.base import PLACES, Part


@dataclass(frozen=True)
class OverStudy:
    setup: Setup
    name: str
    values: tuple[float, ...]
    only: tuple[str, ...] = ()  # the parts that a lesson keeps

    @classmethod
    def of(cls, setup: Setup, name: str, values: tuple[float, ...], only: tuple[str, ...]) -> OverStudy:
        return cls(setup.changed(**{name: values[0]}), name, values, only)

    @property
    def parts(self) -> dict[str, Part]:
        tab = study(self.setup.display.view)
        assert tab
        return {
            place: part
            for place, part in zip(PLACES, tab.parts, strict=False)
            if part.applies(self.setup.experiment) and (not self.only or place in self.only)
        }

    def frames(self, values: Iterable[float]) -> Iterator[Frame]:
        @cache  # most results are the same in every frame
        def result(plan: Plan | Call) -> Any:
            if isinstance(plan, Call):
                return plan.run().value
            return plan.result() if isinstance(plan, Series) else tuple(map(result, plan.calls))

        def pinned(part: Part, setup: Setup) -> Any:
            try:
                return result(plan) if (plan := part.pinned_plan(setup)) else None
            except InputError, PrecisionError:
                return None

        def drawn(part: Part, setup: Setup) -> Figure | Markup:
            try:
                return part.figure(result(part.plan(setup)), pinned(part, setup), setup, bool(self.only))
            except (InputError, PrecisionError) as error:
                return failure(str(error))

        for value in values:
            setup = self.setup.changed(**{self.name: value})
            yield Frame({place: drawn(part, setup) for place, part in self.parts.items()})
