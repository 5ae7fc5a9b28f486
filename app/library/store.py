"""Saved posts, their summaries and the conversations about them, in one SQLite file."""

import sqlite3
import zlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from reread.graphs.values import Article, RereadError, Summary
from reread.library import index
from reread.library.database import Database
from reread.library.names import page_id, post_id, text_id
from reread.library.seal import digest, writer_of

_FILE = "library.sqlite3"


class Library:
    """Nothing is opened until it is used. It serves any number of threads and processes."""

    def __init__(self, data_dir: Path | None) -> None:
        """Without a `data_dir`, it is in the user's data folder."""
        self.path = (data_dir or user_data_path("reread", appauthor=False)).expanduser() / _FILE
        self._database = Database(self.path)

    def save(self, summary: Summary, source: str = "", *, is_by_product: bool = False) -> int:
        """The post's number. `source` is the path or the address that it was asked for by."""
        article, terms = summary.article, index.Terms.of(summary.article)
        text, document = article.model_dump_json(), summary.model_dump_json(exclude={"article"})
        with self._database.writing() as db:
            post = _post_for(db, article, source)
            [version] = db.execute(
                """INSERT INTO versions VALUES (NULL, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET post = post RETURNING id""",
                [post, digest(text), text_id(article), _packed(text)],
            ).fetchone()
            db.execute("UPDATE posts SET version = ? WHERE number = ?", [version, post])
            db.execute(
                "INSERT OR REPLACE INTO summaries VALUES (NULL, ?, ?, ?, ?)",
                [version, digest(summary.markdown), _standing(summary, is_by_product), _packed(document)],
            )
            index.put(db, post, terms)
        return post

    def passages(self, query: str, limit: int) -> list[tuple[int, str]]:
        """The blocks that best match any of the query's words, as a post's number and a block's id."""
        with self._database.reading() as db:
            return [(match.post, match.block) for match in index.matches(db, query, limit)[:limit]]

    def article(self, post: int) -> Article:
        """As it was last read."""
        with self._database.reading() as db:
            row = db.execute(
                "SELECT article FROM posts JOIN versions ON id = version WHERE number = ?", [post]
            ).fetchone()
            if not row:
                raise RereadError(f"The library has no post {post}. `reread library list` shows what it has.")
            return Article.model_validate_json(_unpacked(row[0]))

    def store_conversation(self, id: str, document: str, articles: Sequence[Article]) -> None:
        """It replaces the one with this id. Removing any of `articles` from the library removes it too."""
        keys = {text_id(each) for each in articles} | {page_id(each.url) for each in articles if each.url}
        with self._database.writing() as db:
            db.execute("DELETE FROM conversations WHERE id = ?", [id])
            db.execute("INSERT INTO conversations VALUES (NULL, ?, ?)", [id, _packed(document)])
            db.executemany("INSERT INTO held VALUES (?, ?)", [(id, key) for key in keys])

    def latest_conversation(self) -> tuple[str, str] | None:
        """The id and the document of the one that was stored last."""
        with self._database.reading() as db:
            row = db.execute("SELECT id, document FROM conversations ORDER BY turn DESC LIMIT 1").fetchone()
            return (row[0], _unpacked(row[1])) if row else None


def _post_for(db: sqlite3.Connection, article: Article, source: str) -> int:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    [post] = db.execute(
        """INSERT INTO posts VALUES (NULL, ?, ?, ?, ?, ?, NULL)
        ON CONFLICT DO UPDATE SET title = excluded.title RETURNING number""",
        [post_id(article, source), article.title, article.url, source, now],
    ).fetchone()
    return int(post)


def _standing(summary: Summary, is_by_product: bool) -> int:
    """Of a post's summaries, the newest of the highest standing is the one shown."""
    writer = writer_of(summary)
    return 4 * (writer != "offline") + 2 * (not is_by_product) + (writer == "model")


def _packed(text: str) -> bytes:
    return zlib.compress(text.encode(errors="replace"))


def _unpacked(data: bytes) -> str:
    return zlib.decompress(data).decode()
