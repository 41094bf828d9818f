"""Defaults of the process that would make the library several times slower."""

import gc
import threading
from collections.abc import Iterator
from contextlib import ContextDecorator, ExitStack, contextmanager
from functools import cached_property

import numpy as np
import scipy.linalg  # noqa: F401  loads SciPy's own BLAS, so that the controller finds it
lazy from threadpoolctl import ThreadpoolController

np.empty(2**21)  # once glibc has freed a large block, it reuses memory instead of mapping it anew


class _OneThread(ContextDecorator):
    """Holds BLAS to one thread until the thread that came first has left.

    NumPy and SciPy each bring a pool of spinning threads, which starve each other on small matrices.
    Only the thread that set a limit can lift it, so the others leave it alone.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._limits = ExitStack()
        self._owner: int | None = None
        self._own = _Calls()

    def __enter__(self) -> None:
        with self._lock:
            if self._owner is None:
                self._limits.enter_context(self._controller.limit(limits=1, user_api="blas"))
                self._owner = threading.get_ident()
            self._own.count += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._own.count -= 1
            if self._owner == threading.get_ident() and not self._own.count:
                self._limits.close()
                self._owner = None

    @cached_property
    def _controller(self) -> ThreadpoolController:
        return ThreadpoolController()


class _Calls(threading.local):
    count = 0


one_thread = _OneThread()


@contextmanager
def no_collection() -> Iterator[None]:
    """While very many small objects are made and kept, searching them for cycles is wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
