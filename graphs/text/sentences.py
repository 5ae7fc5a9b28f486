"""Sentences, and the formulas, code and addresses inside which none ends."""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex

from reread.graphs.text.terms import STOPWORDS

# Pandoc's rule tells TeX from money: no space just inside the dollars, and no digit after the closing one.
TEX = re.compile(
    r"\$\$[^$]+\$\$|(?<![\\$])\$(?![\s$])(?!\d[\d,.]*[kKmMbB]?\s+[^\W\d_]{2})[^$\n]{1,400}(?<![\s\\])\$(?!\d)"
)
CODE = re.compile(r"`[^`\n]+`")
URL = re.compile(r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]]", re.IGNORECASE)

_KOREAN_ENDING = re.compile(
    r"(?:니다|[았었였했됐한된는]다|[어아해에예세네]요)\s+(?!하|해|보|싶|[고는라])(?=\S)"
)
# What follows a full stop that was inside a quotation, as in "그런가?"라고 or 「そうですか。」と.
_CONTINUATION = re.compile(r"(?:이?라[고는며]|하[고는며])\s|[とっ,;)]")
# The splitter takes the x of "1.x." for an initial, after which no sentence ends.
_LAST_VERSION = re.compile(r"(?<=\d)(?:\.[xX])+(?=\.\s+[A-Z가-힣\d\"“`])")
# As in fmt.Println and .NET. Before a word such as "We", only a space is missing.
_IN_NAME = re.compile(r"(?<=[A-Za-z\d\s()\]]\.)[A-Za-z]+")
# These end a sentence only if a capital follows.
_ABBREVIATION = re.compile(
    r"(?:\b(?:(?i:approx|incl|dept|mgmt|resp)|Div|Eng)\.|\. (?:&|and|or) [A-Z][a-z]{1,5}\."
    r"|\bal\. ?\[[^\]]{1,30}\]|\b(?:Sec\.|Section|Fig\.) [\d.]*\d)$"
)
# These are words too, so only a number after them shows that they are abbreviations.
_BEFORE_NUMBER = re.compile(r"(?i)\b(?:ca|est|max|min|eqs?|eqn|sec|ch|refs?|vol)\.$")


def split_sentences(text: str) -> tuple[str, ...]:
    return tuple(text[start:end] for start, end in sentence_bounds(text))


@lru_cache(maxsize=8192)
def sentence_bounds(text: str) -> tuple[tuple[int, int], ...]:
    """Where each sentence starts and ends. A line break ends one; nothing in TeX, code or a URL does."""
    masked = text
    for pattern in (TEX, CODE, URL, _LAST_VERSION):
        masked = pattern.sub(lambda span: "X" * len(span[0]), masked)
    spans: list[tuple[int, int]] = []
    for line in re.finditer(r"[^\n]+", masked):
        cursor = line.start()
        for piece in filter(None, map(str.strip, sentencex.segment("en", line[0]))):
            start = masked.find(piece, cursor)
            is_first, cursor = cursor == line.start(), start + len(piece)
            is_in_name = (word := _IN_NAME.match(masked, start)) and word[0].lower() not in STOPWORDS
            if not is_first and (is_in_name or _continues(masked[slice(*spans[-1])], piece)):
                start = spans.pop()[0]
            spans.append((start, cursor))
    return tuple(piece for span in spans for piece in _at_korean_endings(masked, *span))


def line_bounds(text: str) -> list[tuple[int, int]]:
    """Where each line that is not blank starts and ends, without its margins."""
    return [line.span() for line in re.finditer(r"\S(?:.*\S)?", text)]


def _at_korean_endings(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut what is too long for one sentence after its verb endings: Korean posts often have no full stops."""
    for ending in _KOREAN_ENDING.finditer(text, start, end) if end - start > 150 else ():
        yield start, ending.start() + len(ending[0].rstrip())
        start = ending.end()
    yield start, end


def _continues(before: str, piece: str) -> bool:
    is_item_number = not any(map(str.isalpha, before))
    is_quoted = before[-1] in "\"'”’」』)" and _CONTINUATION.match(piece)
    is_abbreviation = _ABBREVIATION.search(before[-40:]) and not re.match(r"\W*[A-Z]", piece)
    is_counted = _BEFORE_NUMBER.search(before[-10:]) and re.match(r"[(\[$]?\d", piece)
    is_mark = not any(map(str.isalnum, piece))
    return bool(is_item_number or is_abbreviation or is_counted or is_quoted or is_mark)
