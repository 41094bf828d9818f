"""One cache for all visitors, bounded in bytes. The results used longest ago leave first."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

from minnorm_core import Experiment

OVERHEAD = 200  # bytes for any object


class _Entry(NamedTuple):
    value: Any
    size: int


class Cache:
    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.bytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        """None if it is not there."""
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
                return entry.value
        return None

    def put(self, key: Hashable, value: Any) -> None:
        entry = _Entry(value, footprint((key, value), set()))
        with self._lock:
            if replaced := self._entries.pop(key, None):
                self.bytes -= replaced.size
            self._entries[key] = entry
            self.bytes += entry.size
            while self.bytes > self.max_bytes:
                _, oldest = self._entries.popitem(last=False)
                self.bytes -= oldest.size


def footprint(value: object, seen: set[int]) -> int:
    """Roughly the bytes that `value` keeps alive."""
    if isinstance(value, float | int | None) or id(value) in seen:
        return 8
    seen.add(id(value))
    if isinstance(value, Experiment):  # walking its objects would cost more than most lookups
        return 20 * OVERHEAD + 32 * len(value.points) + footprint(value.data, seen)
    if isinstance(value, np.ndarray):
        return OVERHEAD + (
            footprint(value.base, seen) if isinstance(value.base, np.ndarray) else value.nbytes
        )
    if isinstance(value, str | bytes):
        return OVERHEAD + len(value)
    if isinstance(value, Mapping):
        value = tuple(value.values())
    elif hasattr(value, "__dataclass_fields__"):
        value = tuple(vars(value).values())
    parts = value if isinstance(value, tuple | list) else ()
    return OVERHEAD + sum(footprint(part, seen) for part in parts)
