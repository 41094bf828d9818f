"""What `panel serve` runs before the first visitor."""

import gc

from . import origins, pools
from .dashboard import Dashboard
from .jobs import log
from .lessons import library
from .state import State


def on_server_loaded(server_context: object) -> None:
    origins.allow()
    Dashboard(State())  # leaves the first page's results and plots in the caches
    for fault in library()[1]:
        log.warning("A lesson is left out. %s", fault)
    for pool in (pools.CURVES, pools.STUDIES):
        pool.start()
    gc.freeze()  # what exists now lives as long as the server, so collections need not visit it
    gc.set_threshold(5000, 10, 200)  # a full collection stops a class of 100 for half a second
