"""Classes in one SQLite file, which all processes of a host share. A browser is known by its secret."""

import hashlib
import os
import secrets
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_state_path

from minnorm_core import InputError

from ..hosting.config import CONFIG, LETTERS

FORMAT = 1
CODE_LENGTH = 7
LIFETIME = 24 * 3600  # seconds from the teacher's last change
MAX_CLASSES = 500
MAX_CLASSES_FROM_ONE_ADDRESS = 100
MAX_MEMBERS = 1000
MAX_WRONG_GUESSES = 1000  # from one address, which a whole hall may share
GUESSES_COUNT_FOR = 600  # seconds
ATTENDANCE_COUNTS_FOR = 15


class Lead(NamedTuple):
    """What the teacher has set."""

    query: str
    recalls: int  # how often everyone has been called back
    bars: str


class Member(NamedTuple):
    browser: str  # a hash of its secret
    number: int | None  # in order of joining; the teacher has none

    @property
    def is_teacher(self) -> bool:
        return self.number is None


class Attendance(NamedTuple):
    following: int
    present: int


class Store:
    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.path = path
        self._clock = clock
        self._lock = threading.RLock()

    @property
    def version(self) -> tuple[int, int]:
        """It changes whenever any process has written."""
        with self._lock:
            return self._one("PRAGMA data_version")[0], self._db.total_changes

    def start(self, secret: str, address: str) -> str:
        """Returns the new class's code."""
        self.clear_out()
        code = CONFIG.class_letter.upper() + "".join(secrets.choice(LETTERS) for _ in range(CODE_LENGTH))
        with self._writing() as db:
            everyone, own = self._one("SELECT count(), total(address = ?) FROM classes", _hash(address))
            if everyone >= MAX_CLASSES or own >= MAX_CLASSES_FROM_ONE_ADDRESS:
                raise InputError(
                    "This server holds as many classes as it may. End one, or try again tomorrow."
                )
            db.execute(
                "INSERT INTO classes (code, teacher, address, expires) VALUES (?, ?, ?, ?)",
                (code, _hash(code, secret), _hash(address), self._clock() + LIFETIME),
            )
        return code

    def knock(self, code: str, address: str) -> None:
        """InputError unless there is such a class. After too many wrong codes, a right one is refused too."""
        now = self._clock()
        tried = self._one("SELECT wrong FROM guesses WHERE address = ? AND expires > ?", _hash(address), now)
        if tried and tried[0] >= MAX_WRONG_GUESSES:
            raise InputError(
                "Too many wrong class codes have come from your network. Try again in ten minutes."
            )
        if self.lead(code) is None:
            self.clear_out()
            with self._writing() as db:
                db.execute(
                    "INSERT INTO guesses VALUES (?, 1, ?) ON CONFLICT DO UPDATE SET wrong = wrong + 1",
                    (_hash(address), now + GUESSES_COUNT_FOR),
                )
            raise InputError("There is no class with this code. It may be mistyped, or the class has ended.")

    def member(self, code: str, secret: str) -> Member | None:
        browser = _hash(code, secret)
        if self.lead(code) is None:
            return None
        if self._one("SELECT 1 FROM classes WHERE code = ? AND teacher = ?", code, browser):
            return Member(browser, None)
        found = self._one("SELECT number FROM members WHERE code = ? AND browser = ?", code, browser)
        return Member(browser, found[0]) if found else None

    def join(self, code: str, secret: str) -> Member:
        with self._writing() as db:
            if known := self.member(code, secret):
                return known
            if self.lead(code) is None:
                raise InputError("The class has ended.")
            if (number := self.size(code)) >= MAX_MEMBERS:
                raise InputError(f"This class is full: it has {MAX_MEMBERS:,} members.")
            db.execute("INSERT INTO members VALUES (?, ?, ?)", (code, _hash(code, secret), number))
        return Member(_hash(code, secret), number)

    def size(self, code: str) -> int:
        return self._one("SELECT count() FROM members WHERE code = ?", code)[0]

    def lead(self, code: str) -> Lead | None:
        found = self._one(
            "SELECT query, recalls, bars FROM classes WHERE code = ? AND expires > ?", code, self._clock()
        )
        return Lead(*found) if found else None

    def set_lead(
        self, code: str, teacher: Member, lead: Lead, tables: Mapping[str, str] | None = None
    ) -> None:
        """`tables` replace the class's, by id. Nothing happens for anyone but its teacher."""
        with self._writing() as db:
            changed = db.execute(
                "UPDATE classes SET query = ?, recalls = ?, bars = ?, expires = ?"
                " WHERE code = ? AND teacher = ?",
                (*lead, self._clock() + LIFETIME, code, teacher.browser),
            )
            if changed.rowcount and tables is not None:
                db.execute("DELETE FROM tables WHERE code = ?", (code,))
                db.executemany(
                    "INSERT INTO tables VALUES (?, ?, ?)", [(code, *each) for each in tables.items()]
                )

    def tables(self, code: str) -> dict[str, str]:
        return dict(self._all("SELECT id, packed FROM tables WHERE code = ?", code))

    def end(self, code: str, teacher: Member) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM classes WHERE code = ? AND teacher = ?", (code, teacher.browser))

    def vote(self, code: str, question: str, member: Member, choice: int) -> None:
        with self._writing() as db:
            db.execute(
                "REPLACE INTO votes SELECT code, ?, browser, ? FROM members WHERE code = ? AND browser = ?",
                (question, choice, code, member.browser),
            )

    def choices_of(self, code: str, member: Member) -> dict[str, int]:
        return dict(
            self._all(
                "SELECT question, choice FROM votes WHERE code = ? AND browser = ?", code, member.browser
            )
        )

    def votes(self, code: str) -> Counter[tuple[str, int]]:
        """By question and choice."""
        rows = self._all("SELECT question, choice, count() FROM votes WHERE code = ? GROUP BY 1, 2", code)
        return Counter({(question, choice): count for question, choice, count in rows})

    def report(self, code: str, own: Attendance) -> None:
        """Of this process. It counts only for a while, since the process may die."""
        with self._writing() as db:
            db.execute(
                "REPLACE INTO attendance SELECT code, ?, ?, ?, ? FROM classes WHERE code = ?",
                (os.getpid(), *own, self._clock() + ATTENDANCE_COUNTS_FOR, code),
            )

    def attendance(self, code: str) -> Attendance:
        totals = self._one(
            "SELECT total(following), total(present) FROM attendance WHERE code = ? AND expires > ?",
            code,
            self._clock(),
        )
        return Attendance(*map(int, totals))

    def clear_out(self) -> None:
        """Delete what has expired."""
        with self._writing() as db:
            for table in ("classes", "attendance", "guesses"):
                db.execute(f"DELETE FROM {table} WHERE expires <= ?", (self._clock(),))

    @cached_property
    def _db(self) -> sqlite3.Connection:
        """Opened on first use, which is after the server has forked."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)
            db = sqlite3.connect(self.path, autocommit=True, check_same_thread=False)
            if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise InputError(
                    "This server's file of classes is from a later minnorm. Its host must upgrade."
                )
            for pragma in (
                "journal_mode = WAL",
                "synchronous = NORMAL",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                db.execute(f"PRAGMA {pragma}")
            db.executescript(
                Path(__file__).with_name("schema.sql").read_text() + f"PRAGMA user_version = {FORMAT}"
            )
        except OSError, sqlite3.DatabaseError:
            raise InputError(
                "This server cannot keep classes. Its host should set MINNORM_CLASSES to a writable file."
            ) from None
        return db

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield self._db
            except BaseException:
                self._db.execute("ROLLBACK")
                raise
            self._db.execute("COMMIT")

    def _all(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def _one(self, query: str, *values: object) -> Any:
        return next(iter(self._all(query, *values)), None)


def _hash(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode(errors="replace")).hexdigest()


STORE = Store(Path(CONFIG.classes) if CONFIG.classes else user_state_path("minnorm") / "classes.sqlite")
