"""Words as the rules compare them: in order, and without case, accents or particles."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from reread.graphs.checking.lexicon.units import ONES, TENS
from reread.graphs.text import terms

_LETTER = r"[^\W\d_가-힣぀-ヿ㐀-鿿]"
_WORD = re.compile(rf"[가-힣]+|[぀-ヿ㐀-鿿]|\d+(?:[.,]\d+)*|{_LETTER}+(?:['’](?:t|s|re|ve|ll|d|m)\b)?")
_DERIVED = re.compile(r".{4,}(?:ing|ed|ly|ions?|ity|ities|ments?|ness|[ai]ble|ive|ous|ical|i[sz]ers?|isms?)")

NEGATION = re.compile(
    r"(?i)\b(?:not(?! (?:only|just)\b)|no(?![.-]| \d| doubt| matter)|never|cannot|neither|nor|none|nothing"
    r"|nobody|without)\b|\Bn['’]t\b|않|없|못[하했한할합해함 ]|아[니닌닙님닐]|(?<![가-힣])안(?: |[되된됩돼됨])"
)
RISING = (
    r"r[io]s(?:e[sn]?|ing)|rais(?:e[sd]?|ing)|increas\w+|gr[eo]w(?:s|n|ing|th)?|climb\w*|soar\w*|jump\w*"
    r"|surg(?:e[sd]?|ing)|boost\w*|doubl\w+|higher|up (?:by|from)"
    r"|증가|상승|늘[어었리렸린립고]|[올오][랐른려렸]|높[아였인이다습]"
)
FALLING = (
    r"f[ae]ll(?:s|en|ing)?|drop\w*|decreas\w+|declin\w+|reduc\w+|shr[iau]nk\w*|plung\w+|cuts?|cutting"
    r"|halv\w+|lower\w*|down (?:by|from|to)"
    r"|감소|하락|줄[어었이였인입고일여]|내[렸려린]|떨어|낮[아췄춘추다습]"
)

# A summary speaks of its source and links its points in these words, which the source need not contain.
_FRAMING = """
    according additionally against almost along already although among another approximately argue around
    article author blog concise conclude core cover currently describe despite detail discuss due emphasize
    even eventually explain finally following furthermore highlight however include information key like
    main meanwhile mention moreover multiple nearly neither nor notably note otherwise outline overall
    particularly passage piece post previously provide rather reader recently recommend regarding report
    roughly say several since specifically state still suggest summarize summary text th therefore though
    thus toward ultimately upon various versus via whereas whether within writer yet
    글쓴이 저자 필자 작성자 포스트 설명 소개 요약 정리 강조 언급 결론 따르면 대신 함께 훨씬 모두 매우
    가장 먼저 특히 결국 또는 이를 이런 이러한 그런 같은 위한 대해서 때문 경우 덕분 했다 하며 하고 하여
    해야 하던 하면 하지 한다고 있고 있어 있으며 되어 되고 된다고 것은 것이 것을 것으로 않는다 않고
    않았다 않은 없다 없어 없는 못한다 못하게 아니라 아니다
"""
_NOT_CONTENT = frozenset(
    terms(" ".join([_FRAMING, *ONES, *TENS, "no not percent per cent thousand million billion"]))
)

# What a stemmer cannot join.
_IRREGULAR = """
    become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
    child/children choose/chose/chosen come/came die/died/death draw/drew/drawn drive/drove/driven
    fall/fell/fallen feel/felt fight/fought find/found get/got give/gave/given go/went/gone grow/grew/grown
    hide/hid/hidden hold/held keep/kept know/knew/known lead/led leave/left lose/lost make/made man/men
    mean/meant meet/met pay/paid rise/rose/risen run/ran say/said see/saw/seen seek/sought sell/sold
    send/sent shoot/shot show/shown speak/spoke/spoken spend/spent take/took/taken teach/taught tell/told
    think/thought throw/threw/thrown win/won woman/women write/wrote/written
"""
_BASE_FORMS = {form: forms.split("/")[0] for forms in _IRREGULAR.split() for form in forms.split("/")}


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
    kept = (word.folded for word in words(text) if not word.folded.endswith("'t"))
    spaced = " ".join(_BASE_FORMS.get(word, word) for word in kept)
    spaced = re.sub(r"(?<=[぀-ヿ㐀-鿿]) (?=[぀-ヿ㐀-鿿])|'\w+", "", spaced)
    return tuple(term for term in terms(spaced) if term not in _NOT_CONTENT and not term[0].isdecimal())


@lru_cache(maxsize=16384)
def is_common(word: str) -> bool:
    """Whether an English word would be written in lower case inside a sentence."""
    forms = [word, re.sub("^(?:un|re|pre|non|mis|sub|over|under|multi)(?=.{4})", "", word)]
    if word.endswith("s"):  # guardrails is a compound of two words, but Facebook is a name
        forms += [f"{word[:cut]} {word[cut:]}" for cut in range(4, len(word) - 3)]
    return bool(_DERIVED.fullmatch(word)) or any(set(terms(form)) <= common_stems() for form in forms)


@cache
def common_stems() -> frozenset[str]:
    listed = Path(__file__).with_name("common_words.md").read_text(encoding="utf-8")
    return frozenset(terms(listed.partition("---")[2]))
