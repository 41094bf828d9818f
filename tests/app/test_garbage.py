"""A full collection waits until enough pages have closed."""

import asyncio
import datetime
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import panel as pn
import pytest
from minnorm_app import garbage


def test_a_collection_waits_for_a_fifth_of_the_pages(monkeypatch):
    collections, server = [], SimpleNamespace(sessions=list(range(20)))
    monkeypatch.setattr(
        garbage, "gc", SimpleNamespace(collect=lambda: collections.append(len(server.sessions)))
    )
    monkeypatch.setattr(garbage, "DELAY", 0)

    async def close_pages():
        while server.sessions:
            server.sessions.pop()
            pn.state.schedule_task(
                "gc.collect", print, at=datetime.datetime.now() + datetime.timedelta(days=1)
            )
            garbage.page_closed(server)
            with pytest.raises(KeyError):  # Panel's own is gone
                pn.state.cancel_task("gc.collect")
            await asyncio.sleep(0.01)

    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this one's event loop
        thread.submit(asyncio.run, close_pages()).result()
    assert collections[:2] == [15, 11] and collections[-1] == 0
