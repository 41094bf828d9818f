"""One set-up, by the names and numbers that a link or a control would give."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from . import catalog
from .bases import Basis
from .formula import Formula
from .problem import Problem
from .support.errors import InputError
from .support.settings import Choice, Kind, Number, Numbers, Settings, setting
from .tables.dataset import DataProblem, Dataset
from .weights import MODE_NAMES

MENUS: dict[str, Any] = {"weight": catalog.WEIGHTS, "target": catalog.TARGETS, "sampler": catalog.SAMPLERS}
MAX_N = 500
MAX_P = 2000
MAX_ID = 9999
MAX_STEPS = 10**14


@dataclass(frozen=True)
class FormulaText(Kind):
    variables: tuple[str, ...] = ()

    def checked(self, value: Any, name: str) -> str:
        return Formula(str(value), self.variables).text


@dataclass(frozen=True)
class Experiment(Settings):
    """The defaults are the paper's Runge experiment, on a draw with a clear peak.

    Its settings are those of a link, and `problem` holds them as objects.

    >>> mn.Experiment(n=20).changed(basis="ntk").problem.weight
    NTKWeight()
    """

    basis: str = setting("fourier", Choice(catalog.BASES))
    d: int = setting(1, Number(1, catalog.MAX_COLUMNS, whole=True))
    weight: str = setting("sobolev", Choice(catalog.WEIGHTS))
    formula: str = setting("abs(sin(3*pi*x))", FormulaText())
    target: str = setting("runge", Choice(catalog.TARGETS))
    points: tuple[float, ...] = setting((), Numbers(MAX_N))
    sampler: str = setting("uniform", Choice(catalog.SAMPLERS))
    n: int = setting(35, Number(2, MAX_N, whole=True))
    p: float = setting(73, Number(1, MAX_P, whole=True, infinite=True))
    s: float = setting(3.0, Number(0, 6))
    seed: int = setting(9, Number(0, 999_999, whole=True))
    noise: float = setting(0.0, Number(0, 1))
    ridge: float = setting(0.0, Number(0, 100))
    q: float = setting(math.inf, Number(1, 16, infinite=True))
    r: float = setting(2.0, Number(0.5, 6))
    ids: tuple[int, ...] = setting((), Numbers(MAX_N, Number(0, MAX_ID, whole=True)))  # see samplers.Given
    omega: str = setting("1 + k^4", FormulaText(MODE_NAMES))
    features: int = setting(0, Number(0, 999_999, whole=True))  # the seed of random features
    steps: int = setting(100, Number(0, MAX_STEPS, whole=True))  # of gradient descent, where that is studied
    data: Dataset | None = None  # takes the place of the target and the sampler

    def __post_init__(self) -> None:
        super().__post_init__()
        allowed = catalog.BASES[self.basis].dimensions
        if self.d not in allowed:
            span = f"from {allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
            raise InputError(f"d must be {span} for the basis {self.basis}, not {self.d}.")
        for name in MENUS:
            if getattr(self, name) not in self.options(name):
                raise InputError(
                    f"The {name} {getattr(self, name)} does not apply to the basis {self.basis} "
                    f"with d = {self.d}. Choose one of {', '.join(self.options(name))}."
                )
        domain = _basis(self.basis, self.d).domain
        if self.data and self.data.domain != domain:
            raise InputError(f"The table lies on {self.data.domain.name}, and this basis on {domain.name}.")
        if self.ids and len(self.ids) != len(self.points):
            raise InputError(f"There must be one id for each of the {len(self.points)} points, or none.")
        if self.points:
            domain.points(self.points, "points")
        elif self.uses("points"):
            raise InputError("There are no edited points yet. Press “Edit samples” and click the plot.")

    def options(self, name: str) -> dict[str, catalog.Entry[Any]]:
        """The entries of one menu that apply to this basis."""
        return _options(name, self.basis, self.d)

    def uses(self, name: str) -> bool:
        """Whether a setting that only some entries depend on has any effect."""
        if name == "seed" and (self.data or self.noise):
            return True
        menus = ["weight"] if self.data else MENUS
        return any(MENUS[menu][getattr(self, menu)].uses == name for menu in menus)

    def changed(self, **changes: Any) -> Self:
        """A copy with these changes. Settings that a new domain rules out return to a default."""
        if (data := changes.get("data")) and data.domain != _basis(self.basis, self.d).domain:
            spaces = dict(catalog.bases_on(data.domain))
            basis = self.basis if self.basis in spaces else next(iter(spaces))
            changes = {"basis": basis, "d": spaces[basis]} | changes
        name = self.kinds()["basis"].checked(changes.get("basis", self.basis), "basis")
        dimensions = catalog.BASES[name].dimensions
        keeps_domain = (
            self.d in dimensions and _basis(name, self.d).domain == _basis(self.basis, self.d).domain
        )
        d = changes.get("d", self.d if keeps_domain else dimensions[0])
        fitting: dict[str, Any] = {"d": d}
        if "points" in changes:
            fitting["ids"] = ()
        if (name, d) != (self.basis, self.d) and isinstance(d, int | float) and d in dimensions:
            fitting |= {"points": (), "ids": ()}
            for menu in MENUS:
                options = _options(menu, name, int(d))
                current = getattr(self, menu)
                keep = current in options and options[current].uses != "points"
                keep &= menu != "weight" or name == self.basis
                fitting[menu] = current if keep else next(iter(options))
        return replace(self, **fitting | changes)

    @cached_property
    def problem(self) -> Problem:
        basis = _basis(self.basis, self.d).reseeded(self.features)
        weight = catalog.WEIGHTS[self.weight].make(self.omega if self.uses("omega") else self.s)
        sampler = catalog.SAMPLERS[self.sampler].make
        rest = self.noise, self.ridge, self.q
        if self.data:
            return DataProblem(basis, weight, self.data, self.n, sampler, *rest)
        shape = self.formula if self.uses("formula") else self.r
        target = catalog.TARGETS[self.target].make(basis.domain, shape)
        if self.uses("points"):
            return Problem(basis, weight, target, len(self.points), sampler(self.points, self.ids), *rest)
        return Problem(basis, weight, target, self.n, sampler, *rest)


@lru_cache(maxsize=256)
def _basis(name: str, d: int) -> Basis:
    return catalog.BASES[name].make(d)


@lru_cache(maxsize=256)
def _options(menu: str, basis: str, d: int) -> dict[str, catalog.Entry[Any]]:
    return catalog.applicable(MENUS[menu], _basis(basis, d))
