"""How a page differs from the article in it. Links are written later, when the page is gone."""

from collections import Counter
from itertools import groupby

from reread.graphs.text.matching import PHRASE, TYPESET, keys, neighbours, searchable
from reread.graphs.values import Block


def compare(blocks: list[Block], page: str) -> tuple[list[str], list[str]]:
    """An article's `repeats` and `seams`, in time linear in the page's size."""
    text = searchable(block.text for block in blocks)
    return _repeats(keys(text), keys(page)), _seams(text, page.replace(" | ", "\n"))


def _repeats(words: list[str], page: list[str]) -> list[str]:
    """The longest runs of words in which every phrase is more frequent on the page than in the article."""
    phrases = _phrases(words)
    ours, all_ = Counter(phrases), Counter(_phrases(page))
    runs = (list(run) for is_more, run in groupby(phrases, lambda p: all_[p] > ours[p]) if is_more)
    return list(dict.fromkeys(" ".join([*run[0][:-1], *(phrase[-1] for phrase in run)]) for run in runs))


def _phrases(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[at:] for at in range(PHRASE)), strict=False))


def _seams(text: str, page: str) -> list[str]:
    """The pairs of words that the page has less often than the article."""
    ours, shown = (Counter(pair for pair, _, _ in neighbours(each)) for each in (text, page))
    return [pair for pair in ours - shown if TYPESET not in pair]
