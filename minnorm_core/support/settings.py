"""Frozen records whose fields know their own limits and their own form as text."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Self

from .arrays import real_number, whole_number
from .errors import InputError


class Kind(ABC):
    """The values that one setting may take."""

    @abstractmethod
    def checked(self, value: Any, name: str) -> Any:
        """The canonical form of `value`, or InputError."""

    def parse(self, text: str) -> Any:
        return text

    def text(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Number(Kind):
    low: float
    high: float
    whole: bool = False
    infinite: bool = False  # whether ∞ is allowed too

    def checked(self, value: Any, name: str) -> float:
        if self.infinite and value == math.inf:
            return math.inf
        if self.whole:
            return whole_number(value, name, int(self.low), int(self.high))
        return real_number(value, name, self.low, self.high)

    def parse(self, text: str) -> float | str:
        text = text.strip().replace("−", "-")
        # No setting is both fractional and in the thousands, so a comma has one meaning.
        text = re.sub(r",(?=\d{3}$)", "", text) if self.whole else re.sub(r"^([+-]?\d*),(?=\d)", r"\1.", text)
        if text.lower() in ("inf", "infinity", "∞"):
            return math.inf
        if re.fullmatch(r"[+-]?[0-9]{1,15}", text):
            return int(text)
        return (
            float(text) if re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", text) else text
        )

    def text(self, value: float) -> str:
        return repr(value).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Choice(Kind):
    options: Collection[str]

    def checked(self, value: Any, name: str) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise InputError(f"{name} must be one of {', '.join(self.options)}, not {value!r}.")
        return value

    def parse(self, text: str) -> str:
        return text.strip().lower()


@dataclass(frozen=True)
class Numbers(Kind):
    """A tuple of numbers, written with commas between them."""

    most: int
    each: Number = field(default_factory=lambda: Number(-1e6, 1e6))

    def checked(self, value: Any, name: str) -> tuple[Any, ...]:
        if not isinstance(value, tuple | list) or len(value) > self.most:
            raise InputError(f"{name} must be a list of at most {self.most} numbers.")
        return tuple(self.each.checked(item, f"Each of the {name}") for item in value)

    def parse(self, text: str) -> tuple[float | str, ...]:
        return tuple(map(self.each.parse, text.split(",", self.most))) if text else ()

    def text(self, value: tuple[float, ...]) -> str:
        return ",".join(map(self.each.text, value))


@dataclass(frozen=True, eq=False)
class Choices(Kind):
    """Any number of the options, written with commas between them."""

    options: Collection[str]

    def checked(self, value: Any, name: str) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(Choice(self.options).checked(item, f"Each name in {name}") for item in value)
        )

    def parse(self, text: str) -> tuple[str, ...]:
        return tuple(text.lower().replace(",", " ").split())

    def text(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


def setting(default: Any, kind: Kind) -> Any:
    return field(default=default, metadata={"kind": kind})


@dataclass(frozen=True)
class Settings:
    """A dataclass of `setting` fields. Every instance is valid and hashable."""

    def __post_init__(self) -> None:
        for name, kind in self.kinds().items():
            object.__setattr__(self, name, kind.checked(getattr(self, name), name))

    @classmethod
    @cache
    def kinds(cls) -> dict[str, Kind]:
        return {item.name: item.metadata["kind"] for item in fields(cls) if item.metadata}

    def changed(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def as_text(self) -> dict[str, str]:
        return {name: kind.text(getattr(self, name)) for name, kind in self.kinds().items()}
