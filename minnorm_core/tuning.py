"""Two defaults of the process that would make the solver several times slower."""

import threading
from contextlib import ContextDecorator, ExitStack
from functools import cached_property

import numpy as np
import scipy.linalg  # noqa: F401  loads SciPy's own BLAS, so that the controller finds it
from threadpoolctl import ThreadpoolController

np.empty(2**21)  # once glibc has freed a large block, it reuses memory instead of mapping it anew


class _OneThread(ContextDecorator):
    """Holds BLAS to one thread until the last caller has left.

    NumPy and SciPy each bring a pool of spinning threads, which starve each other on small matrices.
    """

    def __init__(self) -> None:
        self._lock, self._callers, self._limits = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limits.enter_context(self._controller.limit(limits=1, user_api="blas"))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limits.close()

    @cached_property
    def _controller(self) -> ThreadpoolController:
        return ThreadpoolController()


one_thread = _OneThread()
