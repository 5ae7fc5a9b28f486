"""Text from pages and models stays text: in Markdown, in a link and on a terminal."""

import re
from urllib.parse import quote

from reread.graphs.text import CODE, TEX, URL, destination, one_line, printable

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


def passage_url(url: str, passage: str) -> str:
    """An address that opens the page scrolled to `passage`, which the browser highlights."""
    # A browser typesets formulas and a table's cells, so only the longest stretch of plain words can match.
    stretch = max((cell for text in TEX.split(passage) for cell in text.split(" | ")), key=len).strip(" ,;:")
    words = stretch.split()
    if len(words) > 8:
        ends = [" ".join(words[:4]), " ".join(words[-3:])]
    else:
        ends = [" ".join(words)] if words else []
    fragment = ",".join(quote(printable(end), safe="").replace("-", "%2D") for end in ends)
    page = destination(url.partition("#")[0])
    return f"{page}#:~:text={fragment}" if page and fragment else page
