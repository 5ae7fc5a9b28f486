"""How a page differs from the article in it. Links are written later, when the page is gone."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from reread.graphs.text.matching import PHRASE, TYPESET, WORD, folded, searchable
from reread.graphs.values import Block

_AT_WORDS = re.compile(f"({WORD.pattern})")


def compare(blocks: list[Block], page: str) -> tuple[list[str], list[str]]:
    """An article's `repeats` and `seams`, in time linear in the page's size."""
    words, pairs = _words_and_pairs(searchable(block.text for block in blocks))
    page_words, page_pairs = _words_and_pairs(page.replace(" | ", "\n"))
    # A seam is a pair that the page has less often than the article.
    seams = [pair for pair, count in pairs.items() if count > page_pairs[pair] and TYPESET not in pair]
    return _repeats(words, page_words), seams


def _words_and_pairs(text: str) -> tuple[list[str], Counter[str]]:
    """What `keys` and `neighbours` give, in one pass that is quick enough for a whole page."""
    parts = _AT_WORDS.split("\n".join(filter(None, map(str.strip, text.split("\n")))))
    words, gaps = parts[1::2], parts[2::2]
    return list(map(folded, words)), Counter(map("".join, zip(words, gaps, words[1:], strict=False)))


def _repeats(words: list[str], page: list[str]) -> list[str]:
    """The longest runs of words in which every phrase is more frequent on the page than in the article."""
    phrases = list(_phrases(words))
    ours = Counter(phrases)
    all_ = Counter(filter(ours.__contains__, _phrases(page)))
    runs = (list(run) for is_more, run in groupby(phrases, lambda p: all_[p] > ours[p]) if is_more)
    return list(dict.fromkeys(" ".join([*run[0][:-1], *(phrase[-1] for phrase in run)]) for run in runs))


def _phrases(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[at:] for at in range(PHRASE)), strict=False)
