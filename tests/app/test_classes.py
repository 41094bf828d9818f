"""The store of classes, and the address that a class's link gets."""

import socket
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from minnorm_app.classes import store as module
from minnorm_app.classes import votes
from minnorm_app.classes.store import Attendance, Lead, Store
from minnorm_app.hosting import addresses
from minnorm_app.session import lessons

from minnorm_core import InputError

LEAD = Lead("n=7", 0, "")
STORED = Path(__file__).parents[1] / "stored" / "classes-1.sql"


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(tmp_path, clock):
    return Store(tmp_path / "classes.sqlite", clock)


def test_only_its_own_teacher_leads_or_ends_a_class(store):
    code, other = store.start("teacher", "hall"), store.start("colleague", "hall")
    for intruder in (
        store.join(code, "student"),
        store.join(code, "colleague"),
        store.member(other, "colleague"),
    ):
        store.set_lead(code, intruder, LEAD, {"id": "table"})
        store.end(code, intruder)
        assert store.lead(code) == Lead("", 0, "") and not store.tables(code)
    store.set_lead(code, store.member(code, "teacher"), LEAD)
    assert (store.lead(code), store.lead(other).query) == (LEAD, "")


def test_simultaneous_votes_from_two_processes_count_once_each(store, clock):
    stores = store, Store(store.path, clock)
    code, other = store.start("teacher", "hall"), store.start("colleague", "hall")

    def vote(i):
        member = stores[i % 2].join(code, f"student {i}")
        for choice in (2, i % 2):
            stores[i % 2].vote(code, "peak 1", member, choice)
        stores[i % 2].vote(other, "peak 1", member, 0)  # not their class
        return member.number

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(vote, range(200))) == list(range(200))
    store.vote(code, "peak 1", store.member(code, "teacher"), 0)
    assert store.votes(code) == {("peak 1", 0): 100, ("peak 1", 1): 100} and not store.votes(other)


def test_a_class_expires_and_leaves_nothing(store, clock):
    code = store.start("teacher's secret", "10.1.2.3")
    member = store.join(code, "student's secret")
    store.vote(code, "peak 1", member, 0)
    store.report(code, Attendance(1, 1))
    assert store.attendance(code) == (1, 1)
    dump = "".join(sqlite3.connect(store.path).iterdump())
    assert code in dump and "secret" not in dump and "10.1.2.3" not in dump
    clock.now += module.LIFETIME - 1
    assert store.lead(code) and store.attendance(code) == (0, 0)
    clock.now += 2
    assert store.lead(code) is None and store.member(code, "student's secret") is None
    store.clear_out()
    assert "INSERT" not in "".join(sqlite3.connect(store.path).iterdump())


def test_wrong_guesses_classes_and_members_are_bounded(store, clock):
    code = store.start("teacher", "hall")
    for i in range(module.MAX_MEMBERS):
        store.join(code, f"student {i}")
    with pytest.raises(InputError, match="full"):
        store.join(code, "one more")
    assert store.join(code, "student 5").number == 5

    for i in range(module.MAX_WRONG_GUESSES):
        with pytest.raises(InputError, match="no class"):
            store.knock(f"WRONG{i}", "hall")
    with pytest.raises(InputError, match="Too many"):
        store.knock(code, "hall")
    store.knock(code, "home")
    clock.now += module.GUESSES_COUNT_FOR
    store.knock(code, "hall")

    for _ in range(module.MAX_CLASSES_FROM_ONE_ADDRESS - 1):
        store.start("teacher", "hall")
    with pytest.raises(InputError, match="as many classes"):
        store.start("teacher", "hall")


def test_a_file_of_format_1_opens_whole_and_a_later_one_is_refused(store, clock):
    sqlite3.connect(store.path).executescript(STORED.read_text())
    assert store.lead("K7M2QXA") == Lead("n=7", 1, "peak 1")
    assert store.member("K7M2QXA", "teacher").is_teacher
    assert store.choices_of("K7M2QXA", store.member("K7M2QXA", "student")) == {"peak 1": 2}
    sqlite3.connect(store.path).execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="later minnorm"):
        Store(store.path, clock).lead("K7M2QXA")
    with pytest.raises(InputError, match="MINNORM_CLASSES"):
        Store(store.path / "under a file", clock).lead("K7M2QXA")


def test_the_csv_keeps_text_as_text(monkeypatch):
    lesson = lessons.parse("# =T\n## +A\n### Predict\nQ\n- [x] =1+1\n- [ ] a, b\n### Answer\nA", "mine.md")
    monkeypatch.setattr(votes, "library", lambda: lessons.Library({"mine": lesson}, []))
    rows = votes.as_csv(Counter({("mine 1", 0): 3})).decode("utf-8-sig").splitlines()
    assert rows[1:] == ["'=T,1,'+A,'=1+1,yes,3", "'=T,1,'+A,\"a, b\",no,0"]


def test_a_link_for_phones_has_an_address_that_they_can_reach(monkeypatch):
    monkeypatch.setattr(addresses, "own_addresses", lambda: ["192.0.2.7"])
    assert addresses.for_others("https://maths.test/course/app") == "https://maths.test/course/app"
    with socket.create_server(("127.0.0.1", 0)) as local:
        page = f"http://localhost:{local.getsockname()[1]}/app"
        with pytest.raises(InputError, match=r"--address 0\.0\.0\.0"):
            addresses.for_others(page)
    with pytest.raises(InputError, match="address on the network"):  # as through a container's mapped port
        addresses.for_others(page)
    monkeypatch.setattr(addresses, "_listening_on", lambda port: {"0.0.0.0"})
    assert addresses.for_others(page) == page.replace("localhost", "192.0.2.7")
