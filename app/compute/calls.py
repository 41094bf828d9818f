"""A call: one pure function with its arguments, which can be cached and sent to a worker."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import update_wrapper
from typing import Any, NamedTuple

from minnorm_core import Experiment

# The settings that results depend on, in groups that build on one another.
DOMAIN = "basis", "d"
SPACE = *DOMAIN, "features"
NORM = "weight", "s", "omega"
TARGET = "target", "formula", "r", "data"
POINTS = *DOMAIN, "sampler", "points", "n", "seed", "data"
SAMPLES = *POINTS, "features", *TARGET, "noise", "ids"
FITS = *SAMPLES, *NORM, "ridge"
ERRORS = *FITS, "q"


class Effort(Enum):
    """What a call is expected to take. It is only a hint: one that overruns is moved back."""

    INSTANT = auto()  # less than sending it to a worker would
    QUICK = auto()  # a fraction of a second
    LONG = auto()
    SPARE = auto()  # nobody is waiting for it


class Outcome(NamedTuple):
    value: Any
    seconds: float  # of CPU


@dataclass(frozen=True)
class Call:
    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    effort: Effort = field(default=Effort.LONG, compare=False)
    shared: bool = True  # whether equal calls have one result, which is kept

    def run(self) -> Outcome:
        start = time.thread_time()
        return Outcome(self.function(*self.args), time.thread_time() - start)


class Result:
    """A function of an experiment that sees only the settings it names. The others have their defaults."""

    __qualname__: str

    def __init__(self, function: Callable[..., Any], names: tuple[str, ...]) -> None:
        update_wrapper(self, function)
        self._function = function
        self._names = names

    def of(self, experiment: Experiment, *args: Hashable, effort: Effort = Effort.LONG) -> Call:
        settings = tuple(getattr(experiment, name) for name in self._names)
        return Call(self, (settings, *args), effort)

    def __call__(self, settings: tuple[Any, ...], *args: Any) -> Any:
        named = dict(zip(self._names, settings, strict=True))
        return self._function(Experiment().changed(**named), *args)  # with defaults that suit the basis

    def __reduce__(self) -> str:
        return self.__qualname__


def depends_on(*names: str) -> Callable[[Callable[..., Any]], Result]:
    return lambda function: Result(function, tuple(dict.fromkeys(names)))
