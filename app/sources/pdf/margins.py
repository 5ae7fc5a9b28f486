"""The headers, footers and page numbers of a PDF, which are not part of its text."""

import re
from collections import defaultdict
from itertools import takewhile

from reread.sources.pdf.lines import Line, body_size, merged, rows

_MOST_ROWS = 5
_PAGE_NUMBER = re.compile(
    r"(?i:page |p\. ?|페이지 ?)?[-–—\[( ]*(?:\d{1,3}|(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3}))"
    r"(?: ?(?:/|of) ?\d{1,4})?(?: ?(?:쪽|페이지))?[-–—\]) ]*"
)

_Row = list[Line]


def without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    body = body_size(line for page in pages for line in page)
    remaining = [rows(page) for page in pages]
    for _ in ("top", "bottom"):
        edge = _Edge(remaining, body)
        remaining = [page[edge.depth(number) :][::-1] for number, page in enumerate(remaining)]
    return [[line for row in page for line in row] for page in remaining]


class _Edge:
    """The top or the bottom of every page, each given as its rows from that edge inward."""

    def __init__(self, pages: list[list[_Row]], body: float) -> None:
        self._pages, self._body = pages, body
        self._most_pages = max(2, sum(map(bool, pages)) / 2)
        self._seen: defaultdict[object, set[int]] = defaultdict(set)
        for number, page in enumerate(pages):
            for line in (line for row in page[: _MOST_ROWS + 1] for line in row):
                for shape in self._shapes(line, number):
                    self._seen[shape].add(number)
        self._places = {
            _place(row) for number, page in enumerate(pages) for row in page[: self._repeated(number)]
        }

    def depth(self, number: int) -> int:
        """How many rows of a page are running lines."""
        page = self._pages[number]
        # A header that names the section may be on one page only, but it is where the others are.
        placed = len(list(takewhile(lambda row: _place(row) in self._places, page[:_MOST_ROWS])))
        is_numbered = page[1:] and _is_page_number(page[0], self._body)
        return max(self._repeated(number), _before_gap(page, placed), bool(is_numbered))

    def _repeated(self, number: int) -> int:
        page = self._pages[number]
        nearby = {number - 2, number - 1, number + 1, number + 2}  # odd and even pages may differ
        # Rows that a nearby page repeats need a gap after them. Those that most pages repeat do not.
        now_and_then = nearly_always = 0
        for at, row in enumerate(takewhile(lambda row: row[0].is_in_margin, page[: _MOST_ROWS + 1])):
            seen = [[self._seen[shape] for shape in self._shapes(line, number)] for line in row]
            is_repeated = any(nearby & pages for line in seen for pages in line)
            if not (is_repeated or _is_page_number(row, self._body)):
                break
            now_and_then = at + 1
            is_usual = all(any(len(pages) > self._most_pages for pages in line) for line in seen)
            nearly_always += is_usual and nearly_always == at
        # Repetition that runs on into the page is the text's own.
        is_bounded = nearly_always < min(_MOST_ROWS, len(page)) and (
            nearly_always == now_and_then or nearly_always < 3
        )
        return max(_before_gap(page, now_and_then), nearly_always if is_bounded else 0)

    def _shapes(self, line: Line, number: int) -> list[object]:
        """One of these is the same for two lines that differ only in their page's number."""
        text = line.text.strip()
        texts: list[object] = [text]
        # "Step 2" on the second page is a heading, if it looks like one.
        if len(text) < 200 and (line.size, line.is_bold) <= (self._body, False):
            texts += [
                (text[: found.start()], int(found[0]) - number, text[found.end() :])
                for found in re.finditer(r"\d+", text)
            ]
        return [(each, round(line.y / 4), line.size) for each in texts]


def _place(row: _Row) -> tuple[int, float]:
    return round(row[0].y), row[0].size


def _is_page_number(row: _Row, body: float) -> bool:
    return row[0].size < 1.3 * body and bool(_PAGE_NUMBER.fullmatch(merged(row).text[:40]))


def _before_gap(page: list[_Row], most: int) -> int:
    """The most rows, up to `most`, that white space sets apart from the rest of the page."""
    for count in range(min(most, len(page) - 1), 0, -1):
        outer, inner = page[count - 1][0], page[count][0]
        if abs(inner.y - outer.y) > 1.8 * outer.size:
            return count
    return 0
