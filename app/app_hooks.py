"""What `panel serve` runs before the first visitor, and after the last."""

import gc
import logging

from bokeh.application.application import ServerContext
from threadpoolctl import threadpool_limits
from tornado.ioloop import PeriodicCallback

from .classes import room
from .compute.scheduler import SCHEDULER, Visitor
from .hosting import origins
from .publish import poster
from .session.lessons import library
from .session.setup import Setup
from .session.state import State
from .ui.dashboard import Dashboard


def on_server_loaded(server_context: ServerContext) -> None:
    threadpool_limits(1)  # a second BLAS thread costs more than it gains at these sizes
    origins.allow()
    SCHEDULER.prepare()
    Dashboard(State())  # leaves the first page's results and plots in the caches
    for fault in library().faults:
        logging.getLogger("minnorm").warning("A lesson is left out. %s", fault)
    SCHEDULER.start()
    poster.make(Setup(), Visitor())
    PeriodicCallback(room.clear_out, 1000 * room.CLEAR_OUT).start()
    gc.freeze()  # what exists now lives as long as the server, so collections need not visit it
    gc.set_threshold(5000, 10, 200)


def on_server_unloaded(server_context: ServerContext) -> None:
    SCHEDULER.stop()
