"""A model points at lines of a listing by copying them. What is shown is the post's own, never the copy."""

from collections.abc import Iterable

from reread.graphs.values import Block, Element


def excerpt(copied: str, materials: Iterable[Block]) -> Element | None:
    """The first place where a listing has just these lines in a row, whatever their spacing."""
    wanted = [*_lines(copied).values()]
    for block in (block for block in materials if block.kind == "code" and wanted):
        lines = _lines(block.text)
        numbers, texts = [*lines], [*lines.values()]
        for at in range(len(texts)):
            if texts[at : at + len(wanted)] == wanted:
                return Element(
                    kind="material", ids=[block.id], lines=[numbers[at], numbers[at + len(wanted) - 1]]
                )
    return None


def _lines(code: str) -> dict[int, list[str]]:
    return {number: line.split() for number, line in enumerate(code.split("\n"), 1) if line.strip()}
