"""Words as the rules compare them: in order, and without case, accents or particles."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from reread.graphs.checking.units import ONES, TENS
from reread.graphs.terms import terms

LETTERS = r"[^\W\d_가-힣぀-ヿ㐀-鿿]"
_WORD = re.compile(rf"[가-힣]+|[぀-ヿ㐀-鿿]|\d+(?:[.,]\d+)*|{LETTERS}+(?:['’](?:t|s|re|ve|ll|d|m)\b)?")
_DERIVED = re.compile(r".{4,}(?:ing|ed|ly|ions?|ity|ities|ments?|ness|[ai]ble|ive|ous|ical|i[sz]ers?|isms?)")

# A summary speaks of its source in these words, which the source has no reason to contain.
_FRAMING = frozenset(
    terms(
        """according additionally although article author argue blog concise conclude core cover describe detail
        despite discuss emphasize explain finally following furthermore highlight however include information
        key main meanwhile mention moreover note outline overall passage piece post provide reader recommend
        report say said state suggest summary summarize text therefore thus whereas writer
        글 글쓴이 저자 필자 작성자 포스트 설명 소개 요약 정리 강조 언급 또한 결론"""
    )
)
_NOT_CONTENT = _FRAMING | set(terms(" ".join([*ONES, *TENS, "no not percent per cent"])))


class Word(NamedTuple):
    text: str
    start: int
    end: int
    folded: str


@lru_cache(maxsize=16384)
def words(text: str) -> tuple[Word, ...]:
    return tuple(Word(word[0], *word.span(), fold(word[0])) for word in _WORD.finditer(text))


def fold(text: str) -> str:
    if not text.isascii():
        bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", bare).replace("’", "'")
    return text.casefold().removesuffix("'s")


@lru_cache(maxsize=16384)
def content(text: str) -> tuple[str, ...]:
    """The terms that say something about the subject. Numbers have a rule of their own."""
    spaced = " ".join(word.folded for word in words(text) if not word.folded.endswith("'t"))
    spaced = re.sub(r"(?<=[぀-ヿ㐀-鿿]) (?=[぀-ヿ㐀-鿿])|'\w+", "", spaced)
    return tuple(term for term in terms(spaced) if term not in _NOT_CONTENT and not term[0].isdecimal())


def is_common(word: str) -> bool:
    """Whether an English word would be written in lower case inside a sentence."""
    bare = re.sub("^(?:un|re|pre|non|mis|sub|over|under|multi)(?=.{4})", "", word)
    return bool(_DERIVED.fullmatch(word)) or any(set(terms(form)) <= _common_stems() for form in (word, bare))


@cache
def _common_stems() -> frozenset[str]:
    listed = Path(__file__).with_name("common_words.md").read_text(encoding="utf-8")
    return frozenset(terms(listed.partition("---")[2]))
