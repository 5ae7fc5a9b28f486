"""Whether a line break ends a thought, or only fell where the line was full."""

import re

UNSPACED = re.compile(r"[　-ヿ㐀-鿿！-～]")
"""Scripts that put no space between words."""
# A comma, or a Korean particle or connective ending.
_OPEN_END = re.compile(r"(?:[,、，]|[가-힣][은는을를에의와과로고며서면데도만게이가던한할된될인])$")
_SENTENCE_END = re.compile(r"[.!?。！？:…][\"'”’」』)\]]*$")


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))


def continues(line: str, following: str) -> bool:
    """Whether `following` carries on the sentence that `line` leaves open."""
    if not following or re.match(r"[-*•·▶→※]|\d+[.)]\s|https?://", following):
        return False
    is_open_in_latin = following[0].islower() and line[-1:].isalpha() and " " in line
    return is_open_in_latin or bool(_OPEN_END.search(line[-2:]))
