"""A draft of one part, what its critic says, and what it leaves out."""

from collections.abc import Callable

from reread.graphs.text import count_words
from reread.graphs.values import Article, Change, Claim, Gap, Record, Section, prose_words
from reread.graphs.values.outline import cut, even_sections, own_sections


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


def gaps(article: Article, claims: list[Claim]) -> list[Gap]:
    """The article's sections of some weight that no sound sentence cites."""
    cited = {block for claim in claims if claim.verdict != "unsupported" for block in claim.evidence}
    sections = own_sections(article.body)
    if len(sections) == 1:
        sections = even_sections(article.body, 5)
    least = max(20, prose_words(article.body) // 50)
    found = []
    for section, blocks in zip(sections, cut(article.body, sections), strict=True):
        if prose_words(blocks) >= least and cited.isdisjoint(block.id for block in blocks):
            opening = " ".join(next(block.text for block in blocks if block.is_prose).split()[:6])[:50]
            found.append(Gap(heading=section.heading or f"{opening}…", blocks=[b.id for b in blocks]))
    return found
