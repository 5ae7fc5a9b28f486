"""A draft of one part, what its critic says, and how two drafts compare."""

from reread.graphs.article import Article, prose_words
from reread.graphs.language import count_words
from reread.graphs.outline import cut, even_sections, own_sections
from reread.graphs.records import Record
from reread.graphs.summary import Change, Claim, Gap, Section


class Draft(Record):
    sections: list[Section]
    """One for each of the part's briefs."""
    changes: list[Change] = []
    """How it differs from the first draft."""

    @property
    def claims(self) -> list[Claim]:
        """Prompts and critiques number these from 1."""
        return [claim for section in self.sections for claim in section.claims]

    def with_claims(self, by_text: dict[str, Claim]) -> "Draft":
        """The draft with newer findings on the sentences that `by_text` has."""
        sections = [s.but(claims=[by_text.get(c.text, c) for c in s.claims]) for s in self.sections]
        return self.but(sections=sections)


class Objection(Record):
    sentence: int
    reason: str


class Critique(Record):
    unsupported: list[Objection] = []
    missing: list[str] = []
    superfluous: list[int] = []
    advisable: list[str] = []
    queries: list[str] = []


def length(claims: list[Claim]) -> int:
    return sum(count_words(claim.text) for claim in claims)


def needs_work(draft: Draft, critique: Critique, words: int) -> bool:
    remarks = critique.missing or critique.superfluous or critique.advisable
    flagged = any(claim.verdict != "supported" for claim in draft.claims)
    return bool(remarks or flagged or length(draft.claims) > 1.15 * words)


def flaws(draft: Draft, critique: Critique, words: int) -> float:
    """Lower is better. Errors weigh most, but a draft cannot win by saying nothing."""
    sound = [claim for claim in draft.claims if claim.verdict != "unsupported"]
    return (
        2 * (len(draft.claims) - len(sound))
        + 0.5 * sum(claim.verdict == "doubtful" for claim in sound)
        + 0.5 * len(critique.missing)
        + 2 * sum(all(c.verdict == "unsupported" for c in section.claims) for section in draft.sections)
        + 5 * max(0.0, 0.7 - length(sound) / max(1, words))
        + 5 * max(0.0, length(sound) / max(1, words) - 1)
    )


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
