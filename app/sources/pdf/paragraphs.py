"""Where the paragraphs of a PDF begin and end, across columns and pages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from reread.sources.line_breaks import continues, ends_sentence
from reread.sources.pdf.lines import Line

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
    current = last_body = None
    for column in columns:
        lines = [line for line in column.lines if _is_text(line)]
        for line, following in pairwise([*lines, *lines[-1:]]):
            # Footnotes and captions come between a paragraph and its rest in the next column.
            if last_body and last_body.column is not column and line.size == body_size:
                current = last_body
            if current and current.column is column:
                belongs = _is_close(current, line, leadings) and _runs_on(current, line, following)
            else:
                belongs = current is not None and _runs_over(current, line, column)
            if not (current and belongs):
                found.append(current := Paragraph(column.page, [], column))
            current.lines.append(line)
            current.column = column
            if line.size >= body_size:
                last_body = current
    return found


def _is_text(line: Line) -> bool:
    return bool(line.text.strip("\ufffd ")) and not _CONTENTS_LINE.search(line.text[-40:])


def _leadings(columns: list[Column], body_size: float) -> dict[float, float]:
    """For each size of type, the usual step from a line to the next one of the same sentence."""
    steps: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for column in columns:
        for above, line in pairwise(column.lines):
            if above.size == line.size and _is_open(above):
                steps[line.size][round(line.y - above.y)] += len(above.text)
    usual = {size: counts.most_common(1)[0][0] / size for size, counts in steps.items()}
    # Headings seldom wrap, so the usual step between two of them says little.
    loosest = min(max(1.4, usual.get(body_size, 0)), 2.6)
    return {size: size * min(step, loosest) for size, step in usual.items()}


def _is_close(paragraph: Paragraph, line: Line, leadings: dict[float, float]) -> bool:
    last = paragraph.lines[-1]
    usual = leadings.get(last.size, 1.5 * last.size)
    if paragraph.lines[0].is_monospaced and line.is_monospaced:
        return line.y - last.y < 5 * line.size  # a listing has blank lines
    # An emoji or a formula makes its line taller.
    is_full = _is_open(last) and _fill(last, line, paragraph.column.right) > 1
    slack = 1.6 if is_full and line.text[0].islower() else 1.15
    return _is_same_size(paragraph, line) and line.y - last.y <= slack * usual + 1


def _runs_on(paragraph: Paragraph, line: Line, following: Line) -> bool:
    """Whether `line` belongs to the paragraph just above it. Mostly, it does if the last line was full."""
    first, last, column = paragraph.lines[0], paragraph.lines[-1], paragraph.column
    if first.is_monospaced or (last.has_cells and line.has_cells):
        return first.is_monospaced and line.is_monospaced
    # An abstract or a quotation has narrower margins than the rest.
    is_inset = last.left > column.left + last.size and len(paragraph.lines) > 1
    margin = max(each.right for each in (*paragraph.lines[-2:], line)) if is_inset else column.right
    fill = _fill(last, line, margin)
    if ITEM.match(line.text):
        # A dash, or a number that ends a sentence, may start a line by chance.
        is_ambiguous = line.text[0] in "-–" or line.text[0].isdigit()
        return is_ambiguous and _is_open(last) and fill > 0.97 and not ITEM.match(first.text)
    if (line.is_bold, line.is_monospaced) != (first.is_bold, first.is_monospaced):
        return _is_open(last) and fill > 0.95
    if _is_open(last):
        is_centred = line.left != last.left and abs(line.left + line.right - last.left - last.right) < 4
        return fill > 0.75 or (is_centred and line.is_bold) or continues(last.text.rstrip(), line.text)
    shift = (line.left - last.left) / line.size
    if ITEM.match(last.text):
        return fill > 0.93 and shift > 0.5
    is_indented = shift > 0.5 and following.left < line.left - 0.5 * line.size
    is_outdented = shift < -0.5 and len(paragraph.lines) > 1
    return fill > 0.93 and not (is_indented or is_outdented)


def _runs_over(paragraph: Paragraph, line: Line, column: Column) -> bool:
    """Whether `line`, in a later column, belongs to the paragraph that ended the one before."""
    first, last = paragraph.lines[0], paragraph.lines[-1]
    is_alike = (line.is_bold, line.is_monospaced) == (first.is_bold, first.is_monospaced)
    if not (is_alike and _is_same_size(paragraph, line)) or ITEM.match(line.text):
        return False
    if line.is_monospaced:
        return True
    if _is_open(last):
        is_full = len(paragraph.column.lines) > 1 and _fill(last, line, paragraph.column.right) > 0.85
        return is_full or continues(last.text.rstrip(), line.text)
    # After a full stop, only justified text shows that there is more.
    is_justified = len(paragraph.lines) > 1 and abs(last.right - paragraph.lines[-2].right) < 0.5
    return is_justified and line.left < column.left + 0.5 * line.size


def _is_open(line: Line) -> bool:
    return not ends_sentence(line.text.rstrip())


def _is_same_size(paragraph: Paragraph, line: Line) -> bool:
    """As its first line or its last, since one that is mostly code is often set smaller."""
    return any(abs(line.size - paragraph.lines[at].size) < 0.06 * line.size for at in (0, -1))


def _fill(line: Line, following: Line, margin: float) -> float:
    """How much of the room up to `margin` a line would take with the next word added."""
    word = len(following.text.split(" ", 1)[0]) if " " in following.text or following.text.isascii() else 1
    return (line.width + (word + 1) * following.width / len(following.text)) / max(margin - line.left, 1)
