"""Text from pages and models stays text: in Markdown, in a link and on a terminal."""

import re

from reread.graphs.text import CODE, TEX, URL, destination, one_line

_VERBATIM = re.compile(rf"(?P<code>{CODE.pattern})|(?P<tex>{TEX.pattern})|(?P<url>(?i:{URL.pattern}))")
_SYNTAX = re.compile(r"[\\`*\[\]]|<(?=[A-Za-z/!?])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|~(?=.*~)")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[#>+=|~-]))")


def escape(text: str) -> str:
    """One line of Markdown that shows `text`. Code and TeX survive; nothing becomes a link or a tag."""
    return _BLOCK_START.sub(r"\g<0>\\", _inline(text))


def heading(level: int, text: str) -> str:
    return f"{'#' * level} " + re.sub(r"(?<!\S)(?=#+$)", r"\\", _inline(text))


def _inline(text: str) -> str:
    text = one_line(text)
    pieces, end = [], 0
    for span in _VERBATIM.finditer(text):
        pieces.append(_SYNTAX.sub(r"\\\g<0>", text[end : span.start()]))
        if span["tex"] and not URL.search(span[0]) and "`" not in span[0]:
            # Spaces mean nothing to TeX, and keep a renderer without math from seeing a tag or a link.
            pieces.append(re.sub(r"<(?=[A-Za-z/!?])|\](?=[(\[:])|\[(?=[\d^])", r"\g<0> ", span[0]))
        else:
            pieces.append(f"`{span[0].replace('`', '')}`")
        end = span.end()
    pieces.append(_SYNTAX.sub(r"\\\g<0>", text[end:]))
    return "".join(pieces).replace("``", "` `")


def link(text: str, url: str) -> str:
    target = destination(url)
    return f"[{escape(text)}]({target})" if target else escape(text)
