"""Comparing without a model: the passages in which two posts come closest, whether to agree or to differ."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from reread.graphs.merge.statements import statements
from reread.graphs.summarizer.writers.quotes import Quote
from reread.graphs.text import terms
from reread.graphs.values import Article

_COMMONEST, _IN_COMMON = 30, 6  # terms of a post, and how many of them posts on one subject share
_MOST_COMPARED = 600  # sentences of all the posts together
_VAGUE = frozenset(
    terms(
        """good best better new first last next many every one two three top right way thing time lot use make
        get need want know take keep start help work find look go see try set put give stay say said like well
        even also never always without not no don t re ve ll post article blog people day year
        사용 경우 방법 다음 우리 하나 내용 포스트 모든 모두"""
    )
)
_HEARSAY = re.compile(
    r"(?i)\b(?:(?:common|usual|popular|conventional) (?:advice|belief|misconception|wisdom)|myth"
    r"|(?:many|most|some) (?:\w+ )?(?:say|think|believe|assume))\b|흔히|통념|오해"
)


class Parallel(NamedTuple):
    about: str
    quotes: dict[int, Quote]
    """By the position of their post."""


def parallels(articles: Sequence[Article], focus: str, said: Collection[str]) -> Iterator[Parallel]:
    """The closest first, and each subject and paragraph once. What was `said` already is passed over."""
    rated = [[q for q in statements(article, focus) if q.text not in said] for article in articles]
    vocabularies = [_vocabulary(article) for article in articles]
    most = max(20, _MOST_COMPARED // len(articles))
    found = [
        (closeness, {first: a, second: b})
        for first, second in combinations(range(len(articles)), 2)
        # Between posts on different subjects, a "model" or a "branch" in common is chance.
        if len(vocabularies[first] & vocabularies[second]) >= _IN_COMMON
        for a, b in product(rated[first][:most], rated[second][:most])
        if (closeness := _closeness(a, b))
    ]
    used: set[object] = set()
    for _, pair in sorted(found, key=lambda each: -each[0]):
        quotes = {post: stand for post, quote in pair.items() if (stand := _stand(quote, rated[post]))}
        about = _about([(articles[post], quote) for post, quote in pair.items()])
        marks = {about, *((post, quote.span.block) for post, quote in quotes.items())}
        if about and len(quotes) == 2 and used.isdisjoint(marks):
            used |= marks
            yield Parallel(about, quotes)


def _vocabulary(article: Article) -> set[str]:
    words = (term for block in article.body if block.is_prose for term in terms(block.text))
    telling = Counter(term for term in words if term not in _VAGUE and not term.isdigit())
    return {term for term, _ in telling.most_common(_COMMONEST)}


def _closeness(first: Quote, second: Quote) -> float:
    """0 for too little in common, and for the same words, which are a blog's boilerplate or an agreement."""
    shared = len(first.terms & second.terms - _VAGUE)
    likeness = 2 * shared / (len(first.terms) + len(second.terms))
    return (
        likeness * math.sqrt(shared) if shared >= 3 and likeness >= 0.3 and first.terms != second.terms else 0
    )


def _stand(quote: Quote, own: list[Quote]) -> Quote | None:
    """A post that reports what others say may be about to deny it, so its own answer is quoted instead."""
    if not _HEARSAY.search(quote.text):
        return quote
    later = [one for one in own if one.span.block == quote.span.block and one.place > quote.place]
    answer = max(later, key=lambda one: len(one.terms & quote.terms), default=None)
    return answer if answer and len(answer.terms & quote.terms) > 1 else None


def _about(passages: list[tuple[Article, Quote]]) -> str:
    """The heading of either that best fits both. If none does, the likeness is only in passing."""
    headings = [_heading(article, quote) for article, quote in passages]
    bags = [{*quote.terms, *terms(own)} for (_, quote), own in zip(passages, headings, strict=True)]
    shared = set.intersection(*bags) - _VAGUE

    def fit(heading: str) -> float:
        return len(shared.intersection(terms(heading))) / (len(terms(heading)) or 1)

    best = max(headings, key=fit)
    return re.sub(r"^\d+[.)]\s|[:.]$", "", best) if fit(best) >= 0.3 else ""


def _heading(article: Article, quote: Quote) -> str:
    before = article.blocks[: list(article.by_id).index(quote.span.block)]
    return next((block.text for block in reversed(before) if block.kind == "heading"), "")
