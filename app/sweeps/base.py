"""What a sweep is."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Protocol

import numpy as np

from ..figures.explore import Frame
from ..hosting.config import CONFIG
from ..session.setup import Setup

PLAYED = 60  # values of p, at most


class Sweep(Protocol):
    """Equal sweeps have equal frames."""

    @property
    def setup(self) -> Setup: ...

    @property
    def name(self) -> str:
        """Of the setting that moves."""

    @property
    def values(self) -> tuple[float, ...]: ...

    def frames(self, values: Iterable[float]) -> Iterator[Frame]: ...


@cache
def played_p(n: int) -> tuple[int, ...]:
    """From 1 to 4n, slowest at the threshold."""
    steps = n + 4 * np.sinh(np.linspace(np.arcsinh((1 - n) / 4), np.arcsinh(3 * n / 4), PLAYED))
    return tuple(np.unique(np.append(steps.round(), n).clip(1, CONFIG.max_p)).astype(int).tolist())
