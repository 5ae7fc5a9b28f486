"""Which of a post's sentences are about what the reader asked for."""

import math
import re
from dataclasses import replace

from reread.graphs.summarizer.writers.quotes import Quote
from reread.graphs.text import terms
from reread.graphs.values import Article

_AND = re.compile(r"(?i)[,;&]|\s(?:and|or|vs\.?|versus|및|그리고)\s|(?<=\w\w)[와과]\s")
# Words that frame a request rather than name its subject.
_FRAME = re.compile(
    r"(?i)focus|parts?|sections?|details?|post|article|author|says?|works?|(?:any|every)thing|please"
    r"|(?:부분|내용|관련|위주|중심)\w{0,2}|관한|대해서"
)
# A measurement is about these, though it seldom says so.
_MEASURED = "result benchmark measurement number 결과 벤치마크 측정 수치"
_NEIGHBOUR = 0.4


def on_focus(article: Article, quotes: list[Quote], focus: str) -> list[Quote]:
    """The quotes that name the focus, stand under a heading that does, or are next to one that does.

    Each is rated by how close it is. Empty if the post has nothing on the focus.
    """
    named = _matches([f"{q.text} {_MEASURED}" if q.is_result else q.text for q in quotes], focus)
    headed = _matches([quote.headings for quote in quotes], focus)
    beside = set() if any(named + headed) else _beside_materials(article, focus)
    found = []
    for at, quote in enumerate(quotes):
        around = [
            n for n in (at - 1, at + 1) if 0 <= n < len(quotes) and quotes[n].span.block == quote.span.block
        ]
        is_neighbour = quote.span.block in beside or any(named[n] for n in around)
        if closeness := named[at] + 0.8 * headed[at] or _NEIGHBOUR * is_neighbour:
            # The post's own point stands early; the point about a focus may stand anywhere.
            thesis = math.sqrt(quote.thesis) * closeness
            found.append(replace(quote, worth=quote.worth * closeness, thesis=thesis))
    return found


def _beside_materials(article: Article, focus: str) -> set[str]:
    """Ids of the blocks around each table or figure that names the focus, for when no prose does."""
    body = article.body
    matches = zip(body, _matches([block.text for block in body], focus), strict=True)
    places = [at for at, (block, match) in enumerate(matches) if match and block.kind in ("table", "figure")]
    return {block.id for at in places for block in body[max(0, at - 1) : at + 2]}


def _matches(texts: list[str], focus: str) -> list[float]:
    """How much of any one topic of the focus each text names, from 0 to 1. A rare word counts for more."""
    bags = [set(terms(text)) for text in texts]
    best = [0.0] * len(texts)
    for topic in _AND.split(focus):
        words = [word for word in re.findall(r"\w+", topic) if terms(word)]
        shares, whole = [0.0] * len(texts), 0.0
        for word in [word for word in words if not _FRAME.fullmatch(word)] or words:
            # A Korean noun may lose its last syllable as if that were a particle, so look for it whole too.
            has = [
                bag.issuperset(terms(word)) or (not word.isascii() and len(word) > 1 and word in text)
                for text, bag in zip(texts, bags, strict=True)
            ]
            rarity = math.log(1 + len(texts) / (1 + sum(has)))
            shares = [share + rarity * hit for share, hit in zip(shares, has, strict=True)]
            whole += rarity
        # "Database" alone is not "database sharding", nor "retry" alone "retry budget".
        least = max(0.4 * whole, 0.5 * max(shares, default=0))
        best = [max(old, new / whole) if new > least else old for old, new in zip(best, shares, strict=True)]
    return best
