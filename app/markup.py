"""Text for the page: escaping, mathematics and numbers."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any

from latex2mathml.converter import convert

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

SYMBOLS = {"infty": "∞", "|": "‖", "rho": "ρ", "sigma": "σ", "alpha": "α", "approx": "≈"}


@lru_cache(maxsize=1024)
def mathml(latex: str) -> str:
    """Browsers set MathML themselves, so formulas need no script and appear at once."""
    markup = convert(latex).replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
    return markup.replace("<mo>&#x0221E;</mo>", "<mi>&#x0221E;</mi>")  # an operator would get spaces


@lru_cache(maxsize=1024)
def rich(text: str) -> str:
    """Our own prose as HTML, with $…$ set as mathematics. Never for a user's text."""
    parts = text.split("$")
    return "".join(mathml(part) if i % 2 else escape(part) for i, part in enumerate(parts))


def plain(text: str) -> str:
    """The same prose with its mathematics flattened, for files and screen readers."""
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
    if value == 0 or 1e-3 <= abs(value) < 999.5:
        return f"{value:.3g}".replace("-", "−")
    digits, exponent = f"{value:.2e}".split("e")
    return f"{digits}×10".replace("-", "−") + str(int(exponent)).translate(SUPERSCRIPTS)


def term(label: str, meaning: str) -> str:
    """A symbol that explains itself on hover and on focus."""
    return (
        f'<span class="term" tabindex="0">{rich(label)}'
        f'<span class="tip" role="tooltip">{rich(meaning)}</span></span>'
    )


def button(
    label: str, action: str, pressed: bool | None = None, title: str = "", hint: str = "", focus: str = ""
) -> str:
    """A button of an `Html` component. `label` is HTML; `title` names one whose label is a symbol.

    It takes the keyboard's focus whenever `focus` has a new value.
    """
    state = "" if pressed is None else f' aria-pressed="{str(pressed).lower()}"'
    name = f' title="{escape(title)}" aria-label="{escape(title)}"' if title else ""
    name += f' title="{escape(hint)}"' if hint else ""
    state += f' data-focus="{escape(focus)}"' if focus else ""
    return f'<button type="button" data-action="{escape(action)}"{state}{name}>{label}</button>'


def file_button(label: str, action: str, accept: str, limit: int) -> str:
    field = f'<input type="file" data-action="{action}" data-limit="{limit}" accept="{accept}">'
    return f'<label class="file">{label}{field}</label>'


def menu(label: str, action: str, options: Mapping[Any, str], chosen: object) -> str:
    items = "".join(
        f'<option value="{escape(str(key))}"{" selected" * (key == chosen)}>{escape(text)}</option>'
        for key, text in options.items()
    )
    return (
        f'<label>{escape(label)}<select data-action="{escape(action)}"'
        f' aria-label="{escape(label)}">{items}</select></label>'
    )
