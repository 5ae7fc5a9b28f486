"""The paragraphs of a PDF as headings, lists, listings and prose, judged by how they are set."""

import re
from html import escape
from itertools import groupby, pairwise

from reread.graphs.text import URL, count_words
from reread.graphs.values import Block
from reread.sources import markup
from reread.sources.formats.plain import linked
from reread.sources.pdf.lines import Line
from reread.sources.pdf.paragraphs import ITEM, Paragraph
from reread.sources.pdf.words import Spelling

_SECTION_NUMBER = re.compile(r"\d{1,2}((?:\.\d{1,2}){0,4})\.? ")
_LABEL = re.compile(r"(?i)[\[<]?(?:fig(?:ure|\.)|table|listing|그림|표) ?\d")
_WORDS = re.compile(r"[A-Za-z]\w[A-Za-z]|[^\W\da-zA-Zα-ωΑ-Ω_]{2}|[가-힣㐀-鿿]")

_Style = tuple[float, bool, int]
"""Sorts from the highest heading to the lowest."""


def to_blocks(paragraphs: list[Paragraph], body_size: float) -> list[Block]:
    spelling = Spelling([each.lines for each in paragraphs if not each.lines[0].is_monospaced])
    prose = [spelling.joined(each.lines) for each in paragraphs]
    levels = _levels(_heading_styles(paragraphs, prose, body_size))
    blocks: list[Block] = []
    for page, group in groupby(enumerate(paragraphs), lambda pair: pair[1].page):
        html, lists = [], _Lists()
        for at, paragraph in group:
            first, text = paragraph.lines[0], prose[at]
            if at in levels:
                html += [lists.close(), f"<h{levels[at]}>{escape(text)}</h{levels[at]}>"]
            elif first.is_monospaced:
                html += [lists.close(), f"<pre>{escape(_listing(paragraph.lines))}</pre>"]
            elif item := ITEM.match(text):
                html += [lists.open_item(item[1], first.left), linked(text[item.end() :])]
            else:
                html += [lists.close(), f"<p>{linked(text)}</p>"]
        blocks += (block.but(page=page) for block in markup.to_blocks(markup.parse("".join(html))))
    return blocks


def _heading_styles(paragraphs: list[Paragraph], texts: list[str], body_size: float) -> dict[int, _Style]:
    """By the heading's position among the paragraphs. The last one has nothing to head."""
    lines = {at: each.lines[0] for at, each in enumerate(paragraphs[:-1]) if not each.lines[0].has_cells}
    headings = {at for at, line in lines.items() if _stands_out(texts[at], line, body_size)}
    if headings <= {0}:
        # With one type for everything, a heading is a short line that stands before a paragraph.
        headings |= {
            at
            for at, line in lines.items()
            if not (line.is_monospaced or ITEM.match(texts[at]))
            and _reads_as_heading(texts[at], most_words=10)
            and count_words(texts[at + 1]) > 15
        }
    return {at: _style(texts[at], lines[at]) for at in sorted(headings)}


def _style(text: str, line: Line) -> _Style:
    number = _SECTION_NUMBER.match(text)
    return -round(line.size), not line.is_bold, number[1].count(".") if number else 0


def _levels(styles: dict[int, _Style]) -> dict[int, int]:
    """A heading is one level below the last that was set more strongly. Only the title has level 1."""
    strongest = min(styles.values(), default=None)
    titles = [at for at, style in styles.items() if style == strongest]
    levels: dict[int, int] = {}
    above: list[_Style] = []
    for at, style in styles.items():
        if titles == [at] and at < 4:
            levels[at], above = 1, []
        else:
            above = [*(each for each in above if each < style), style]
            levels[at] = min(len(above) + 1, 6)
    return levels


def _stands_out(text: str, line: Line, body_size: float) -> bool:
    if line.size > 1.4 * body_size or (line.size > 1.1 * body_size and line.is_bold):
        return bool(_WORDS.search(text)) and count_words(text) <= 25
    if line.is_monospaced or (ITEM.match(text) and not _SECTION_NUMBER.match(text)):
        return False
    is_strong = line.size > 1.1 * body_size or (line.is_bold and line.size > 0.95 * body_size)
    return is_strong and _reads_as_heading(text, most_words=15)


def _reads_as_heading(text: str, most_words: int) -> bool:
    is_sentence = re.search(r"[.。,;:][\"'”’)]*$|니다$", text[-8:]) or text[:1].islower()
    is_other = re.search("[=−∑≤≥∈]", text) or URL.search(text) or _LABEL.match(text)
    return count_words(text) <= most_words and bool(_WORDS.search(text)) and not (is_sentence or is_other)


def _listing(lines: list[Line]) -> str:
    """With the indentation and blank lines that the page shows as distances."""
    steps = [line.y - above.y for above, line in pairwise(lines)]
    leading = max(min((step for step in steps if step > 0), default=0), lines[0].size)
    # Where the listing goes on in another column, its margin moves.
    parts = [[lines[0]]]
    for step, line in zip(steps, lines[1:], strict=True):
        if step <= 0:
            parts.append([])
        parts[-1].append(line)
    text = []
    for part in parts:
        margin = min(line.left for line in part)
        for above, line in pairwise([part[0], *part]):
            blank = min(round((line.y - above.y) / leading) - 1, 2)
            indent = min(round((line.left - margin) / line.pitch), 80)
            text.append("\n" * blank + " " * indent + line.text.rstrip())
    return "\n".join(text)


class _Lists:
    """The lists that are open, from the outermost. An item that starts further right opens one more."""

    def __init__(self) -> None:
        self._open: list[tuple[str, float]] = []

    def open_item(self, number: str | None, left: float) -> str:
        tag, html = "ol" if number else "ul", ""
        while self._open and (
            left < self._open[-1][1] - 8 or (left < self._open[-1][1] + 8 and tag != self._open[-1][0])
        ):
            html += f"</li></{self._open.pop()[0]}>"
        if self._open and not (8 < left - self._open[-1][1] < 60 and len(self._open) < 6):
            return f"{html}</li><li>"
        self._open.append((tag, left))
        return f"{html}<{tag} start={number or 1}><li>"

    def close(self) -> str:
        closing, self._open = self._open, []
        return "".join(f"</li></{tag}>" for tag, _ in reversed(closing))
