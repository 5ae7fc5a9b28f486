"""The content words of a text, and ranking by them."""

import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import snowballstemmer

STOPWORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between both but by
    can could did do does doing during each for from had has have having he her here hers him his how i if in
    into is it its itself just let may me might more most much must my of on once only or other our out over
    own s same shall she should so some such t than that the their them then there these they this those
    through to too under until up us very was we were what when where which while who whom whose why will
    with would you your 그 이 저 것 수 등 및 더 때 또 또한
    그리고 그러나 하지만 그래서 있다 있는 있습니다 한다 하는 합니다
    된다 되는 됩니다 대한 대해 위해 통해""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[가-힣]+|[぀-ヿ㐀-鿿]+|[^\W_가-힣぀-ヿ㐀-鿿]+")
_KOREAN_ENDING = re.compile(
    r"(?<=.)(?:[하되]?였?[습입합됩]니다|[했됐였었았]습니다|[한된했됐였었았이]다|[하되][고며는여어면지기]|에서[는도]?|에게|으로[는도]?"
    r"|[부까][터지]|보다|처럼|이?라[고는]|에[는도]|[은는이가을를의에와과로도만])$"
)
_KOREAN_PARTICLE = re.compile(
    r"[은는이가을를의에와과로도만]|에서[는도]?|에[는도게]|으로|입니다|이다|부터|까지|보다"
)
_stemmer, _stemming = snowballstemmer.stemmer("english"), threading.Lock()


def terms(text: str) -> list[str]:
    """Stems of the content words, in order. Korean, Japanese and Chinese give pairs of characters."""
    return [term for word in _WORD.findall(text.casefold()) for term in _terms_of(word)]


@lru_cache(maxsize=65536)
def _terms_of(word: str) -> tuple[str, ...]:
    if word in STOPWORDS or _KOREAN_PARTICLE.fullmatch(word):
        return ()
    if word[0] < "぀":
        with _stemming:  # a stemmer keeps state between calls
            return (_stemmer.stemWord(word),)
    stem = _KOREAN_ENDING.sub("", word)
    return tuple(stem[i : i + 2] for i in range(max(1, len(stem) - 1)))


def similarity(first: str, second: str) -> float:
    """The share of the shorter text's terms that the other has too, from 0 to 1."""
    a, b = set(terms(first)), set(terms(second))
    return len(a & b) / min(len(a), len(b)) if a and b else 0.0


class Index:
    """BM25 over a fixed list of texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        bags = [Counter(terms(text)) for text in texts]
        self._size = len(bags)
        mean = sum(bag.total() for bag in bags) / max(1, len(bags))
        self._postings: dict[str, dict[int, float]] = defaultdict(dict)
        for position, bag in enumerate(bags):
            for term, count in bag.items():
                self._postings[term][position] = 2.2 * count / (count + 0.3 + 0.9 * bag.total() / mean)

    def search(self, query: str, limit: int) -> list[int]:
        """Positions of the texts that share a term with `query`, best first."""
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms(query)):
            postings = self._postings.get(term, {})
            rarity = math.log(1 + (self._size - len(postings) + 0.5) / (len(postings) + 0.5))
            for position, weight in postings.items():
                scores[position] += rarity * weight
        return sorted(scores, key=lambda position: (-scores[position], position))[:limit]
