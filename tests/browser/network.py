"""A link on loopback between a browser and a server, which can be slow, stalled or cut."""

import asyncio
import contextlib
import math
import threading
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

PIECE = 2**14  # bytes


@dataclass
class Direction:
    """All connections share it, as they would a real line."""

    carried: int = 0
    free_at: float = 0


class Link:
    def __init__(self, url, round_trip=0.0, bits_per_second=math.inf):
        self.is_stalled = self.is_cut = False
        self.up, self.down = Direction(), Direction()
        self._far = urlsplit(url)
        self._round_trip = round_trip
        self._bytes_per_second = bits_per_second / 8

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(ready),), daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join()

    def cut(self):
        self.is_cut = True
        self._loop.call_soon_threadsafe(self._server.abort_clients)

    async def _serve(self, ready):
        self._loop, self._done = asyncio.get_running_loop(), asyncio.Event()
        self._server = await asyncio.start_server(self._connected, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}{self._far.path}"
        ready.set()
        await self._done.wait()
        self._server.close()

    async def _connected(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
            if self.is_cut:
                return
            await asyncio.sleep(self._round_trip)  # TCP's handshake
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._far.port)
            with contextlib.closing(far_writer):
                await asyncio.gather(
                    self._carry(reader, far_writer, self.up), self._carry(far_reader, writer, self.down)
                )

    async def _carry(self, reader, writer, direction):
        under_way = asyncio.Queue()
        delivering = asyncio.create_task(self._deliver(under_way, writer))
        with contextlib.suppress(OSError):
            while piece := await reader.read(PIECE):
                direction.carried += len(piece)
                direction.free_at = (
                    max(direction.free_at, time.monotonic()) + len(piece) / self._bytes_per_second
                )
                under_way.put_nowait((direction.free_at + self._round_trip / 2, piece))
        under_way.put_nowait(None)
        await delivering

    async def _deliver(self, under_way, writer):
        while item := await under_way.get():
            due, piece = item
            await asyncio.sleep(due - time.monotonic())
            while self.is_stalled:
                await asyncio.sleep(0.01)
            if not (self.is_cut or writer.is_closing()):
                writer.write(piece)
        writer.close()
