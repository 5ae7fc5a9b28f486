"""Where a sentence's key terms stand in it."""

import re
from collections.abc import Sequence

from reread.graphs.text import CODE, TEX, URL
from reread.render.text import escape

_EDGE = "\ufdd0"  # a noncharacter, which Unicode reserves for such use


def with_bold(text: str, terms: Sequence[str]) -> list[str]:
    """`text` in runs, of which every second is bold: each term's first place outside code and formulas."""
    verbatim = [span.span() for pattern in (CODE, TEX, URL) for span in pattern.finditer(text)]
    runs, end = [], 0
    for term in filter(None, map(str.strip, terms)):
        before, after = (r"(?<![A-Za-z0-9])" * term[0].isalnum(), r"(?![A-Za-z0-9])" * term[-1].isalnum())
        for found in re.compile(before + re.escape(term) + after).finditer(text, end):
            if not any(start < edge < stop for start, stop in verbatim for edge in found.span()):
                runs += [text[end : found.start()], found[0]]
                end = found.end()
                break
    return [*runs, text[end:]]


def escape_runs(runs: Sequence[str]) -> str:
    """Those runs as Markdown for `emphasized`. Syntax may span them, so they are escaped as one."""
    return escape(_EDGE.join(run.replace(_EDGE, "") for run in runs))


def emphasized(markdown: str) -> str:
    """Bold cannot end between a sign and a letter, as before a Korean particle, so it takes in the word."""

    def bold(found: re.Match[str]) -> str:
        before, term, after = found.groups()
        opening = f"{before}**" if term[:1].isalnum() else f"**{before}"
        return opening + term + (f"**{after}" if term[-1:].isalnum() else f"{after}**")

    return re.sub(rf"(\w*){_EDGE}([^{_EDGE}]*){_EDGE}(\w*)", bold, markdown)
