"""Replies that were paid for, kept so that repeating or resuming a run sends nothing twice."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from langchain_core.messages import AIMessage
from platformdirs import user_cache_path

from reread.graphs.runtime import Options, report_warning
from reread.graphs.values import RereadError
from reread.models.endpoint import Endpoint
from reread.models.request import ModelRequest
from reread.prompts import prompt

MAX_BYTES = 100_000_000
# The format's version is in the name, so that two releases can share a folder.
_FILE = "replies-v1.sqlite3"
_KEPT = {"content", "tool_calls", "additional_kwargs", "response_metadata"}
_TABLE = "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, model TEXT NOT NULL, reply TEXT NOT NULL)"
_BYTES_IN_USE = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_DROP_OLDEST_TENTH = """DELETE FROM replies WHERE rowid IN
    (SELECT rowid FROM replies ORDER BY rowid LIMIT (SELECT count(*) / 10 + 1 FROM replies))"""


def cache_folder(chosen: Path | None) -> Path:
    return (chosen or user_cache_path("reread", appauthor=False)).expanduser()


class CacheError(RereadError):
    """The store is corrupt, read-only or out of reach."""


class Cache:
    """A SQLite file. Each use has its own connection, so threads and processes can share it."""

    def __init__(self, folder: Path | None, max_bytes: int = MAX_BYTES) -> None:
        self._folder, self._max_bytes = folder, max_bytes

    @property
    def path(self) -> Path:
        return cache_folder(self._folder) / _FILE

    @property
    def size(self) -> int:
        """In bytes."""
        return self.path.stat().st_size if os.path.isfile(self.path) else 0

    def recall(self, endpoint: Endpoint, request: ModelRequest) -> AIMessage | None:
        """As for `keep`, a store that cannot be used costs only a warning."""
        try:
            stored = self.get(_key(endpoint, request))
            return AIMessage(**json.loads(stored)) if stored else None
        except CacheError as error:
            report_warning(str(error))
        except (ValueError, TypeError):
            pass  # a damaged entry is replaced by the next reply
        return None

    def keep(self, endpoint: Endpoint, request: ModelRequest, message: AIMessage) -> None:
        reply = json.dumps(message.model_dump(include=_KEPT), default=str)
        try:
            self.put(_key(endpoint, request), endpoint.name, reply)
        except CacheError as error:
            report_warning(str(error))

    def get(self, key: str) -> str | None:
        with self._open() as store:
            row = store.execute("SELECT reply FROM replies WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def put(self, key: str, model: str, reply: str) -> None:
        with self._open() as store:
            store.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", [key, model, reply])
            while store.execute(_BYTES_IN_USE).fetchone()[0] > self._max_bytes:
                if not store.execute(_DROP_OLDEST_TENTH).rowcount:
                    break

    def counts(self) -> dict[str, int]:
        """How many replies of each model it holds."""
        if not self.size:
            return {}
        with self._open() as store:
            return dict(store.execute("SELECT model, count(*) FROM replies GROUP BY model"))

    def check(self) -> None:
        """Raise `CacheError` unless a reply could be kept."""
        with self._open() as store:
            store.execute("INSERT OR REPLACE INTO replies VALUES ('', '', '')")
            store.rollback()

    def clear(self) -> None:
        """Delete the file, which also mends a corrupt store."""
        try:
            for name in (_FILE, f"{_FILE}-journal"):
                self.path.with_name(name).unlink(missing_ok=True)
        except OSError as error:
            raise CacheError(f"Cannot delete {self.path}: {error.strerror}. Check its permissions.") from None

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=10)) as store, store:
                store.execute(_TABLE)
                yield store
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise CacheError(
                f"The cache {self.path} cannot be used ({cause}), so new replies are not kept. "
                "Run `reread cache clear`, or set REREAD_CACHE_DIR to a writable folder."
            ) from None


def _key(endpoint: Endpoint, request: ModelRequest) -> str:
    # The usual level is left out, so that replies from releases that had no levels are still found.
    level = [] if endpoint.thinking == Options.model_fields["thinking"].default else [endpoint.thinking]
    place, asking_for_json = endpoint.program or endpoint.url, prompt("gateway", "json", schema="")
    return request.key(endpoint.name, place, endpoint.context, asking_for_json, *level)
