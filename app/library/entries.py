"""What the library says of its posts."""

from datetime import date
from typing import Literal, NamedTuple, Self

from reread.graphs.text.addresses import site_of
from reread.graphs.values import Record

_EXCERPT, _LEAD = 240, 60
"""Characters of a passage, and how many of them come before the first match."""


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

    @property
    def site(self) -> str:
        return site_of(self.url)


class Hit(SavedPost):
    """A post that a search found."""

    block: str
    passage: str
    """The text of that block, which is the post's best match."""
    marks: list[tuple[int, int]]
    """Where the query's words start and end in `passage`. None do if only its title or heading has them."""

    def excerpt(self) -> Self:
        """With only a few lines around the first match, cut between words where there are spaces."""
        text, (first, last) = self.passage, self.marks[0] if self.marks else (0, 0)
        if start := max(0, min(first - _LEAD, len(text) - _EXCERPT)):
            start = max(start, text.find(" ", start, first) + 1)
        end = max(start + _EXCERPT, last)
        if end < len(text) and (space := text.rfind(" ", max(last, end - _LEAD), end)) > 0:
            end = space
        opening = "…" * bool(start)
        shift = len(opening) - start
        marks = [(left + shift, right + shift) for left, right in self.marks if right <= end]
        return self.but(passage=opening + text[start:end] + "…" * (end < len(text)), marks=marks)


class Removed(Record):
    posts: list[SavedPost]
    conversations: int
    """How many went with them."""


class StoredConversation(NamedTuple):
    id: str
    thread: str
    """As JSON, like each of the replies."""
    replies: list[str]
