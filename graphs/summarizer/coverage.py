"""Which of a post's sections are too substantial to pass over, and which of them a summary leaves out."""

from collections.abc import Iterable

from reread.graphs.values import Article, Block, Claim, Gap, prose_words
from reread.graphs.values.outline import cut, even_sections, own_sections


def substantial(article: Article, sections: Iterable[Iterable[Block]]) -> set[int]:
    """The places, among `sections`, of those with enough prose to be missed."""
    least = max(20, prose_words(article.body) // 50)
    return {at for at, blocks in enumerate(sections) if prose_words(blocks) >= least}


def gaps(article: Article, claims: list[Claim]) -> list[Gap]:
    """The substantial sections that no sound sentence cites."""
    cited = {block for claim in claims if claim.verdict != "unsupported" for block in claim.evidence}
    sections = own_sections(article.body)
    if len(sections) == 1:
        sections = even_sections(article.body, 5)
    found, passages = [], cut(article.body, sections)
    for at in sorted(substantial(article, passages)):
        section, blocks = sections[at], passages[at]
        if cited.isdisjoint(block.id for block in blocks):
            opening = " ".join(next(block.text for block in blocks if block.is_prose).split()[:6])[:50]
            found.append(Gap(heading=section.heading or f"{opening}…", blocks=[b.id for b in blocks]))
    return found
