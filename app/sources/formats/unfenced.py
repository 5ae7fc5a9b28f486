"""Listings in pasted text. Nothing fences them, so their comments would be taken for headings."""

import re
from textwrap import dedent

COMMENT = re.compile(r"\s*(?:#(?:!|\s|$)|//|/\*|\*/|-- )")
_STATEMENT = re.compile(
    r"\$ |\.{0,2}/\w|[\])}]|@\w|#include|\[[\w.-]+\]$|.*(?:[{}\[(\\]|[\w)\]\"];)$"
    r"|[\w.\[\]\"$-]++(?:, \w++)*+ ?[-+*:]?= ?\S|[\w.]++\(.*\)$",
    re.ASCII,
)
# A command or a keyword, as in `pip install`, `for row in rows:` and `FROM python`.
_COMMAND = re.compile(r"(?!https?:)(?:[a-z_]|[A-Z]{3,} )[ -~]*(?<![a-z)][.!?])$")
_PROSE_WORD = re.compile(r"(?:^| )(?:the|an?|to|of|we|i|it|was|you|that|are|my) [a-z]")
_STRING_OR_REMARK = re.compile(r"\"[^\"]*\"|'[^']*'|\s(?:#|//) .*")
# Over the kinds of lines: comment, statement, prose and blank. A heading has a blank or prose after it.
_STANZA = r"(?<!c)(?:c*+s)++(?:c++(?!p))?"
_LISTING = re.compile(rf"{_STANZA}(?:b{{1,2}}{_STANZA})*+")


def split_listings(text: str) -> list[str]:
    """Prose and listings by turns, starting with prose. Only a listing with a comment is set apart."""
    if "```" in text or "~~~\n" in text:  # whoever fences one listing fences them all
        return [text]
    lines, kinds = text.split("\n"), ["b"]
    for line in lines:
        kinds.append(_kind(line, kinds[-1]))
    if re.match(r"\s*# [^a-z]", text):  # the title
        kinds[kinds.index("c")] = "p"
    pieces, end = [], 0
    for listing in _LISTING.finditer("".join(kinds[1:])):
        if "cs" in listing[0]:
            start, stop = listing.span()
            pieces += ["\n".join(lines[end:start]), dedent("\n".join(lines[start:stop]))]
            end = stop
    return [*pieces, "\n".join(lines[end:])]


def fence_listings(text: str) -> str:
    pieces = split_listings(text)
    return "\n".join(f"```\n{piece}\n```" if at % 2 else piece for at, piece in enumerate(pieces))


def _kind(line: str, previous: str) -> str:
    if not line.strip():
        return "b"
    if COMMENT.match(line):
        return "c"
    if previous == "s" and line.startswith(("  ", "\t")):
        return "s"
    code = _STRING_OR_REMARK.sub('""', line[:500]).strip()
    is_command = _COMMAND.match(code) and not _PROSE_WORD.search(code)
    return "s" if is_command or _STATEMENT.match(code) else "p"
