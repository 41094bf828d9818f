"""HTML for the page. Whatever is put into a template string is escaped, unless it is markup itself."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from html import escape
from string.templatelib import Template
from typing import Any

from latex2mathml.converter import convert


class Markup(str):
    """Text that is HTML already."""


NOTHING = Markup()


def html(template: Template) -> Markup:
    """Iterables are joined, and None and False leave nothing."""
    parts = (part if isinstance(part, str) else _as_html(part.value, part.format_spec) for part in template)
    return Markup("".join(parts))


def _as_html(value: Any, spec: str = "") -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, Template):
        return html(value)
    if value is None or value is False:
        return ""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "".join(map(_as_html, value))
    return escape(format(value, spec))


@lru_cache(maxsize=1024)
def mathml(latex: str) -> Markup:
    """Browsers set MathML themselves, so formulas need no script and appear at once."""
    markup = convert(latex).replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")
    return Markup(markup.replace("<mo>&#x0221E;</mo>", "<mi>&#x0221E;</mi>"))  # an operator gets spaces


@lru_cache(maxsize=1024)
def rich(text: str) -> Markup:
    """Our own prose, with $…$ set as mathematics. Never for a user's text."""
    parts = re.split(r"\$([^$]*)\$", text)
    return Markup("".join(mathml(part) if i % 2 else escape(part) for i, part in enumerate(parts)))


def term(label: Markup, meaning: str) -> Markup:
    """A symbol that explains itself on hover and on focus."""
    return html(
        t'<span class="term" tabindex="0">{label}<span class="tip"'
        t' role="tooltip">{rich(meaning)}</span></span>'
    )


def slot(name: str, content: str) -> Markup:
    """A place that the browser fills from a sweep's frame, while it shows one."""
    return html(t'<div data-slot="{name}">{content}</div>')


def attributes(**values: str | bool | None) -> Markup:
    """Those that are None or empty are left out. An underscore stands for a hyphen."""
    named = {name.replace("_", "-"): value for name, value in values.items() if value not in (None, "")}
    texts = {name: str(value).lower() if isinstance(value, bool) else value for name, value in named.items()}
    return html(t"{[t' {name}="{text}"' for name, text in texts.items()]}")


@lru_cache(maxsize=1024)
def button(
    label: str, action: str, *, pressed: bool | None = None, name: str = "", hint: str = "", focus: str = ""
) -> Markup:
    """`name` is for a label that is only a symbol. It takes the focus whenever `focus` has a new value."""
    extra = attributes(aria_pressed=pressed, aria_label=name, title=hint or name, data_focus=focus)
    return html(t'<button type="button" data-action="{action}"{extra}>{label}</button>')


@lru_cache(maxsize=256)
def play_button(name: str, values: tuple[float, ...], hint: str) -> Markup:
    """It moves the slider of this name through the values; see static/player.js."""
    return html(
        t'<button type="button" data-play="{name}" data-values="{" ".join(map(str, values))}" title="{hint}">'
        t'<span class="stopped">▶ Play</span><span class="playing">Stop</span></button>'
    )


def file_button(label: str, action: str, accept: str, limit: int) -> Markup:
    field = t'<input type="file" data-action="{action}" data-limit="{limit}" accept="{accept}">'
    return html(t'<label class="file">{label}{field}</label>')


def menu(label: str, action: str, options: Mapping[Any, str], chosen: object, name: str = "") -> Markup:
    items = [
        t'<option value="{key}"{key == chosen and " selected"}>{text}</option>'
        for key, text in options.items()
    ]
    return html(
        t'<label>{label}<select data-action="{action}" aria-label="{name or label}">{items}</select></label>'
    )
