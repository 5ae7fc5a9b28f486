"""Lengths, for scripts with and without spaces, and the words that count posts."""

import re
from bisect import bisect_right
from functools import lru_cache

ORDINALS = {
    word: number
    for words in ("first second third fourth fifth sixth", "첫 두 세 네 다섯 여섯")
    for number, word in enumerate(words.split(), 1)
} | {"last": -1, "마지막": -1}

_UNSPACED = re.compile(r"[぀-ヿ㐀-鿿]")
_CHARACTERS_A_WORD = 2


@lru_cache(maxsize=8192)
def count_words(text: str) -> int:
    """Words, or 어절 in Korean. Two Japanese or Chinese characters count as one word."""
    rest, characters = _UNSPACED.subn(" ", text)
    words = sum(word[0].isalnum() or any(map(str.isalnum, word)) for word in rest.split())
    return words + -(-characters // _CHARACTERS_A_WORD)


def estimate_tokens(text: str) -> int:
    """A rough count that errs high: a token for 3.5 ASCII characters, and one for each other character."""
    plain = len(text.encode("ascii", "ignore"))
    return round(plain / 3.5) + len(text) - plain


def clip(text: str, tokens: int) -> str:
    """The start of `text`, within `tokens` and not ending inside a word or a number."""
    fits = bisect_right(
        range(min(len(text), 4 * tokens) + 1), tokens, key=lambda n: estimate_tokens(text[:n])
    )
    if fits > len(text):
        return text
    kept = text[: fits - 1]
    space = kept.rfind(" ", max(0, len(kept) - 30))
    return f"{kept[:space] if space > 0 else kept} …"
