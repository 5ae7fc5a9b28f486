"""What plain words ask of a summary, in English and Korean: "shorter", "in 60 words", "한국어로"."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import dropwhile
from typing import Any, Literal

from reread.graphs.text import NAMES, ORDINALS
from reread.graphs.values import Record
from reread.graphs.values.section import Style

Action = Literal["write", "add", "drop", "compare", "ask", "solve"]
Unit = Literal["words", "sentences", "characters"]


class Intent(Record):
    """What a message asks for, whether these rules read it or a model did."""

    action: Action = "write"
    posts: list[int] = []
    """By their numbers on the thread, from 1. 0 is all, -1 the last, and -2 the one not in hand."""
    count: int | None = None
    unit: Unit = "words"
    change: Literal[-1, 0, 1] = 0
    """Whether `count` is to be taken from the last result's length, or added to it."""
    scale: float | None = None
    """Of the last result's length."""
    language: str | None = None
    """`OTHER` where a translation is asked for and no language is named."""
    style: Style | None = None
    focus: str | None = None
    refers_back: bool = False
    """Whether a new post is to be taken with, or like, the thread's."""
    names_document: bool = False
    """Whether it is the summary that is to change, though an answer came since."""

    @property
    def asks_for_text(self) -> bool:
        return self.but(posts=[], refers_back=False) != Intent()


OTHER = "other"
_LONGEST = 400  # characters. A longer message is no plain request.
_GAP = "\0"  # stands where a phrase was, so that no subject runs across it
_WORDING = f"[^{_GAP},;?!]+?"
_WORDS = tomllib.loads(files("reread.graphs.parent").joinpath("phrases.toml").read_text(encoding="utf-8"))
_MEANINGS = {
    "size": _WORDS["counts"],
    "posts": ORDINALS | _WORDS["places"],
    "language": _WORDS["languages"] | {name.lower(): code for code, name in NAMES.items()},
}
_ENGLISH_FILLER = frozenset(_WORDS["filler"]["english"].split())
_KOREAN_FILLER = "".join(f"(?:{'|'.join(choices.split())})?" for choices in _WORDS["filler"]["korean"])
_PARTS = {
    "SIZE": rf"(\d{{1,3}}(?:,?\d{{3}})?|(?a:{'|'.join(_MEANINGS['size'])}))[ -]?(?:more |extra )?"
    f"({'|'.join(_WORDS['units'].values())})",
    "PLACE": rf"(\d\d?|(?a:{'|'.join(_MEANINGS['posts'])}))",
    "LANGUAGE": f"((?a:{'|'.join(_MEANINGS['language'])}))",
    "START": f"(?<![^{_GAP},;?!])",
    "SUBJECT": f"({_WORDING}(?:(?:, {_WORDING})+,? and (?!make|keep){_WORDING})?)",
    "END": rf"(?= ?(?:[{_GAP},;?!]|\.?$|\. |\b(?:please|pls|instead|only|this time|and (?:make|keep))\b))",
}


def read_phrases(text: str) -> tuple[Intent, list[str]]:
    """What the known phrases ask for, and the words that are left. A request is plain if none is."""
    text = " ".join(text.replace("’", "'").split())
    if not text or len(text) > _LONGEST:
        return Intent(), text.split()
    fields: dict[str, Any] = {"posts": []}
    for phrase in _WORDS["phrases"]:
        for pattern in map(_compiled, phrase["any"]):
            for found in pattern.finditer(text):
                read = phrase.get("sets", {}) | _read(phrase.get("reads"), *found.groups())
                fields = read | fields | {"posts": fields["posts"] + read.get("posts", [])}
            text = pattern.sub(f" {_GAP} ", text)
    aspect = _compiled("(?:on|regarding|in terms of) <SUBJECT><END>").search(text)
    if aspect and fields.get("action") == "compare":
        fields, text = _read("focus", aspect[1]) | fields, text.replace(aspect[0], " ")
    return Intent(**fields), [word for word in re.findall(r"\w+", text) if not _is_filler(word)]


def _read(kind: str | None, text: str = "", unit: str = "") -> dict[str, Any]:
    if kind is None:
        return {}
    if kind != "focus":
        digits = text.replace(",", "")
        value = int(digits) if digits.isdecimal() else _MEANINGS[kind][text.lower()]
        if kind != "size":
            return {kind: [value] if kind == "posts" else value}
        unit = next(
            name for name, pattern in _WORDS["units"].items() if re.search(pattern, text + unit, re.I)
        )
        return {"count": value, "unit": unit}
    # Korean puts the subject first, so it starts after whatever opens the message.
    words = [*dropwhile(lambda word: not word.isascii() and _is_filler(word), text.split())]
    return {} if all(map(_is_filler, words)) else {"focus": " ".join(words)}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """A phrase starts a word, except in Korean, which people often type without spaces."""
    pattern = re.sub("<([A-Z]+)>", lambda part: _PARTS[part[1]], pattern)
    return re.compile(rf"(?<![^\W가-힣])(?:{pattern})", re.IGNORECASE)


def _is_filler(word: str) -> bool:
    return word.lower() in _ENGLISH_FILLER or bool(re.fullmatch(_KOREAN_FILLER, word))
