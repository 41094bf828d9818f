"""One module for each tab of `session.display.VIEWS`: its settings, computation, figures and words."""

from importlib import import_module

from .base import Study


def study(view: str) -> Study | None:
    """None for the main view."""
    return None if view == "explore" else import_module(f".{view}", __name__).STUDY
