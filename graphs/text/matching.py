"""Words as a browser's search compares them: what reading a page and linking into it must agree on."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from reread.graphs.text.sentences import TEX

PHRASE = 3
"""The fewest words of which an article knows whether its page repeats them."""
TYPESET = "\ufffc"
"""Stands for each character of a formula, which no search can match."""

_UNSPACED, _HANGUL = "぀-ヿ㐀-鿿", "가-힣"
# These err short. Too many boundaries only make a phrase seem to occur more often than it does.
WORD = re.compile(rf"[^\W_{_UNSPACED}{_HANGUL}]+|[{_HANGUL}]+|[{_UNSPACED}]|{TYPESET}+")


def searchable(texts: Iterable[str]) -> str:
    """Blocks as lines, with a line for each cell and formulas blanked out. Offsets stay as they were."""
    plain = (TEX.sub(lambda tex: TYPESET * len(tex[0]), text) for text in texts)
    return "\n".join(plain).replace(" | ", " \n ")


@lru_cache(maxsize=65536)
def folded(word: str) -> str:
    """Without case and accents."""
    bare = (c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
    return unicodedata.normalize("NFC", "".join(bare))


def keys(text: str) -> list[str]:
    return list(map(folded, WORD.findall(text)))


def neighbours(text: str) -> Iterator[tuple[str, int, int]]:
    """Each two words in a row, with what divides them; and where that starts and ends."""
    for first, second in pairwise(WORD.finditer(text)):
        pair = text[first.start() : second.end()]
        if "\n" in pair:
            pair = "\n".join(filter(None, map(str.strip, pair.split("\n"))))
        yield pair, first.end(), second.start()
