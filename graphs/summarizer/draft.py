"""A draft of one part, what its critic says, and what is handed in."""

from collections.abc import Callable

from reread.graphs.summarizer.division import Part
from reread.graphs.text import count_words
from reread.graphs.values import Change, Claim, Record, Result, Section, WebResult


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


class Written(Record):
    """A part, with all that writing and reflection made of it."""

    part: Part
    first: Draft
    draft: Draft
    failure: str = ""
    """Why the model could not write it."""
    critiques: list[Critique] = []
    background: list[WebResult] = []
    notes: Result = Result()
    """Who wrote it and what went wrong, in a checkpoint that has no ledger."""


def length(claims: list[Claim]) -> int:
    """In words, as a reader sees them."""
    return sum(count_words(" ".join(claim.cells) or claim.text) for claim in claims)
