"""Which of a post's sentences are worth quoting."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from reread.graphs.summarizer.writers.standalone import stands_alone
from reread.graphs.text import TEX, count_words, sentence_bounds, terms
from reread.graphs.values import Article, Span

_SUMS_UP = re.compile(
    r"""\b(?: (?:this|our)\ (?:blog\ ?)?(?:post|article|paper|work|study)|turn(?:s|ed)\ out|results?\ show
        | we\ (?:show|propose|present|find|found|introduce)|in\ (?:short|summary|conclusion)
        | key\ (?:idea|insight|finding)
      )\b
    | 결론|요약하면|정리하면|핵심은|이\ ?글에서|이번\ (?:글|포스)""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING = re.compile(r"(?i)conclu|summary|takeaway|tl;?dr|abstract|결론|정리|요약|마치며|마무리")


@dataclass(frozen=True)
class Quote:
    text: str
    span: Span
    place: int
    words: int
    terms: frozenset[str]
    worth: float
    stands_alone: bool


def rate_quotes(article: Article) -> list[Quote]:
    """Every sentence of the body. Worth is how central its words are to the post, and where it stands."""
    found: list[tuple[str, Span, float]] = []
    is_closing, since_heading = False, 0
    for block in article.body:
        if block.kind == "heading":
            is_closing, since_heading = bool(_CLOSING.search(block.text)), 0
        for position, (start, end) in enumerate(sentence_bounds(block.text) if block.is_prose else ()):
            text = block.text[start:end]
            standing = (
                (1 + 1.0 / (1 + len(found) / 4))
                * (1 + 0.25 / (1 + since_heading))
                * (1.1 if position == 0 else 1)
                * (1.25 if is_closing else 1)
                * (1.4 if _SUMS_UP.search(text) else 1)
                * (1 if block.kind == "paragraph" else 0.8)
            )
            found.append((text, Span(block=block.id, start=start, end=end), standing))
            since_heading += 1

    bags = [frozenset(terms(TEX.sub(" ", text))) for text, _, _ in found]
    spread = Counter(term for bag in bags for term in bag)
    title = set(terms(article.title))
    weights = {term: math.log(count + 1) * (1.6 if term in title else 1) for term, count in spread.items()}
    return [
        Quote(
            text=text,
            span=span,
            place=place,
            words=count_words(text),
            terms=bag,
            worth=standing * math.fsum(weights[term] for term in bag) / (len(bag) + 4) ** 0.6,
            stands_alone=stands_alone(text),
        )
        for place, ((text, span, standing), bag) in enumerate(zip(found, bags, strict=True))
        if bag
    ]
