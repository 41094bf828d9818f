"""Numbers and mathematics as plain text."""

import math
import re
from functools import lru_cache

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SYMBOLS = {
    "infty": "∞",
    "|": "‖",
    "rho": "ρ",
    "sigma": "σ",
    "alpha": "α",
    "approx": "≈",
    "le": "≤",
    "log": "log",
}


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Prose with its $…$ flattened, for files and screen readers."""
    for command, symbol in SYMBOLS.items():
        text = text.replace("\\" + command, symbol)
    return re.sub(r"\\[a-z]+(?=\{)|\\[,;]|[${}\\]", "", text)


def number(value: float | None) -> str:
    """Three digits. None has no value, and NaN one that float64 cannot vouch for."""
    if value is None:
        return "none"
    if math.isnan(value):
        return "withheld"
    if math.isinf(value):
        return "∞"
    if value == 0:
        return "0"
    if 1e-3 <= abs(value) < 999.5:
        return f"{value:.3g}".replace("-", "−")
    digits, exponent = f"{value:.2e}".replace("-", "−", 1 if value < 0 else 0).split("e")
    power = "10" + str(int(exponent)).translate(SUPERSCRIPTS)
    return power if digits == "1.00" else f"{digits}×{power}"


def p_text(p: float) -> str:
    return "∞" if p == math.inf else f"{p:.0f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
