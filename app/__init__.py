"""The dashboard. Use relative imports only: `panel serve` loads this package under its own name."""

from typing import Any

lazy import panel as pn

lazy from .session.setup import Setup
lazy from .session.state import State
lazy from .ui.dashboard import Dashboard


def notebook(**settings: Any) -> Any:
    """The dashboard for a Jupyter cell. Settings are named as in a link; `.state.experiment` follows it."""
    unscrolled = ".jp-Cell-outputArea:has(.page) { max-height: none !important }"
    pn.extension(inline=True, global_css=[unscrolled])  # inline, so that it needs no internet
    return Dashboard(State(setup=Setup().changed(**settings)))
