"""An overview without a model: the sentence in which each post makes its point."""

import re
from collections.abc import Sequence

from reread.graphs.checking import Checker
from reread.graphs.merge.likeness import overlap
from reread.graphs.merge.statements import statements
from reread.graphs.merge.trimming import OVERVIEW_SHARE
from reread.graphs.summarizer.writers.quotes import Quote
from reread.graphs.text import terms
from reread.graphs.values import DigestClaim, Summary

_MOST_POSTS = 3  # more would be a second list of the posts


def openings(summaries: Sequence[Summary], focus: str, words: int) -> list[DigestClaim]:
    """One for every post, or none at all: an overview that skips a post would misstate the digest."""
    if not 1 < len(summaries) <= _MOST_POSTS:
        return []
    rated = [statements(summary.article, focus) for summary in summaries]
    claims, room = [], OVERVIEW_SHARE * words
    for source, summary in enumerate(summaries):
        others = [quote for post, quotes in enumerate(rated) if post != source for quote in quotes]
        main = _main(summary, rated[source], others)
        if main is None or (room := room - main.words) < 0:
            return []
        claim = Checker(summary.article, summary.language).quote(main.text, main.span.block)
        claims.append(DigestClaim(**dict(claim), source=source))
    return claims


def _main(summary: Summary, own: list[Quote], others: list[Quote]) -> Quote | None:
    """A section's "key idea" is not the post's, so the title counts for more here than in a summary."""
    title = set(terms(summary.article.title))

    def standing(quote: Quote) -> float:
        tone = 0.6 if re.search(r"(?i)\byou\b|여러분", quote.text) else 1
        return tone * quote.thesis * (0.5 + len(title & quote.terms) / max(2, len(title)))

    def is_free(quote: Quote) -> bool:
        """What another post nearly says too is left to the comparison, and an only point to its post."""
        is_shared = any(overlap(quote.terms, one.terms) for one in others)
        return not is_shared and any(claim.text != quote.text for claim in summary.claims)

    return next(filter(is_free, sorted(own, key=standing, reverse=True)), None)
