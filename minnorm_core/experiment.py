"""One set-up, by the names and numbers that a link or a control would give."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from . import catalog
from .errors import InputError
from .problem import Problem
from .settings import Choice, Number, Settings, setting

MENUS: dict[str, Any] = {"weight": catalog.WEIGHTS, "target": catalog.TARGETS, "sampler": catalog.SAMPLERS}
MAX_P = 2000


@dataclass(frozen=True)
class Experiment(Settings):
    """The defaults are the paper's Runge experiment, on a draw with a clear peak."""

    basis: str = setting("fourier", Choice(catalog.BASES))
    d: int = setting(1, Number(1, 8, whole=True))
    weight: str = setting("sobolev", Choice(catalog.WEIGHTS))
    target: str = setting("runge", Choice(catalog.TARGETS))
    sampler: str = setting("uniform", Choice(catalog.SAMPLERS))
    n: int = setting(35, Number(2, 500, whole=True))
    p: float = setting(73, Number(1, MAX_P, whole=True, infinite=True))
    s: float = setting(3.0, Number(0, 6))
    seed: int = setting(9, Number(0, 999_999, whole=True))
    noise: float = setting(0.0, Number(0, 1))
    ridge: float = setting(0.0, Number(0, 100))
    q: float = setting(math.inf, Number(1, 16, infinite=True))
    r: float = setting(2.0, Number(0.5, 6))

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

    def options(self, name: str) -> dict[str, catalog.Entry[Any]]:
        """The entries of one menu that apply to this basis."""
        return catalog.applicable(MENUS[name], catalog.BASES[self.basis].make(self.d))

    def uses(self, name: str) -> bool:
        """Whether the setting s, r or seed has any effect."""
        chosen = (table[getattr(self, menu)] for menu, table in MENUS.items())
        return any(entry.uses == name for entry in chosen) or (name == "seed" and self.noise > 0)

    def changed(self, **changes: Any) -> Self:
        """A copy with these changes. Settings that a new basis or d rules out return to a default."""
        if changes.keys() & {"basis", "d"}:
            name = self.kinds()["basis"].checked(changes.get("basis", self.basis), "basis")
            space, old = catalog.BASES[name], catalog.BASES[self.basis]
            d = changes.get("d", self.d if space.dimensions == old.dimensions else space.dimensions[0])
            fitting: dict[str, Any] = {"d": d}
            if isinstance(d, int | float) and d in space.dimensions:
                for menu, table in MENUS.items():
                    options, current = (catalog.applicable(table, space.make(int(d))), getattr(self, menu))
                    keep = current in options and (menu != "weight" or name == self.basis)
                    fitting[menu] = current if keep else next(iter(options))
            changes = fitting | changes
        return replace(self, **changes)

    @cached_property
    def problem(self) -> Problem:
        basis = catalog.BASES[self.basis].make(self.d)
        return Problem(
            basis,
            catalog.WEIGHTS[self.weight].make(self.s),
            catalog.TARGETS[self.target].make(basis.domain, self.r),
            self.n,
            catalog.SAMPLERS[self.sampler].make,
            self.noise,
            self.ridge,
            self.q,
        )
