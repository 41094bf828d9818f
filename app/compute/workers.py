"""Worker processes. Work in one cannot hold the server's interpreter, and can be killed."""

import multiprocessing
import queue
import runpy
import threading
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from minnorm_core.studies.tasks import prepare_worker

from .calls import Call, Outcome

TICK = 0.1  # seconds between looks at a running call
# Where Python has a fork server, a new worker then starts in milliseconds.
PRELOADED = ["__main__", "minnorm_core", "flint", "scipy.optimize", "holoviews.plotting.mpl"]


class Died(Exception):
    """The process ended before it answered."""


def prepare() -> None:
    """Let the fork server load its modules while this process does something else."""
    multiprocessing.set_forkserver_preload(PRELOADED)
    threading.Thread(target=multiprocessing.Process(target=int, daemon=True).start, daemon=True).start()


class Worker:
    """One process, and the thread that waits for it. Both callbacks come on that thread."""

    def __init__(
        self,
        niceness: int,
        on_tick: Callable[[], None],
        on_answer: Callable[[Worker, Outcome | Exception], None],
    ) -> None:
        self._on_tick = on_tick
        self._on_answer = on_answer
        self._inbox: queue.SimpleQueue[Call | None] = queue.SimpleQueue()
        self._started: float | None = None
        self._killed = False
        self._connection, self._theirs = multiprocessing.Pipe()
        given = {"package": __name__.partition(".")[0], "connection": self._theirs, "niceness": niceness}
        script = str(Path(__file__).with_name("worker_main.py"))
        self._process = multiprocessing.Process(
            target=runpy.run_path, args=(script, given, "__worker__"), daemon=True
        )
        threading.Thread(target=self._attend, name="minnorm worker", daemon=True).start()

    @property
    def seconds(self) -> float:
        """Spent on the current call. The time that a new process takes to start does not count."""
        started = self._started
        return 0 if started is None else time.monotonic() - started

    def run(self, call: Call) -> None:
        self._inbox.put(call)

    def kill(self) -> None:
        self._killed = True
        self._inbox.put(None)

    def _attend(self) -> None:
        try:
            with self._theirs:
                self._process.start()
            self._receive()
            while call := self._inbox.get():
                self._started = time.monotonic()
                answer = self._ask(call)
                self._started = None
                self._on_answer(self, answer)
        except EOFError, OSError:
            self._on_answer(self, Died())
        finally:
            self._connection.close()
            if self._process.pid:
                self._process.kill()
                self._process.join()

    def _ask(self, call: Call) -> Outcome | Exception:
        try:
            self._connection.send(call)
            return self._receive()
        except EOFError, OSError:
            raise
        except Exception as error:  # it could not be pickled
            return error

    def _receive(self) -> Outcome | Exception:
        while not self._connection.poll(TICK):
            self._on_tick()
            if self._killed:
                raise EOFError
        return self._connection.recv()


def serve(connection: Connection, niceness: int) -> None:
    """The worker's side: answer each call, until the server has gone."""
    prepare_worker(niceness)
    import_module(".fits", __package__)
    answer: Outcome | Exception | None = None  # the first says that it is ready
    try:
        while True:
            connection.send(answer)
            answer = _answer(connection.recv())
    except EOFError, OSError:
        return


def _answer(call: Call) -> Outcome | Exception:
    try:
        return call.run()
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback does not pickle
        return error
