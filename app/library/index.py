"""Search in two steps: FTS5 picks the likeliest posts, and their blocks are then ranked by BM25.

With a row a block, a common word would have FTS5 score most of the library's blocks in every search.
"""

import json
import math
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from reread.graphs.values import Article
from reread.library.tokens import query_tokens, tokens

_CANDIDATES = 50
_TITLE_WEIGHT = 2
_MOST_TOKENS = 32
_MOST_POSTINGS = 15_000
"""Once a query's rarer words name this many posts, its commoner ones only help to rank blocks."""


class Match(NamedTuple):
    score: float
    post: int
    block: str


class Terms(NamedTuple):
    """A post's tokens, with spaces between them. They are kept, since FTS5 needs them to forget the post."""

    title: str
    blocks: dict[str, str]

    @classmethod
    def of(cls, article: Article) -> "Terms":
        """A heading is no passage of its own, and counts for the block that follows it."""
        blocks, waiting = {}, list[str]()
        for block in article.blocks:
            waiting += tokens(block.text)
            if waiting and (block.kind != "heading" or block is article.blocks[-1]):
                blocks[block.id], waiting = " ".join(waiting), []
        return cls(" ".join(tokens(article.title)), blocks)

    @property
    def columns(self) -> tuple[str, str]:
        return self.title, " ".join(self.blocks.values())


def put(db: sqlite3.Connection, post: int, terms: Terms) -> None:
    if terms != _terms(db, post):
        drop(db, post)
        db.execute("INSERT INTO indexed VALUES (?, ?)", [post, zlib.compress(json.dumps(terms).encode())])
        db.execute("INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)", [post, *terms.columns])


def drop(db: sqlite3.Connection, post: int) -> None:
    if old := _terms(db, post):
        forget = "INSERT INTO search (search, rowid, title, body) VALUES ('delete', ?, ?, ?)"
        db.execute(forget, [post, *old.columns])
        db.execute("DELETE FROM indexed WHERE post = ?", [post])


def purge(db: sqlite3.Connection) -> None:
    """FTS5 only marks a dropped post's words as deleted, until its segments are merged."""
    db.execute("INSERT INTO search (search) VALUES ('optimize')")


def matches(db: sqlite3.Connection, query: str, posts: int) -> list[Match]:
    """The blocks that have any of the query's words, best first, from at least so many posts if there are."""
    asked = json.dumps(query_tokens(query))
    counting = "SELECT term, doc FROM json_each(?) JOIN vocabulary ON term = value ORDER BY doc, term LIMIT ?"
    counts: dict[str, int] = dict(db.execute(counting, [asked, _MOST_TOKENS]))
    if not counts:
        return []
    before = accumulate(counts.values(), initial=0)
    rarest = [token for token, postings in zip(counts, before, strict=False) if postings < _MOST_POSTINGS]
    likeliest = db.execute(
        "SELECT rowid FROM search WHERE search MATCH ? ORDER BY bm25(search, 10, 1), rowid DESC LIMIT ?",
        [" OR ".join(f'"{token}"' for token in rarest), max(posts, _CANDIDATES)],
    )
    candidates = {post: terms for (post,) in likeliest.fetchall() if (terms := _terms(db, post))}
    [size] = db.execute("SELECT count(*) FROM posts").fetchone()
    rarity = {token: math.log(1 + (size - count + 0.5) / (count + 0.5)) for token, count in counts.items()}
    return sorted(_scored(candidates, rarity), key=lambda match: -match.score)


def _scored(posts: Mapping[int, Terms], rarity: Mapping[str, float]) -> Iterator[Match]:
    lengths = [text.count(" ") + 1 for terms in posts.values() for text in terms.blocks.values()]
    mean = sum(lengths) / max(1, len(lengths))
    for post, terms in posts.items():
        title = rarity.keys() & terms.title.split()
        for position, (block, text) in enumerate(terms.blocks.items()):
            words = text.split()
            own = rarity.keys() & words
            if own or (title and position == 0):  # the opening stands for a post whose title matches
                damping = 0.3 + 0.9 * len(words) / mean
                counts = {
                    token: words.count(token) + _TITLE_WEIGHT * (token in title) for token in own | title
                }
                weights = (rarity[token] * count / (count + damping) for token, count in counts.items())
                yield Match(math.fsum(weights), post, block)


def _terms(db: sqlite3.Connection, post: int) -> Terms | None:
    row = db.execute("SELECT terms FROM indexed WHERE post = ?", [post]).fetchone()
    return Terms(*json.loads(zlib.decompress(row[0]))) if row else None
