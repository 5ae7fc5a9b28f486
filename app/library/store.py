"""Saved posts and their summaries, in one SQLite file."""

import json
import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from platformdirs import user_data_path

from reread.graphs.runtime import Purpose
from reread.graphs.values import Article, Block, Summary
from reread.graphs.values.article import PREVIEW
from reread.graphs.values.errors import Remediable
from reread.library import index
from reread.library.conversations import Conversations
from reread.library.database import Database, packed, unpacked
from reread.library.entries import Hit, Removed, SavedPost
from reread.library.names import address_id, path_of, post_id, source_id, text_id
from reread.library.seal import digest, writer_of
from reread.library.tokens import marked

Reference = int | str
"""A post's number, its address or the path of its file."""

_FILE = "library.sqlite3"
_POSTS = """SELECT number, title, url, source, saved,
    (SELECT count(*) FROM versions JOIN summaries ON summaries.version = versions.id WHERE post = number)
    FROM posts"""
_FORGET_CONVERSATIONS = """DELETE FROM conversations WHERE id IN (SELECT conversation FROM held WHERE key IN (
    SELECT :source UNION SELECT 'lib' || :post UNION SELECT key FROM posts WHERE number = :post
    UNION SELECT key FROM addresses WHERE post = :post
    UNION SELECT text_key FROM versions WHERE post = :post))"""


class Store:
    """Nothing is opened until it is used. It serves any number of threads and processes.

    A post has a version for each way it has read, since a summary's spans hold only in the text it was of.
    """

    def __init__(self, data_dir: Path | None) -> None:
        """Without a `data_dir`, it is in the user's data folder."""
        self.path = (data_dir or user_data_path("reread", appauthor=False)) / _FILE
        with suppress(RuntimeError):  # as in a shell, the name of an unknown home stays as it is
            self.path = self.path.expanduser()
        self._database = Database(self.path)
        self.conversations = Conversations(self._database)

    def save(self, summary: Summary, *sources: str, purpose: Purpose = "asked") -> int:
        """The post's number. `sources` are the paths or addresses that it was asked for by."""
        terms, document = index.Terms.of(summary.article), summary.model_dump_json(exclude={"article"})
        with self._database.writing() as db:
            post = _put_post(db, summary.article, next(iter(sources), ""))
            version = _put_version(db, post, summary.article)
            db.execute(
                "INSERT OR REPLACE INTO summaries VALUES (NULL, ?, ?, ?, ?)",
                [version, *_identity_and_standing(summary, purpose), packed(document)],
            )
            _put_addresses(db, post, sources)
            if not (PREVIEW in summary.article.warnings and _is_held_whole(db, post)):
                db.execute("UPDATE posts SET version = ? WHERE number = ?", [version, post])
                index.put(db, post, terms)
        return post

    def add_address(self, post: int, address: str) -> None:
        """Note that it leads to the post."""
        with self._database.writing() as db:
            _put_addresses(db, post, [address])

    def known(self, addresses: Sequence[str]) -> set[str]:
        """Those that are known to lead to a saved post."""
        with self._database.reading() as db:
            return {address for address in addresses if _post_at(db, address)}

    def number_of(self, article: Article, source: str) -> int | None:
        with self._database.reading() as db:
            return _post_of(db, article, source)

    def posts(self, limit: int | None = None) -> list[SavedPost]:
        """The newest first."""
        with self._database.reading() as db:
            return [*map(_as_post, db.execute(f"{_POSTS} ORDER BY number DESC LIMIT ?", [limit or -1]))]

    def post(self, reference: Reference) -> SavedPost:
        with self._database.reading() as db:
            return _post(db, reference)

    def article(self, post: Reference) -> Article:
        """As it was last read."""
        with self._database.reading() as db:
            return _article(db, _post(db, post).number)

    def summaries(self, post: Reference) -> list[Summary]:
        """The one to show comes first."""
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT summary, article FROM summaries JOIN versions ON version = versions.id
                WHERE post = ? ORDER BY standing DESC, summaries.id DESC""",
                [_post(db, post).number],
            )
            documents = ([json.loads(unpacked(data)) for data in row] for row in rows)
            return [Summary.model_validate({**summary, "article": article}) for summary, article in documents]

    def passages(self, query: str, limit: int) -> list[tuple[int, str]]:
        """The blocks that best match any of the query's words, as a post's number and a block's id."""
        with self._database.reading() as db:
            return [(match.post, match.block) for match in index.matches(db, query, limit)[:limit]]

    def search(self, query: str, limit: int) -> list[Hit]:
        """The posts that match best, each with its best passage."""
        with self._database.reading() as db:
            scores: dict[int, dict[str, float]] = {}
            for match in index.matches(db, query, limit):
                scores.setdefault(match.post, {})[match.block] = match.score
            found = [
                (_post(db, post), _telling(_article(db, post), scores[post])) for post in [*scores][:limit]
            ]
        return [
            Hit(**dict(post), block=block.id, passage=block.text, marks=marked(block.text, query))
            for post, block in found
        ]

    def remove(self, references: Sequence[Reference]) -> Removed:
        """All of them or none, with the conversations that drew on them, and leaving no trace in the file."""
        if references and not self.path.exists():
            raise _unknown(references[0])
        with self._database.writing() as db:
            posts, conversations = {}, 0
            for reference in references:
                number = _number(db, reference)
                # A post may have been talked about and never summarized. A path may have held other posts.
                source = address_id(str(reference)) if number else source_id(str(reference))
                holding = db.execute(_FORGET_CONVERSATIONS, {"post": number, "source": source}).rowcount
                conversations += holding
                if number or not holding:
                    posts[number] = _post(db, reference)
            for post in posts.values():
                index.drop(db, post.number)
                db.execute("DELETE FROM posts WHERE number = ?", [post.number])
            index.purge(db)
        self._database.compact()
        return Removed(posts=[*posts.values()], conversations=conversations)


def _put_post(db: sqlite3.Connection, article: Article, source: str) -> int:
    key, path = post_id(article, source), path_of(source) if article.file else ""
    if not (post := _post_of(db, article, source)):
        values = [key, article.title, article.url, path, date.today().isoformat()]
        return db.execute("INSERT INTO posts VALUES (NULL, ?, ?, ?, ?, ?, NULL)", values).lastrowid or 0
    db.execute("UPDATE posts SET title = ?, url = ? WHERE number = ?", [article.title, article.url, post])
    if path:
        db.execute("UPDATE posts SET key = ?, source = ? WHERE number = ?", [key, path, post])
    return post


def _put_version(db: sqlite3.Connection, post: int, article: Article) -> int | None:
    checksum = digest(document := article.model_dump_json())
    values = [post, checksum, text_id(article), packed(document)]
    db.execute("INSERT OR IGNORE INTO versions VALUES (NULL, ?, ?, ?, ?)", values)
    return _first(db, "SELECT id FROM versions WHERE post = ? AND checksum = ?", post, checksum)


def _is_held_whole(db: sqlite3.Connection, post: int) -> bool:
    """As a member's copy is, which a paywall's preview must not displace."""
    is_held = _first(db, "SELECT version FROM posts WHERE number = ?", post)
    return bool(is_held) and PREVIEW not in _article(db, post).warnings


def _put_addresses(db: sqlite3.Connection, post: int, sources: Sequence[str]) -> None:
    keys = filter(None, map(address_id, sources))
    db.executemany("INSERT OR REPLACE INTO addresses VALUES (?, ?)", [(key, post) for key in keys])


def _identity_and_standing(summary: Summary, purpose: Purpose) -> tuple[str, int]:
    """A summary that is made again is stored once. The newest of the highest standing is the one shown."""
    writer = writer_of(summary)
    standing = 4 * (writer != "offline") + 2 * (purpose != "digest") + (writer == "model")
    if purpose == "variant" or summary.focus:
        standing -= 8  # below every summary of the whole post
    if PREVIEW in summary.article.warnings:
        standing -= 16
    return digest(f"{standing}\n{summary.markdown}"), standing


def _post_of(db: sqlite3.Connection, article: Article, source: str) -> int | None:
    """As a note knows its post. A text with no address is also known when it comes from another file."""
    by_text = "SELECT post FROM versions JOIN posts ON number = post WHERE text_key = ? AND url = ''"
    post = _first(db, "SELECT number FROM posts WHERE key = ?", post_id(article, source))
    return post or (None if article.url else _first(db, by_text, text_id(article)))


def _post_at(db: sqlite3.Connection, address: str) -> int | None:
    key = address_id(address)
    by_redirect = "SELECT post FROM addresses WHERE key = ?"
    return _first(db, "SELECT number FROM posts WHERE key = ?", key) or _first(db, by_redirect, key)


def _number(db: sqlite3.Connection, reference: Reference) -> int | None:
    if re.fullmatch(r"[0-9]{1,18}", name := str(reference)):
        return _first(db, "SELECT number FROM posts WHERE number = ?", int(name))
    by_path = "SELECT max(number) FROM posts WHERE source = ?"
    return _post_at(db, name) or _first(db, by_path, path_of(name, must_exist=False) or None)


def _post(db: sqlite3.Connection, reference: Reference) -> SavedPost:
    if not (row := db.execute(f"{_POSTS} WHERE number = ?", [_number(db, reference)]).fetchone()):
        raise _unknown(reference)
    return _as_post(row)


def _unknown(reference: Reference) -> Remediable:
    name = str(reference)[:200]
    return Remediable(f"The library has no post {name!r}", "`reread library list` shows their numbers.")


def _as_post(row: tuple[object, ...]) -> SavedPost:
    fields = ("number", "title", "url", "file", "saved", "summaries")
    return SavedPost.model_validate(dict(zip(fields, row, strict=True)))


def _article(db: sqlite3.Connection, post: int) -> Article:
    newest = "SELECT article FROM posts JOIN versions ON id = version WHERE number = ?"
    return Article.model_validate_json(unpacked(db.execute(newest, [post]).fetchone()[0]))


def _telling(article: Article, scores: Mapping[str, float]) -> Block:
    """The best match. Prose says more at a glance than a caption, a table or code that is about as good."""
    blocks = (article.by_id[id] for id in scores)
    return max(blocks, key=lambda block: scores[block.id] * (1.5 if block.is_prose else 1))


def _first(db: sqlite3.Connection, query: str, *values: object) -> int | None:
    number: int | None = (db.execute(query, values).fetchone() or [None])[0]
    return number
