"""What `panel serve` runs before the first visitor, and after each."""

from bokeh.application.application import ServerContext, SessionContext

from . import garbage, origins, pools
from .dashboard import Dashboard
from .jobs import log
from .lessons import library
from .state import State


def on_server_loaded(server_context: ServerContext) -> None:
    origins.allow()
    Dashboard(State())  # leaves the first page's results and plots in the caches
    for fault in library()[1]:
        log.warning("A lesson is left out. %s", fault)
    for pool in (pools.CURVES, pools.STUDIES):
        pool.start()
    garbage.settle()


def on_session_destroyed(session_context: SessionContext) -> None:
    garbage.page_closed(session_context.server_context)
