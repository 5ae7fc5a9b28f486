"""The words that the library is indexed by.

They are stored, so a change to `tokens` needs a migration that indexes every post again. That is why this is
not `graphs.text.terms`, which is free to improve, and why the stemmer is Porter's, which is frozen.
"""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

from reread.graphs.text import terms

_WORD = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)|[가-힣]+|[぀-ヿ㐀-鿿]+|[^\W_가-힣぀-ヿ㐀-鿿]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_KOREAN_ENDING = re.compile(
    r"(?<=.)(?:[습입합됩]니[다까]|[했됐였었았]습니다|[한된했됐였었았이]다|[하되][고며는여어면지기]|[하되인했]나요|인가요"
    r"|들?(?:(?:에서|에게|으로|부터|까지|보다|처럼|[에로와과])[는도의만]?|이?란|이?라[고는]|이나|[은는이가을를의도만]))$"
)


def tokens(text: str) -> list[str]:
    return [token for word in _words(text) for token in _tokens_of(word)]


def query_tokens(query: str) -> list[str]:
    """Each once. Words such as "the" count only where there are no others."""
    words = _words(query)
    return list(dict.fromkeys(tokens(" ".join([word for word in words if terms(word)] or words))))


def marked(text: str, query: str) -> list[tuple[int, int]]:
    """Where the words of `text` that match the query start and end."""
    wanted = set(query_tokens(query))
    return [word.span() for word in _WORD.finditer(text) if wanted.intersection(tokens(word[0]))]


def _words(text: str) -> list[str]:
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return [word.replace(",", "") for word in _WORD.findall(unicodedata.normalize("NFC", bare))]


@lru_cache(maxsize=65536)
def _tokens_of(word: str) -> tuple[str, ...]:
    """Korean, Japanese and Chinese give pairs of characters, so a noun is found inside a compound."""
    if word[0] < "぀":
        # A stemmer keeps state, so threads cannot share one. It would leave nothing of "s".
        return (snowballstemmer.stemmer("porter").stemWord(word[:64]) if word[2:] else word,)
    stem = _KOREAN_ENDING.sub("", word)
    if len(stem) == 1:  # 락을 is 락 with a particle, but 속도 is not 속 with one
        return tuple(dict.fromkeys([stem, word[:2]]))
    return tuple(stem[at : at + 2] for at in range(len(stem) - 1))
