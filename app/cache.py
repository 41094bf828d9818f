"""One cache for all visitors, bounded in bytes. Equal requests made at once share one computation."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from typing import Any

import numpy as np

from minnorm_core import Experiment

OVERHEAD = 200  # bytes for any object


class Cache:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes, self.bytes = max_bytes, 0
        self._done: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._running: dict[Hashable, Future[Any]] = {}
        self._lock = threading.Lock()

    def peek[T](self, function: Callable[..., T], *args: Hashable) -> T | None:
        """The result if it is ready. Never waits."""
        with self._lock:
            if (function, args) not in self._done:
                return None
            self._done.move_to_end((function, args))
            return self._done[function, args][0]

    def get[T](self, function: Callable[..., T], *args: Hashable) -> T:
        """function(*args), computed in this thread unless another has done it or is doing it."""
        key, mine = (function, args), Future[T]()
        with self._lock:
            if key in self._done:
                self._done.move_to_end(key)
                return self._done[key][0]
            future = self._running.setdefault(key, mine)
        if future is mine:
            try:
                mine.set_result(self.put(function, args, function(*args)))
            except Exception as error:  # handed to every waiter, and not kept
                mine.set_exception(error)
            finally:
                with self._lock:
                    del self._running[key]
        return future.result()

    def put[T](self, function: Callable[..., Any], args: tuple[Hashable, ...], value: T) -> T:
        key = function, args
        size = footprint((args, value), set())
        with self._lock:
            self.bytes -= self._done.pop(key, (None, 0))[1]
            self._done[key] = value, size
            self.bytes += size
            while self.bytes > self.max_bytes:
                self.bytes -= self._done.popitem(last=False)[1][1]
        return value


def footprint(value: object, seen: set[int]) -> int:
    """Roughly the bytes that `value` keeps alive."""
    if isinstance(value, float | int | None) or id(value) in seen:
        return 8
    seen.add(id(value))
    if isinstance(value, Experiment):  # walking its objects would cost more than most lookups
        return 20 * OVERHEAD + 32 * len(value.points) + footprint(value.data, seen)
    if isinstance(value, np.ndarray):
        return OVERHEAD + (value.nbytes if value.base is None else footprint(value.base, seen))
    if isinstance(value, str | bytes):
        return OVERHEAD + len(value)
    if isinstance(value, Mapping):
        value = tuple(value.values())
    elif hasattr(value, "__dataclass_fields__"):
        value = tuple(vars(value).values())
    parts = value if isinstance(value, tuple | list) else ()
    return OVERHEAD + sum(footprint(part, seen) for part in parts)
