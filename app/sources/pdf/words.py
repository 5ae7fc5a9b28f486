"""What a line break in a PDF stood for: a space, a word's own hyphen, or nothing.

The page does not say, so the way the document spells its words elsewhere decides.
"""

import re
from collections import Counter
from itertools import pairwise

from reread.graphs.checking.lexicon.words import common_stems
from reread.graphs.text import URL, terms
from reread.sources.line_breaks import UNSPACED
from reread.sources.pdf.lines import Line

_WORD = re.compile(r"[^\W\d_]+")
_HEAD = re.compile(r"([-‐]?)([^\W\d_]+)[-‐]$")
_TAIL = re.compile(r"([^\W\d_]+)([-‐]?)")
_SYLLABLES = re.compile(r"[가-힣]{2}")
# Particles and endings mostly close a Korean word, and some never open one.
_LAST_SYLLABLES = "은는을를의에와과로고며서면게이가도"
_ENDING = re.compile(
    r"[는를었았였했됩]|습?니다|다[.,]|(?:[은을가의에와과로도만고며면서게지기요]|에서|으로|[입합]니다"
    r"|[하되한된][다는고며여])(?![가-힣])"
)


class Spelling:
    def __init__(self, paragraphs: list[list[Line]]) -> None:
        lines = [line.text for paragraph in paragraphs for line in paragraph]
        breaks = [(line.text, after.text) for paragraph in paragraphs for line, after in pairwise(paragraph)]
        # The halves of a broken word are no evidence.
        text = re.sub(r"(?<![^\W\d_])[^\W\d_]++[-‐\xad] ?\n[^\W\d_]+", " ", "\n".join(lines)).lower()
        self._words = set(_WORD.findall(text))
        self._stems = set(terms(" ".join(word for word in self._words if word.isascii())))
        self._compounds = set(re.findall(r"(?<![^\W\d_])([^\W\d_]++)[-‐](?=([^\W\d_]+))", text))
        self._has_own_break_hyphen = not re.search(r"‐\w", text) and any(line.endswith("‐") for line in lines)
        self._marks_spaces = sum(line.endswith(" ") for line, _ in breaks) > len(breaks) / 4
        korean = [after for line, after in breaks if _SYLLABLES.fullmatch(line[-1:] + after[:1])]
        self._breaks_korean_words = sum(bool(_ENDING.match(after)) for after in korean) > len(korean) / 20
        self._pairs: Counter[tuple[str, str, bool]] = Counter()
        for first, space, second in re.findall(r"([가-힣])(?=( ?)([가-힣]))", text):
            self._pairs.update(
                [(first, second, bool(space)), (first, "", bool(space)), ("", second, bool(space))]
            )

    def joined(self, lines: list[Line]) -> str:
        widest = max(line.width for line in lines)
        pieces = [
            self._ending(line.text, after.text, has_room=line.width < widest - 2.5 * line.size)
            for line, after in pairwise(lines)
        ]
        return "".join([*pieces, lines[-1].text.rstrip()]).replace("\xad", "")

    def _ending(self, raw: str, following: str, *, has_room: bool) -> str:
        """The line, ready to be followed by the next."""
        line = raw.rstrip()
        last_word = line[-200:].rpartition(" ")[2]
        if URL.search(last_word):
            is_cut = line[-1] in "-_=&?#" or (
                line[-1] in "/." and re.match(r"[a-z\d]\S*[/.=-]\w", following[:200])
            )
            return line if is_cut else f"{line} "
        if (head := _HEAD.search(last_word[-40:])) and (tail := _TAIL.match(following)):
            if tail[1] in ("and", "or") and not tail[2] and not self._is_word(head[2] + tail[1]):
                return f"{line} "  # as in "pre- and post-war"
            return line if self._is_own_hyphen(head, tail) else line[:-1]
        if _SYLLABLES.fullmatch(line[-1:] + following[:1]):
            is_inside = raw == line and not has_room and self._is_inside_word(line[-1], following)
            return line if is_inside else f"{line} "
        if re.search(r"[\w)”’]$", line[-1:]) and _ENDING.match(following):
            return line
        is_tight = (
            re.search(r"\S[-‐\xad–—/]$", line[-2:]) or UNSPACED.match(following) or UNSPACED.match(line[-1:])
        )
        return line if is_tight else f"{line} "

    def _is_own_hyphen(self, head: re.Match[str], tail: re.Match[str]) -> bool:
        if self._has_own_break_hyphen:
            return head[0].endswith("-")
        first, second = head[2].lower(), tail[1].lower()
        if (first, second) in self._compounds or _SYLLABLES.match(first[-1] * 2):
            return True
        if self._is_word(first + second):
            return False
        is_capitalised = tail[1][0].isupper() != head[2][-1].isupper()
        is_chained = bool(head[1] or tail[2]) and self._is_word(first) and self._is_word(second)
        are_words = len(first) > 2 and len(second) > 2 and self._is_word(first) and self._is_word(second)
        return is_capitalised or is_chained or are_words or first in ("e", "non", "self")

    def _is_word(self, word: str) -> bool:
        return word in self._words or all(
            stem in self._stems or stem in common_stems() for stem in terms(word)
        )

    def _is_inside_word(self, syllable: str, following: str) -> bool:
        """Korean may be broken between any two syllables, with no hyphen."""
        if self._marks_spaces:
            return True
        if not self._breaks_korean_words:
            return False
        odds = (10 if _ENDING.match(following) else 1) * (0.2 if syllable in _LAST_SYLLABLES else 1)
        for pair, doubt in (((syllable, following[0]), 0.1), ((syllable, ""), 1), (("", following[0]), 1)):
            odds *= (self._pairs[*pair, False] + doubt) / (self._pairs[*pair, True] + doubt)
        return odds > 2.5
