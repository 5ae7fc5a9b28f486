"""A line in a saved summary that says which post it is of, who wrote it, and whether it has been edited."""

import hashlib
import re
from typing import Literal, NamedTuple, get_args

from reread.graphs.values import Summary
from reread.sources.charsets import decode

Writer = Literal["offline", "partial", "model"]
"""Worst first. `partial` is a model that left some sections to quotes."""
WRITERS: tuple[Writer, ...] = get_args(Writer)

_FRONT_MATTER = r"---\n(?:(?!---\n).*\n)*?"
# Only at these places, where no text of a post can stand.
_SEAL = re.compile(
    rf"""(?:{_FRONT_MATTER}reread_seal: ['"]?|\{{\n  "reread_seal": "|\s*<!.*\n<!-- reread_seal: )"""
    rf"(?P<post>[\da-f]{{16}})\.(?P<writer>{'|'.join(WRITERS)})\.(?P<sum>[\da-f]{{16}})"
)
_BLANK = "0" * 16


class Seal(NamedTuple):
    post: str
    writer: str
    is_intact: bool


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def writer_of(summary: Summary) -> Writer:
    if not summary.writers or all(claim.quoted for claim in summary.claims):
        return "offline"
    return "partial" if any(section.fell_back for section in summary.sections) else "model"


def sealed(text: str, format: str, post: str, writer: Writer) -> str:
    mark = f"{post}.{writer}.{_BLANK}"
    after, line = {
        "md": ("\nreread_format:", f"\nreread_seal: {mark}"),
        "json": ("\n", f'\n  "reread_seal": "{mark}",'),
        "html": ("\n<html", f"\n<!-- reread_seal: {mark} -->"),
    }[format]
    text = text.replace(after, line + after, 1)
    return text.replace(line, line.replace(mark, f"{post}.{writer}.{_sum(text)}"), 1)


def seal_of(text: str) -> Seal | None:
    if not (found := _SEAL.match(text)):
        return None
    blank = text[: found.start("sum")] + _BLANK + text[found.end("sum") :]
    return Seal(found["post"], found["writer"], _sum(blank) == found["sum"])


def _sum(text: str) -> str:
    """Of the text as it will be read back. Git and editors change line endings and the last line unasked."""
    return digest(decode(text.encode(errors="replace")).rstrip())
