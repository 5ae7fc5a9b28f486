"""A draft of one part, and what its critic says."""

from collections.abc import Callable

from reread.graphs.text import count_words
from reread.graphs.values import Change, Claim, Record, Section


class Draft(Record):
    sections: list[Section]
    """One for each of the part's briefs."""
    changes: list[Change] = []
    """How it differs from the first draft."""
    misses_focus: bool = False

    @property
    def claims(self) -> list[Claim]:
        return [claim for section in self.sections for claim in section.claims]

    def judged(self, judge: Callable[[Claim], Claim]) -> "Draft":
        return self.but(sections=[s.but(claims=[*map(judge, s.claims)]) for s in self.sections])


class Fix(Record):
    sentence: str
    markdown: str
    """What the critic would have in its place, as it wrote that, unchecked. Empty to remove it."""
    adds: bool = False
    """Whether it is to follow the sentence instead."""


class Critique(Record):
    unsupported: dict[str, str] = {}
    """Sentences that the passages do not support, each with the reason."""
    misleading_headings: list[str] = []
    missing: list[str] = []
    superfluous: list[str] = []
    advisable: list[str] = []
    fixes: list[Fix] = []
    queries: list[str] = []
    confirms_the_rest: bool = True
    """False if it objected to a sentence that does not exist, and so may have meant any."""


def length(claims: list[Claim]) -> int:
    """In words, as a reader sees them."""
    return sum(count_words(" ".join(claim.cells) or claim.text) for claim in claims)
