"""Sentences, lengths and languages, for scripts with and without spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import sentencex

# Pandoc's rule tells TeX from money: no space just inside the dollars, and no digit after the closing one.
TEX = re.compile(
    r"\$\$[^$]+\$\$|(?<![\\$])\$(?![\s$])(?!\d[\d,.]*[kKmMbB]?\s+[^\W\d_]{2})[^$\n]{1,400}(?<![\s\\])\$(?!\d)"
)
CODE = re.compile(r"`[^`\n]+`")
URL = re.compile(r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]]", re.IGNORECASE)

_UNSPACED = re.compile(r"[぀-ヿ㐀-鿿]")
_CHARACTERS_A_WORD = 2
_SCRIPTS = {
    "ko": "[가-힣]",
    "ja": "[぀-ヿ]",
    "zh": "[㐀-鿿]",
    "ru": "[Ѐ-ӿ]",
    "ar": "[؀-ۿ]",
    "he": "[֐-׿]",
    "hi": "[ऀ-ॿ]",
    "th": "[฀-๿]",
    "el": "[Ͱ-Ͽ]",
}
_COMMONEST_WORDS = {
    "en": "the and of to is that with for are this was it",
    "de": "der und das ist nicht mit ein eine von den zu auf",
    "es": "el los las que y en del una por con para es",
    "fr": "le les des et est une dans que pour pas du sur",
    "it": "il che di è per una gli della non sono con del",
    "nl": "het een van en dat niet zijn op voor met ook wordt",
    "pt": "os que não uma com para em da dos é mais ao",
}
NAMES = {
    "ar": "Arabic", "de": "German", "el": "Greek", "en": "English", "es": "Spanish", "fr": "French",
    "he": "Hebrew", "hi": "Hindi", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean",
    "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai",
    "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip

_KOREAN_ENDING = re.compile(
    r"(?:니다|[았었였했됐한된는]다|[어아해에예세네]요)\s+(?!하|해|보|싶|[고는라])(?=\S)"
)
# What follows a full stop that was inside a quotation, as in "그런가?"라고 or 「そうですか。」と.
_CONTINUATION = re.compile(r"(?:이?라[고는며]|하[고는며])\s|[とっ,;)]")


@lru_cache(maxsize=8192)
def count_words(text: str) -> int:
    """Words, or 어절 in Korean. Two Japanese or Chinese characters count as one word."""
    rest, characters = _UNSPACED.subn(" ", text)
    words = sum(any(map(str.isalnum, word)) for word in rest.split())
    return words + -(-characters // _CHARACTERS_A_WORD)


def estimate_tokens(text: str) -> int:
    """A rough count that errs high: a token for 3.5 ASCII characters, and one for each other character."""
    plain = len(text.encode("ascii", "ignore"))
    return round(plain / 3.5) + len(text) - plain


def detect_language(text: str, default: str = "en") -> str:
    """The ISO 639-1 code of the text's language, or `default` where the text does not show it."""
    sample = URL.sub(" ", text[:20_000])
    letters = {code: len(re.findall(script, sample)) for code, script in _SCRIPTS.items()}
    if letters["ja"] * 10 > letters["zh"]:
        letters["ja"] += letters.pop("zh")
    script = max(letters, key=letters.__getitem__)
    # Technical Korean is full of English terms, so a minority of the letters is enough.
    if letters[script] * 5 > len(re.findall("[A-Za-z]", sample)):
        return "uk" if (script, default) == ("ru", "uk") else script
    words = Counter(re.findall(r"\w+", sample.lower()))
    hits = {code: sum(words[word] for word in common.split()) for code, common in _COMMONEST_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    if hits[best] >= max(2, 0.08 * words.total()):
        return best
    return "en" if default in _SCRIPTS and words else default


@lru_cache(maxsize=8192)
def split_sentences(text: str) -> tuple[str, ...]:
    """The sentences of `text`, verbatim. A line break ends one; nothing in TeX, code or a URL does."""
    masked = text
    for pattern in (TEX, CODE, URL):
        masked = pattern.sub(lambda span: "X" * len(span[0]), masked)
    spans: list[tuple[int, int]] = []
    for line in re.finditer(r"[^\n]+", masked):
        cursor = line.start()
        for piece in filter(None, map(str.strip, sentencex.segment("en", line[0]))):
            start = masked.find(piece, cursor)
            is_first, cursor = cursor == line.start(), start + len(piece)
            if not is_first and _continues(masked[slice(*spans[-1])], piece):
                start = spans.pop()[0]
            spans.append((start, cursor))
    spans = [piece for span in spans for piece in _at_korean_endings(masked, *span)]
    return tuple(text[start:end] for start, end in spans)


def _at_korean_endings(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Cut what is too long for one sentence after its verb endings: Korean posts often have no full stops."""
    for ending in _KOREAN_ENDING.finditer(text, start, end) if end - start > 150 else ():
        yield start, ending.start() + len(ending[0].rstrip())
        start = ending.end()
    yield start, end


def _continues(before: str, piece: str) -> bool:
    is_item_number = not any(map(str.isalpha, before))
    is_quoted = before[-1] in "\"'”’」』)" and _CONTINUATION.match(piece)
    is_abbreviation = (
        re.search(r"(?i)\b(?:approx|ca|incl|est|max|min)\.$", before[-8:]) and piece[0].isdigit()
    )
    return bool(is_item_number or is_abbreviation or is_quoted or not any(map(str.isalnum, piece)))
