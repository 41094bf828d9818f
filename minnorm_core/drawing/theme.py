"""One palette for the page and the plots. The hues are Okabe and Ito's, safe for colour blindness."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
lazy from bokeh import palettes

FONT = "'Source Sans 3', system-ui, sans-serif"
BASE_FONT_SIZE = 15
DASHES = {"solid": (), "dashed": (7, 4), "dotted": (2, 3), "dashdot": (8, 3, 2, 3), "long": (14, 4)}

COLOURS = {  # role: (light, dark)
    "page": ("#f3f4f6", "#12161c"),
    "card": ("#ffffff", "#1b212a"),
    "ink": ("#1b2430", "#e8ecf1"),
    "muted": ("#566171", "#a5b0bf"),
    "faint": ("#aab2be", "#66717f"),
    "rule": ("#e2e5ea", "#2e3642"),
    "accent": ("#0072b2", "#56b4e9"),
    "warning": ("#b34700", "#ffa866"),
    "fit": ("#0072b2", "#56b4e9"),
    "limit": ("#009e73", "#2fc79c"),
    "training": ("#7b5bd6", "#b7a2f5"),
    "unseen": ("#b0183d", "#ff8095"),
    "coast": ("#ffffff", "#ffffff"),
    "hole": ("#e69f00", "#f0b530"),
    "pair": ("#cc79a7", "#e096c0"),
    "s0": ("#cc79a7", "#e096c0"),
    "s1": ("#d55e00", "#ff8a3d"),
    "s2": ("#e69f00", "#f0c530"),
    "s3": ("#0072b2", "#56b4e9"),
    "s4": ("#009e73", "#2fc79c"),
}


@dataclass(frozen=True)
class Look:
    dark: bool = False
    large: bool = False  # type for the back of a lecture hall

    def colour(self, role: str) -> str:
        return COLOURS[role][self.dark]

    @property
    def font_size(self) -> int:
        return 22 if self.large else BASE_FONT_SIZE

    def css(self) -> str:
        """Custom properties, which reach into every shadow root."""
        variables = "".join(f"--{role}:{self.colour(role)};" for role in COLOURS)
        scheme = "dark" if self.dark else "light"
        return f":host{{{variables}--font:{FONT};--size:{self.font_size}px;color-scheme:{scheme}}}"


LIGHT = Look()


class Pen(NamedTuple):
    colour: str
    dash: str


def pen(index: int) -> Pen:
    """For one curve of a family. The first five are those of s = 0 to 4."""
    colours = "s0", "s1", "s2", "s3", "s4", "ink"
    dashes = "dotted", "dashed", "dashdot", "solid", "long", "solid"
    return Pen(colours[index % len(colours)], dashes[index % len(dashes)])


@cache
def ramp(name: str) -> list[str]:
    """A perceptually uniform colour map. "peaked" spends most of its colours on the low values."""
    if name == "peaked":
        return [ramp("viridis")[i] for i in (255 * np.linspace(0, 1, 256) ** 0.5).astype(int)]
    return list(getattr(palettes, f"{name.capitalize()}256"))
