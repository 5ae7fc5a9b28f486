"""A line of a PDF: its text, its place and its type."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

WORD_GAP = 0.14
"""The narrowest space, as a share of the type's size."""


@dataclass(slots=True)
class Line:
    """Text on one baseline. As a page is first read, a gap that may be a gutter ends it."""

    text: str
    left: float
    right: float
    y: float
    """Of the baseline, down from the top of the page, in points like the other measures."""
    size: float
    is_bold: bool
    pitch: float
    """The width of a character if it is monospaced, and otherwise 0."""
    order: int
    """When it was drawn."""
    is_in_margin: bool
    """Whether it is near the top or the bottom of the page."""
    has_cells: bool = False
    """Whether it has gaps as wide as those in a row of a table."""

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_monospaced(self) -> bool:
        return self.pitch > 0


def rows(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines that stand side by side, from the top down and from left to right."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if found and line.y - found[-1][0].y < 0.5 * min(line.size, found[-1][0].size) + 1:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]


def merged(row: list[Line]) -> Line:
    main = max(row, key=lambda line: len(line.text))
    is_monospaced = row[0].is_monospaced and all(
        each.is_monospaced or not each.text.isascii() for each in row
    )
    pieces = [row[0].text]
    for before, line in pairwise(row):
        gap = line.left - before.right
        spaces = max(1, min(round(gap / row[0].pitch), 80)) if is_monospaced else 1
        is_tight = gap < WORD_GAP * main.size and not before.text.endswith(" ")
        pieces[-1] = pieces[-1].rstrip()
        pieces.append(line.text if is_tight else " " * spaces + line.text)
    return replace(
        main,
        text="".join(pieces),
        left=row[0].left,
        right=max(line.right for line in row),
        has_cells=any(line.left - before.right > 2.5 * main.size for before, line in pairwise(row)),
        is_bold=all(line.is_bold for line in row),
        pitch=row[0].pitch * is_monospaced,
    )


def body_size(lines: Iterable[Line]) -> float:
    """The size that most of the prose is set in."""
    sizes: Counter[tuple[bool, float]] = Counter()
    for line in lines:
        sizes[line.is_monospaced, line.size] += len(line.text)
    return max(sizes, key=lambda style: sizes[style] / (10 if style[0] else 1), default=(False, 0))[1]
