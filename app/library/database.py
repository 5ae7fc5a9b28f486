"""The library's file: its tables, and transactions on it."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from reread.graphs.values import RereadError

PATIENCE = 3.0
"""Seconds to wait for a program that holds the file and writes nothing."""

# A file records the names of those it has had. Add to them; one that was released never changes.
MIGRATIONS = {
    "001_posts": [
        # AUTOINCREMENT, because an answer or a script may still refer to a removed post's number.
        """CREATE TABLE posts (
            number INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, title TEXT NOT NULL,
            url TEXT NOT NULL, source TEXT NOT NULL, saved TEXT NOT NULL, version INTEGER)""",
        """CREATE TABLE addresses (
            key TEXT PRIMARY KEY, post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE)""",
        """CREATE TABLE versions (
            id INTEGER PRIMARY KEY, post INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
            checksum TEXT NOT NULL, text_key TEXT NOT NULL, article BLOB NOT NULL,
            UNIQUE (post, checksum))""",
        "CREATE INDEX versions_by_text ON versions (text_key)",
        """CREATE TABLE summaries (
            id INTEGER PRIMARY KEY, version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
            checksum TEXT NOT NULL, standing INTEGER NOT NULL, summary BLOB NOT NULL,
            UNIQUE (version, checksum))""",
    ],
    "002_search": [
        "CREATE TABLE indexed (post INTEGER PRIMARY KEY REFERENCES posts, terms BLOB NOT NULL)",
        "CREATE VIRTUAL TABLE search USING fts5 (title, body, content='', tokenize='ascii')",
        "CREATE VIRTUAL TABLE vocabulary USING fts5vocab (search, 'row')",
    ],
    "003_conversations": [
        """CREATE TABLE conversations (
            turn INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, document BLOB NOT NULL)""",
        """CREATE TABLE held (
            conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE, key TEXT NOT NULL,
            PRIMARY KEY (conversation, key))""",
    ],
    "004_replies": [
        "ALTER TABLE conversations ADD COLUMN title TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE conversations ADD COLUMN text_key TEXT NOT NULL DEFAULT ''",
        """CREATE TABLE replies (
            id INTEGER PRIMARY KEY, reply BLOB NOT NULL,
            conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE)""",
        "CREATE INDEX replies_by_conversation ON replies (conversation)",
    ],
}
_START_ANEW = "Restore it from a backup, or move it away to start a new one."
_REMEDIES = {
    "SQLITE_BUSY": "Close the program that has it open.",
    "SQLITE_FULL": "Free some space.",
    "SQLITE_CORRUPT": _START_ANEW,
    "SQLITE_CORRUPT_VTAB": _START_ANEW,
    "SQLITE_NOTADB": _START_ANEW,
}


class LibraryError(RereadError):
    """The library's file is out of reach, damaged, locked or from a newer release."""


class Database:
    """Each use has its own connection, so threads and processes can share the file.

    It has a rollback journal rather than a WAL: at rest it is one file, which a read-only disk can serve.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_stuck = False
        """A lock that outlasted our patience is not waited for again, or a batch would wait for each post."""

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A library that does not exist reads as an empty one, and is not created."""
        with self._explaining("read"), self._connect(self.path if self._has_data() else ":memory:") as db:
            self._begin(db, "BEGIN")
            if self._pending(db):
                db.rollback()
                self._begin(db, "BEGIN EXCLUSIVE")
                self._migrate(db)
            yield db
            db.commit()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of it is written, or none."""
        with self._explaining("written"):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not os.path.lexists(self.path):
                self.path.touch(0o600)
            with self._connect(self.path) as db:
                self._begin(db, "BEGIN EXCLUSIVE")
                self._is_stuck = False
                self._migrate(db)
                yield db
                db.commit()

    def compact(self) -> None:
        """Write the file anew after a removal. A page in use may hold stale copies of moved rows."""
        try:
            with self._explaining("compacted"), self._connect(self.path) as db:
                db.execute("VACUUM")
        except LibraryError as error:
            raise LibraryError(f"Removed, but traces may stay until the next removal. {error}") from None

    @contextmanager
    def _connect(self, path: Path | str) -> Iterator[sqlite3.Connection]:
        patience = 0 if self._is_stuck else PATIENCE
        with closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            yield db

    def _begin(self, db: sqlite3.Connection, statement: str) -> None:
        """SQLite has no queue, so one of a crowd can be unlucky. It waits while others get work done."""
        while True:
            before = self._last_written()
            try:
                db.execute(statement)
                db.execute("SELECT 1 FROM sqlite_master LIMIT 1")  # a plain BEGIN takes no lock
            except sqlite3.OperationalError as error:
                db.rollback()
                if error.sqlite_errorname != "SQLITE_BUSY" or self._last_written() == before:
                    raise
            else:
                return

    def _pending(self, db: sqlite3.Connection) -> list[str]:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        if not tables:
            return list(MIGRATIONS)
        if "reread_migrations" not in tables:
            raise LibraryError(f"{self.path} is another program's database. Move it, or set REREAD_DATA_DIR.")
        applied = {name for (name,) in db.execute("SELECT name FROM reread_migrations")}
        if applied - MIGRATIONS.keys():
            raise LibraryError(
                f"The library {self.path} is from a newer release of reread. Upgrade to use it."
            )
        return [name for name in MIGRATIONS if name not in applied]

    def _migrate(self, db: sqlite3.Connection) -> None:
        for name in self._pending(db):
            db.execute("CREATE TABLE IF NOT EXISTS reread_migrations (name TEXT PRIMARY KEY, applied TEXT)")
            for statement in MIGRATIONS[name]:
                db.execute(statement)
            db.execute("INSERT INTO reread_migrations VALUES (?, datetime('now'))", [name])

    def _has_data(self) -> bool:
        try:
            return self.path.stat().st_size > 0
        except FileNotFoundError:
            return False

    def _last_written(self) -> int:
        return self.path.stat().st_mtime_ns if self.path.exists() else 0

    @contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, zlib.error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            code = (
                "SQLITE_CORRUPT" if isinstance(error, zlib.error) else getattr(error, "sqlite_errorname", "")
            )
            self._is_stuck = code == "SQLITE_BUSY"
            remedy = _REMEDIES.get(code, "Check that path and its disk, or set REREAD_DATA_DIR.")
            raise LibraryError(f"The library {self.path} cannot be {verb} ({cause}). {remedy}") from None


def packed(text: str) -> bytes:
    return zlib.compress(text.encode(errors="replace"))


def unpacked(data: bytes) -> str:
    return zlib.decompress(data).decode()
