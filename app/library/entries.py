"""What the library says of its posts."""

from datetime import date
from typing import Literal, NamedTuple

from reread.graphs.values import Record


class SavedPost(Record):
    format_version: Literal[1] = 1
    number: int
    """No other post ever gets it."""
    title: str
    url: str
    file: str
    """The path that it was read from, if it was a file."""
    saved: date
    """The day that it was first saved."""
    summaries: int


class Hit(SavedPost):
    """A post that a search found."""

    block: str
    passage: str
    """The text of that block, which is the post's best match."""
    marks: list[tuple[int, int]]
    """Where the query's words start and end in `passage`. None do if only its title or heading has them."""


class Removed(Record):
    posts: list[SavedPost]
    conversations: int
    """How many went with them."""


class StoredConversation(NamedTuple):
    id: str
    thread: str
    """As JSON, like each of the replies."""
    replies: list[str]
