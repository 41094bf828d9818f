"""The dashboard. Use relative imports only: `panel serve` loads this package under its own name."""

from typing import Any


def notebook(**settings: Any) -> Any:
    """The dashboard for a Jupyter cell. Settings are named as in a link; `.state.experiment` follows it."""
    import panel as pn

    from .dashboard import Dashboard
    from .setups import Setup
    from .state import State

    unscrolled = ".jp-Cell-outputArea:has(.page) { max-height: none !important }"
    pn.extension(inline=True, global_css=[unscrolled])  # inline, so that it needs no internet
    return Dashboard(State(setup=Setup().changed(**settings)))
