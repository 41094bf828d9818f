"""Files on their way between a browser and the server. They travel gzipped, in base64."""

import base64
import gzip
import io
import threading
from collections.abc import Callable
from typing import Any

from minnorm_core import Dataset, Experiment, InputError

from ..hosting.config import CONFIG, MEGABYTE
from . import saved
from .links import Restored
from .setup import Setup

MAX_UPLOAD = int(CONFIG.max_upload_mb * MEGABYTE)
MAX_SAVED = 32 * MEGABYTE  # twice what two tables of 100,000 rows take


def pack(content: bytes | str, level: int = 1) -> str:
    raw = content.encode() if isinstance(content, str) else content
    return base64.b64encode(gzip.compress(raw, compresslevel=level, mtime=0)).decode()


def packed_result(make: Callable[..., bytes | str], *args: Any) -> str:
    return pack(make(*args))


def unpack(packed: str, limit: int = MAX_SAVED) -> bytes:
    """At most one byte more than the limit, however well it was compressed."""
    return gzip.GzipFile(fileobj=io.BytesIO(base64.b64decode(packed))).read(limit + 1)


def open_saved(packed: str, size: float) -> Restored:
    if size > MAX_SAVED or not packed:
        raise InputError(f"At {size / MEGABYTE:.0f} MB, this file is too large to be a saved experiment.")
    return saved.load(unpack(packed))


def unpack_upload(packed: str, size: float) -> bytes:
    if size > MAX_UPLOAD or len(content := unpack(packed, MAX_UPLOAD)) > MAX_UPLOAD:
        raise InputError(
            f"A table may be at most {CONFIG.max_upload_mb:g} MB, and this one is {size / MEGABYTE:.1f} MB."
        )
    return content


def pack_table(table: Dataset) -> str:
    return pack(saved.save(Setup(Experiment().changed(data=table))))


def unpack_tables(packed: tuple[str, ...]) -> list[Dataset]:
    return [table for each in packed for table in saved.load(unpack(each)).setup.tables]


class Quota:
    """The bytes of uploads that all pages together hold."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._held: dict[tuple[int, str], int] = {}
        self._lock = threading.Lock()

    def hold(self, page: int, kind: str, size: int) -> None:
        """In place of what the page held of this kind before."""
        with self._lock:
            more = size - self._held.get((page, kind), 0)
            if more > 0 and sum(self._held.values()) + more > self._most:
                raise InputError(
                    "This server holds as many uploaded tables as it can. Try again in a minute."
                )
            self._held[page, kind] = size

    def release(self, page: int) -> None:
        with self._lock:
            self._held = {key: size for key, size in self._held.items() if key[0] != page}


UPLOADS = Quota(CONFIG.tables_mb * MEGABYTE)
