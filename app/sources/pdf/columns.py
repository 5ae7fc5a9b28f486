"""The columns of a PDF's page in reading order, whatever order they were drawn in."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby

from reread.sources.pdf.lines import Line, merged, rows

_MOST_EDGES = 8
_RUNNING_TEXT = re.compile(r"^[a-z]|[^\W\d][.!?]['\"’”)]?(?: |$)|。")


def columns(page: list[Line]) -> list[list[Line]]:
    """Text that spans the page, such as a title, is a column of its own."""
    edges: Counter[int] = Counter()
    for line in page:
        edges[round(line.left)] += len(line.text)
    parts = [page] if page else []
    # A gutter lies just before a place where much text starts, and few lines cross it.
    gutters = [edge - 2 for edge, _ in edges.most_common(_MOST_EDGES)]
    for gutter in sorted(gutters, key=lambda x: (sum(line.left < x < line.right for line in page), x)):
        parts = [column for part in parts for column in _split(part, gutter)]
    return [[merged(row) for row in rows(part)] for part in parts]


def _split(part: list[Line], gutter: float) -> Iterator[list[Line]]:
    whole: list[Line] = []
    for band in _bands(part, gutter):
        left = [line for line in band if line.right <= gutter]
        right = [line for line in band if line.left >= gutter]
        is_at_edge = any(line.left < gutter + 3 * line.size for line in right)
        if is_at_edge and len(left) + len(right) == len(band) and _are_columns(left, right):
            yield from filter(None, (whole, left, right))
            whole = []
        else:
            whole += band
    if whole:
        yield whole


def _bands(part: list[Line], gutter: float) -> Iterator[list[Line]]:
    """Stretches of the page from the top down. Columns end at anything that spans them."""
    for _, group in groupby(rows(part), lambda row: any(line.left < gutter < line.right for line in row)):
        stretch = list(group)
        firsts = list(accumulate((min(line.order for line in row) for row in reversed(stretch)), min))[::-1]
        band: list[Line] = []
        last, alone = -1, -math.inf
        for at, row in enumerate(stretch):
            # Two columns may have a gap at the same height by chance, but then they were drawn through it.
            # Nor does a gap count that is far below the end of a short second column.
            if band and last < firsts[at] and alone < 4 and _is_interruption(stretch[at - 1], row):
                yield band
                band, alone = [], -math.inf
            band += row
            last = max(last, *(line.order for line in row))
            alone = 0 if row[-1].left >= gutter else alone + 1
        yield band


def _is_interruption(above: list[Line], row: list[Line]) -> bool:
    """Whether there is room for a figure between two rows, or one is a heading too short to cross."""
    before, line = above[0], row[0]
    gap = (line.y - before.y) / min(before.size, line.size)
    is_other_style = (line.size, line.is_bold) != (before.size, before.is_bold)
    return gap > 4 or (gap > 1.8 and is_other_style and 1 in (len(above), len(row)))


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """The cells of a table and the numbers of a list also stand beside a gutter, but are read across it."""
    if not (any(line.width > 8 * line.size for line in left) and len(rows(left + right)) > 1):
        return False
    is_drawn_in_turn = max(line.order for line in left) < min(line.order for line in right)
    starts_beside = min(line.y for line in right) < max(line.y + 1 for line in left)
    return starts_beside and (is_drawn_in_turn or (_is_prose(left) and _is_prose(right)))


def _is_prose(lines: list[Line]) -> bool:
    wide = [line.text for line in lines if line.width > 8 * line.size]
    is_mostly_wide = sum(map(len, wide)) > 0.7 * sum(len(line.text) for line in lines)
    return is_mostly_wide and any(_RUNNING_TEXT.search(line.text) for line in lines)
