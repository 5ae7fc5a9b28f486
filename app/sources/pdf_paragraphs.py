"""Where the paragraphs of a PDF begin and end, across columns and pages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from reread.sources.lines import continues, ends_sentence
from reread.sources.pdf_lines import Line

ITEM = re.compile(r"(?:[•·▪◦●○■‣\uf0a7\uf0b7] ?|[-*–] |(\d{1,3})[.)] )(?=\S)")
_CONTENTS_LINE = re.compile(r"(?:\. ?){6}\d+ ?$")


@dataclass(eq=False)
class Column:
    page: int
    lines: list[Line]

    def __post_init__(self) -> None:
        self.left = min(line.left for line in self.lines)
        # A few long addresses or listings may stick out.
        self.right = sorted(line.right for line in self.lines)[len(self.lines) * 9 // 10]


@dataclass
class Paragraph:
    page: int
    """Where it starts."""
    lines: list[Line]
    column: Column
    """Where it ends."""


def paragraphs(columns: list[Column], body_size: float) -> list[Paragraph]:
    leadings = _leadings(columns, body_size)
    found: list[Paragraph] = []
    last_body = None
    for column in columns:
        lines = [line for line in column.lines if not _CONTENTS_LINE.search(line.text[-40:])]
        for line, following in pairwise([*lines, *lines[-1:]]):
            current = found[-1] if found else None
            # Footnotes and captions come between a paragraph and its rest in the next column.
            if last_body and last_body.column is not column and line.size == body_size:
                current = last_body
            if current and (
                _runs_on(current, line, following, leadings)
                if current.column is column
                else _runs_over(current, line, column)
            ):
                current.lines.append(line)
                current.column = column
            else:
                found.append(current := Paragraph(column.page, [line], column))
            if line.size >= body_size:
                last_body = current
    return found


def _leadings(columns: list[Column], body_size: float) -> dict[float, float]:
    """For each size of type, the usual step from a line to the next one of the same sentence."""
    steps: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for column in columns:
        for above, line in pairwise(column.lines):
            if above.size == line.size and not ends_sentence(above.text.rstrip()):
                steps[line.size][round(line.y - above.y)] += len(above.text)
    usual = {size: counts.most_common(1)[0][0] / size for size, counts in steps.items()}
    # Headings seldom wrap, so the usual step between two of them says little.
    loosest = min(max(1.4, usual.get(body_size, 0)), 2.6)
    return {size: size * min(step, loosest) for size, step in usual.items()}


def _runs_on(paragraph: Paragraph, line: Line, following: Line, leadings: dict[float, float]) -> bool:
    """Whether `line` belongs to the paragraph above it."""
    first, last, column = paragraph.lines[0], paragraph.lines[-1], paragraph.column
    if first.is_monospaced and line.is_monospaced:
        return line.y - last.y < 5 * line.size
    step = line.y - last.y
    if not _is_same_size(first, line, last) or step > 1.15 * leadings.get(last.size, 1.5 * last.size) + 1:
        return False
    # An abstract or a quotation has narrower margins than the rest.
    is_inset = last.left > column.left + last.size and len(paragraph.lines) > 1
    margin = max(each.right for each in (*paragraph.lines[-2:], line, following)) if is_inset else column.right
    is_open = not ends_sentence(last.text.rstrip())
    if ITEM.match(line.text):
        # "in 38. Then" and "- or so" may start a line by chance, but only after a full one.
        return is_open and _fill(last, line, margin) > 0.97 and not ITEM.match(first.text) and line.text[0] in "-*–0123456789"
    if (line.is_bold, line.is_monospaced) != (first.is_bold, first.is_monospaced):
        return is_open and _fill(last, line, margin) > 0.95 and not first.is_monospaced
    if is_open:
        is_headline = line.is_bold and abs(line.left + line.right - last.left - last.right) < 4 and line.left != last.left
        return is_headline or _fill(last, line, margin) > 0.75 or continues(last.text.rstrip(), line.text)
    is_indented = line.left > last.left + 0.5 * line.size and following.left < line.left - 0.5 * line.size
    is_outdented = line.left < last.left - 0.5 * line.size and len(paragraph.lines) > 1
    is_hanging = bool(ITEM.match(last.text))
    if is_hanging and line.left < last.left + 0.5 * line.size:
        return False
    return _fill(last, line, margin) > 0.93 and not is_outdented and (is_hanging or not is_indented)


def _runs_over(paragraph: Paragraph, line: Line, column: Column) -> bool:
    """Whether `line`, in a later column, belongs to the paragraph that ended the one before."""
    first, last = paragraph.lines[0], paragraph.lines[-1]
    is_alike = (line.is_bold, line.is_monospaced) == (first.is_bold, first.is_monospaced)
    if not (is_alike and _is_same_size(first, line, last)) or ITEM.match(line.text):
        return False
    if line.is_monospaced:
        return True
    if not ends_sentence(last.text.rstrip()):
        is_full = len(paragraph.column.lines) > 1 and _fill(last, line, paragraph.column.right) > 0.85
        return is_full or continues(last.text.rstrip(), line.text)
    # After a full stop, only justified text shows that there is more.
    is_justified = len(paragraph.lines) > 1 and abs(last.right - paragraph.lines[-2].right) < 0.5
    return is_justified and line.left < column.left + 0.5 * line.size


def _is_same_size(first: Line, line: Line, last: Line) -> bool:
    """A line that is mostly code is often set smaller than the rest of its paragraph."""
    return abs(line.size - first.size) < 0.06 * first.size or abs(line.size - last.size) < 0.06 * last.size


def _fill(line: Line, following: Line, margin: float) -> float:
    """How much of the room up to `margin` a line would take with the next word added."""
    word = len(following.text.split(" ", 1)[0]) if " " in following.text or following.text.isascii() else 1
    return (line.width + (word + 1) * following.width / len(following.text)) / max(margin - line.left, 1)
