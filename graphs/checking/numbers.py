"""The rule that a sentence's numbers, dates and versions are those of its evidence."""

import re
from collections.abc import Iterator

from reread.graphs.checking.case import Case, Fault
from reread.graphs.checking.figures import SPELLED_LANGUAGES, Figure, figures
from reread.graphs.checking.words import content
from reread.graphs.language import URL

_ALWAYS_A_COUNT = 4
_SEPARATOR = re.compile(r"[,;、·]| and | or |[와과] | 및 ")


def check_numbers(case: Case) -> Iterator[Fault]:
    addresses = [range(*address.span()) for address in URL.finditer(case.text)]
    claimed = [
        figure
        for figure in figures(case.text, case.language)
        if not figure.is_implied and not any(figure.start in address for address in addresses)
    ]
    if not claimed:
        return
    given = [figure for line in case.evidence for figure in case.source.figures_in(line)]
    for figure in claimed:
        if not any(figure.equals(other) or figure.rounds(other) for other in given):
            yield from _explain(figure, case)


def _explain(figure: Figure, case: Case) -> Iterator[Fault]:
    """Why a figure that the evidence lacks is there: misplaced, counted or invented."""
    lists = [case.source.by_block[block] for block in case.ids if _is_listing(case, block)]
    rival = _rival(figure, case)
    if not rival and figure.count in map(len, lists):
        return
    # Away from the evidence a bare 7 is no source for 7%.
    is_elsewhere = any(
        figure.equals(other) and (other.unit or not figure.unit or passage.block.kind == "table")
        for other, passage in case.source.figures
    )
    if rival:
        yield Fault(f"It says {figure.text} where the post says {rival.text}.", is_final=not is_elsewhere)
    elif is_elsewhere:
        if case.ids or not case.is_translation:
            yield Fault(f"The post has {figure.text}, but not in a passage about this.")
    elif figure.count is not None and figure.count <= _most_items(case):
        yield Fault(f"The post does not state the number {figure.text}; it may be a count of things listed.")
    else:
        # The post may spell it out in a language whose number words the rules do not know.
        may_be_spelled = case.source.language not in SPELLED_LANGUAGES and figure.readings[0].value <= 100
        is_final = not (case.is_translation and may_be_spelled)
        yield Fault(f"The post does not have the figure {figure.text}.", is_final)


def _rival(figure: Figure, case: Case) -> Figure | None:
    """A figure of the best passage that measures the same thing and that the sentence leaves out."""
    stated, counted = figures(case.text, case.language), _counted(figure, case.text)
    for passage in case.passages[:1] if counted else ():
        for other in figures(passage.text, case.source.language):
            is_left_out = not (other.is_implied or any(f.equals(other) or f.rounds(other) for f in stated))
            if is_left_out and counted == _counted(other, passage.text):
                return other
    return None


def _counted(figure: Figure, text: str) -> tuple[str, ...]:
    """What the figure measures: its unit's dimension, or the word after it."""
    if figure.unit:
        return (figure.unit.dimension,)
    following = re.match(r"[ -]?([^\W\d]+)", text[figure.end :])
    return content(following[1])[:1] if following else ()


def _is_listing(case: Case, block: str) -> bool:
    return case.source.article.by_id[block].kind == "list"


def _most_items(case: Case) -> int:
    """The most things that the sentence could have counted."""
    blocks = case.source.article.blocks
    introduced = [
        b
        for b in blocks
        if b.id in case.ids or any(lead.id in case.ids for lead in case.source.lead_ins[b.id])
    ]
    lines = [len(block.text.splitlines()) for block in introduced]
    series = [len(_SEPARATOR.findall(text)) + 1 for text in (case.text, *(p.text for p in case.passages))]
    headings = sum(block.kind == "heading" for block in blocks)
    return max(_ALWAYS_A_COUNT, len(case.ids), headings, *lines, *series)
