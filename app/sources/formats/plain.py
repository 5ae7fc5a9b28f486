"""Plain text: hard-wrapped with blank lines between paragraphs, or a paragraph a line."""

import re
from html import escape
from itertools import pairwise
from unicodedata import east_asian_width

from reread.graphs.text import URL, count_words
from reread.graphs.values import Block
from reread.sources import limits, markup
from reread.sources.extraction import Extraction
from reread.sources.formats.unfenced import COMMENT, split_listings
from reread.sources.line_breaks import UNSPACED, continues, ends_sentence

_ITEM = re.compile(r"\s*(?:[-*+•·▪◦–]|(\d{1,3})[.)])\s+(?=\S)")
_CODE_LINE = re.compile(r"[;{}]$|\w\(|\s=\s|^\s*\$ ")
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)* [A-Z]")
_WIDEST_WRAP = 135


def read_plain(text: str) -> Extraction:
    blocks = plain_blocks(text)
    return Extraction(blocks, title=blocks[0].text if blocks[1:] and blocks[0].kind == "heading" else "")


def plain_blocks(text: str, *, wrapped: bool = False) -> list[Block]:
    """`wrapped` says that lines end where the page does, however long they are."""
    limits.enforce_on_text(text)
    lines: list[str] = []
    text = text.expandtabs(4)
    for at, piece in enumerate([text] if wrapped else split_listings(text)):
        lines += ["", piece, ""] if at % 2 else map(str.rstrip, piece.splitlines())
    paragraphs = _unwrap(lines, _margin(lines, wrapped))
    html: list[str] = []
    for at, (paragraph, line_count) in enumerate(paragraphs):
        following = paragraphs[at + 1][0] if at + 1 < len(paragraphs) else ""
        item = _ITEM.match(paragraph)
        is_listed = item and (not item[1] or _ITEM.match(following) or (html and html[-1].endswith("l>")))
        if "\n" in paragraph:
            html.append(f"<pre>{escape(paragraph)}</pre>")
        elif (
            line_count <= 1 + (not at)
            and not is_listed
            and following
            and _is_heading(paragraph, is_first=not at)
        ):
            html.append(f"<h2>{escape(paragraph)}</h2>")
        elif item:
            tag = "ol" if item[1] else "ul"
            is_next = html and html[-1] == f"</{tag}>" and html.pop()
            opening = "" if is_next else f"<{tag} start={item[1] or 1}>"
            html += [f"{opening}<li>{linked(paragraph[item.end() :])}</li>", f"</{tag}>"]
        else:
            html.append(f"<p>{linked(paragraph)}</p>")
    return markup.to_blocks(markup.parse("".join(html)))


def _width(line: str) -> int:
    return len(line) if line.isascii() else sum(1 + (east_asian_width(each) in "WF") for each in line)


def _margin(lines: list[str], wrapped: bool) -> float:
    """The width at which lines were wrapped. Infinite where each line is a paragraph."""
    followed = [line for line, following in pairwise(lines) if line and following]
    widths = sorted(map(_width, followed))
    if not widths:
        return float("inf")
    margin = widths[len(widths) * 9 // 10]
    full = [line for line in followed if _width(line) > 0.75 * margin]
    # Korean bloggers often leave out the full stop; the verb's ending does its work.
    open_ended = sum(not (ends_sentence(line) or line.endswith(("다", "요"))) for line in full)
    is_wrapped = wrapped or (margin >= 30 and open_ended > len(full) / 2)
    return margin if is_wrapped and (wrapped or margin <= 2 * _WIDEST_WRAP) else float("inf")


def _unwrap(lines: list[str], margin: float) -> list[tuple[str, int]]:
    """Each paragraph, with the number of lines it had. Only a listing keeps its line breaks."""
    groups: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if not line or re.fullmatch(r"\s*([-=_*~])(?: ?\1){2,}", line):
            groups.append([])
        elif groups and groups[-1] and (_is_code(groups[-1][0], line) or _runs_on(before, line, margin)):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [(_joined(group), len(group)) for group in groups if group]


def _is_code(first: str, line: str) -> bool:
    return first.startswith("    ") and line.startswith("    ") and bool(_CODE_LINE.search(first))


def _runs_on(before: str, line: str, margin: float) -> bool:
    if _ITEM.match(line):
        return False
    is_full = _width(before) + 1 + _width(line.split()[0]) > 0.9 * margin
    if ends_sentence(before):
        is_indented = line.startswith("  ") and not before.startswith(" ")
        return is_full and not is_indented and not _SECTION_NUMBER.match(line)
    # An abstract or a quotation has narrower margins than the rest.
    return is_full or _width(before) > 0.7 * margin or continues(before, line.strip())


def _joined(lines: list[str]) -> str:
    if len(lines) > 1 and _is_code(lines[0], lines[-1]):
        return "\n".join(line[4:] for line in lines)
    pieces = [lines[0].strip()]
    for line in map(str.strip, lines[1:]):
        is_tight = UNSPACED.match(line) or re.search(r"[a-z]-$", pieces[-1][-2:])
        pieces.append(line if is_tight else f" {line}")
    return "".join(pieces)


def _is_heading(line: str, *, is_first: bool) -> bool:
    is_sentence = re.search(r"[.。,;:][\"'”’)]*$|[다요]$" if not is_first else r"[.。,;:]$", line)
    is_short = 0 < count_words(line) <= (20 if is_first else 10)
    is_words = re.search(r"[A-Za-z]{3}|[^\W\da-zA-Zα-ωΑ-Ω_]{2}", line) and not re.search("[=−∑≤≥∈]", line)
    is_opening = not line[0].islower() and line[0] not in ",.;)" and not COMMENT.match(line)
    return bool(is_short and is_words and is_opening and not is_sentence and not URL.search(line))


def linked(text: str) -> str:
    pieces, end = [], 0
    for url in URL.finditer(text):
        pieces.append(f'{escape(text[end : url.start()])}<a href="{escape(url[0])}">{escape(url[0])}</a>')
        end = url.end()
    return "".join(pieces) + escape(text[end:])
