"""The rule that a figure from one of the post's tables stays with its own row."""

import re
from collections.abc import Iterator

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.figures import Figure, figures
from reread.graphs.checking.lexicon.words import content
from reread.graphs.values import Finding, found


def check_rows(case: Case) -> Iterator[Finding]:
    """Naming one row and giving another's figure takes only the post's words, so no other rule sees it."""
    stated = [f for f in figures(case.text, case.language) if f.count is None and not f.is_implied]
    stated = [figure for figure in stated if figure not in case.derived]
    if not stated:
        return
    for label, right, cell in _rival_cells(case):
        if any(figure.equals(own) for figure in stated for own in case.corpus.figures_in(right)):
            continue  # with the row's own figure beside it, the other is a comparison
        for figure in stated:
            is_in_cell = any(map(figure.equals, case.corpus.figures_in(cell)))
            if is_in_cell and not _is_said_of(label, figure, case):
                yield found("changed", figure.text, right)


def _rival_cells(case: Case) -> Iterator[tuple[set[str], str, str]]:
    """The label of the one row that the sentence names, a figure's cell in it, and another in that column."""
    said = set(content(case.text))
    for table in (block for block in case.corpus.blocks if block.kind == "table"):
        rows = [line.split(" | ") for line in table.text.splitlines()[1:]]
        named = [row for row in rows if re.search(r"[^\W\d]", row[0]) and set() < _label(row) <= said]
        if len(named) != 1:
            continue
        own, label = named[0], _label(named[0])
        for other in (row for row in rows if said.isdisjoint(_label(row) - label)):
            pairs = zip(own[1:], other[1:], strict=False)
            yield from ((label, right, cell) for right, cell in pairs if case.corpus.figures_in(right))


def _label(row: list[str]) -> set[str]:
    return set(content(row[0]))


def _is_said_of(label: set[str], figure: Figure, case: Case) -> bool:
    """Whether any sentence or row of the post has the two together."""
    return any(
        (figure.equals(given) or figure.rounds(given)) and label.issubset(content(passage.text))
        for given, passage in case.corpus.figures
    )
