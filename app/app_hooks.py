"""What `panel serve` runs once, before the first visitor."""

from .dashboard import Dashboard
from .state import State


def on_server_loaded(server_context: object) -> None:
    """Build the first page once, which leaves its results and its plots in the caches."""
    Dashboard(State())
