"""What the entailment model reads. Its time grows with the length, so the short text comes first."""

from collections.abc import Iterable, Sequence

from reread.graphs.checking.case import Case
from reread.graphs.checking.corpus import Passage
from reread.graphs.values import row_text

_WIDE, _WIDE_ACROSS = 1100, 700
"""Characters. The multilingual model loses its way sooner."""


def close_premise(case: Case, nearest: Sequence[Passage]) -> str:
    """The sentence's own passages. `nearest` are those that were found for it by meaning, if any were."""
    return _in_order([*case.passages, *nearest[:3]]) + _results(case)


def wide_premise(case: Case, nearest: Sequence[Passage]) -> str:
    """With their neighbours, which say who "he" is, and other passages on the same matter."""
    every, own = case.corpus.passages, case.passages
    before = [every[one.position - 1] for one in own if one.position]
    after = [every[one.position + 1] for one in own if one.position + 1 < len(every)]
    if nearest:
        beside = [one for one in (before[:1] + after[:1]) if one.block is own[0].block]
        wanted = [*nearest[:2], *beside, *nearest[2:4]]
    else:
        alike = case.corpus.search(case.text, 8)
        wanted = [*alike[:3], *before[:1], *after[:1], *before, *alike, *after, every[0]]
    chosen = list(own)
    room = (_WIDE_ACROSS if case.is_translation else _WIDE) - sum(len(one.text) for one in own)
    for passage in wanted:
        if passage not in chosen and len(passage.text) <= room:
            chosen.append(passage)
            room -= len(passage.text)
    return _in_order(chosen) + _results(case)


def _results(case: Case) -> str:
    """The model can do no arithmetic, so it is told what code has verified."""
    return "".join(f" That is {figure.text}." for figure in case.derived)


def _in_order(passages: Iterable[Passage]) -> str:
    return " ".join(map(_statement, sorted(set(passages), key=lambda passage: passage.position)))


def _statement(passage: Passage) -> str:
    """A row means nothing without its header, and a heading or an item would run into what follows."""
    text = passage.text
    if passage.block.kind == "table" and passage.start:
        header, cells = passage.block.text.partition("\n")[0].split(" | "), text.split(" | ")
        text = row_text(header, cells) if len(header) == len(cells) else text
    return f"{text}." if text[-1].isalnum() else text
