"""Whether a passage bears on a question, as far as shared words can tell."""

import math
import re
from collections.abc import Iterable, Sequence

from reread.graphs.agent.passages import under_headings
from reread.graphs.text import terms
from reread.graphs.values import Article, Block

_LEAST_SHARE = 0.5
"""Of the question's words, by weight. Chosen with `benchmarks/keyless_answers.py`."""
_MOST_WORDS = 6
"""A longer question is held to this many, since it often spans passages."""

_WORD = re.compile(r"[가-힣]+|[぀-ヿ㐀-鿿]{1,2}|[^\W_가-힣぀-ヿ㐀-鿿]+")
# They help to rank passages, but an answer need not repeat them.
_ASKING = frozenset(
    terms(
        "author writer tell discuss cover compare mean stand happen many long often kind way "
        "reason first second third use get give make need find isn wasn don doesn didn"
    )
)
_ASKING_IN_KOREAN = re.compile(r"(?:이유|까닭).*|왜|몇|[첫두세]|번째")
_KOREAN_VERB = re.compile(r".*(?:나요|가요|까요?|[했었았였](?:어요?|나)|려면|해요?)")


def bearing_on(question: str, blocks: Sequence[Block], articles: Iterable[Article]) -> list[Block]:
    """Those of the articles' `blocks` that have enough of the question's words.

    A rare word counts for more. One that the posts never use counts most: they are likely on something else.
    """
    held = {
        block.id: set(terms(f"{article.title}\n{text}"))
        for article in articles
        for block, text in under_headings(article)
    }
    # A Korean word's first term is the one that its endings leave alone.
    stems = {word: terms(word)[0] for word in _WORD.findall(question) if _is_topical(word)}
    uses = {word: sum(stem in each for each in held.values()) for word, stem in stems.items()}
    weights = {word: math.log(1 + len(held) / (1 + count)) for word, count in uses.items()}

    def share(block: Block) -> float:
        found = [word for word, stem in stems.items() if stem in held.get(block.id, ())]
        if not found:
            return 0
        # The verb that ends a Korean question is seldom in the form that the post has.
        asked = [word for word in stems if word in found or not _KOREAN_VERB.fullmatch(word)]
        whole = sum(weights[word] for word in asked) * min(1, _MOST_WORDS / len(asked))
        return sum(weights[word] for word in found) / whole

    return [block for block in blocks if share(block) >= _LEAST_SHARE]


def has_topic(question: str) -> bool:
    return any(map(_is_topical, _WORD.findall(question)))


def _is_topical(word: str) -> bool:
    return bool(set(terms(word)) - _ASKING) and not _ASKING_IN_KOREAN.fullmatch(word)
