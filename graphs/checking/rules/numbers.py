"""The rule that a sentence's numbers, dates and versions are those of its evidence."""

import re
from collections.abc import Iterator

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.arithmetic import changes, ratio
from reread.graphs.checking.lexicon.figures import SPELLED_LANGUAGES, Figure, figures
from reread.graphs.checking.lexicon.words import content
from reread.graphs.text import URL
from reread.graphs.values import Block, Finding, found

_ALWAYS_A_COUNT = 4
_KINDS = re.compile(
    r"(?i) ?(?:가지|단계)|(?:[ -]\w+){0,2}[ -](?:way|step|tip|reason|lesson|part|section|rule|approach|method"
    r"|technique|strateg|trend|type|kind|principle|pattern|practice|mistake|topic|option|stage|tool)"
)
_MULTIPLES = {"halv": 2, "doubl": 2, "tripl": 3, "quadrupl": 4}
_MULTIPLE = re.compile(rf"(?<!than )(?<!least )\b(?P<stem>{'|'.join(_MULTIPLES)})e[sd]\b")
_SEPARATOR = re.compile(r",? and |,? or |,(?!\d)|[;、·]|[와과] | 및 ")


def check_numbers(case: Case) -> Iterator[Finding]:
    addresses = [range(*address.span()) for address in URL.finditer(case.text)]
    claimed = [
        figure
        for figure in figures(case.text, case.language)
        if not (figure.is_implied or figure in case.derived)
        and not any(figure.start in address for address in addresses)
    ]
    for figure, working in case.derived.items():
        if not working.is_sure:
            yield found("computed_figure", figure.text, working.text)
    if not claimed:
        return
    given = [(figure, line) for line in case.evidence for figure in case.corpus.figures_in(line)]
    for figure in claimed:
        lines = [line for other, line in given if figure.equals(other) or figure.rounds(other)]
        if not lines:
            yield from _explain(figure, case)
        elif (
            (rival := _rival(figure, case)) and not case.is_translation and _are_beside_the_point(lines, case)
        ):
            yield found("changed", figure.text, rival.text)


def check_changes(case: Case) -> Iterator[Finding]:
    """From 180 to 45 is not from 45 to 180, and it is not "halved"."""
    given = [change for one in case.passages for change in changes(one.text, case.corpus.language)]
    for old, new in given:
        for start, end in changes(case.text, case.language):
            if start.equals(new) and end.equals(old) and not start.equals(old):
                yield found("swapped", old.text, new.text)
    if (word := _MULTIPLE.search(case.text)) and given and word["stem"] not in " ".join(case.evidence):
        times = _MULTIPLES[word["stem"]]
        if not any(0.85 * times <= ratio(change) <= 1.2 * times or not ratio(change) for change in given):
            yield found("changed", word[0], " → ".join(figure.text for figure in given[0]))


def _are_beside_the_point(lines: list[str], case: Case) -> bool:
    """Whether the lines that have a figure share nothing with the sentence that its best passage lacks."""
    best = case.passages[0].text
    rest = set(content(case.text)).difference(content(best))
    return best not in lines and all(rest.isdisjoint(content(line)) for line in lines)


def _explain(figure: Figure, case: Case) -> Iterator[Finding]:
    """Why a figure that the evidence lacks is there: misplaced, counted or invented."""
    rival = _rival(figure, case)
    if not rival and figure.count in _listed(figure, case):
        return
    # Away from the evidence a bare 7 is no source for 7%.
    is_elsewhere = any(
        figure.equals(other) and (other.unit or not figure.unit or passage.block.kind == "table")
        for other, passage in case.corpus.figures
        if not other.is_implied or figure.unit
    )
    if rival:
        yield found("changed", figure.text, rival.text, is_final=not is_elsewhere)
    elif is_elsewhere:
        if case.ids or not case.is_translation:
            yield found("misplaced_figure", figure.text)
    elif figure.count is not None and figure.count <= _most_items(figure, case):
        yield found("counted_figure", figure.text)
    else:
        # The post may spell it out in a language whose number words the rules do not know.
        may_be_spelled = case.corpus.language not in SPELLED_LANGUAGES and figure.readings[0].value <= 100
        is_final = not (case.is_translation and may_be_spelled)
        yield found("new_figure", figure.text, is_final=is_final)


def _rival(figure: Figure, case: Case) -> Figure | None:
    """A figure of the best passage that measures the same thing and that the sentence leaves out."""
    stated, counted = figures(case.text, case.language), _counted(figure, case.text)
    for passage in case.passages[:1] if counted else ():
        for other in figures(passage.text, case.corpus.language):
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


def _listed(figure: Figure, case: Case) -> list[int]:
    """The lengths of the evidence's lists, and of the sentence's own after "three ways"."""
    lengths = [len(block.text.splitlines()) for block in _introduced(case) if block.kind == "list"]
    if _KINDS.match(case.text, figure.end):
        lengths.append(len(_SEPARATOR.findall(case.text)) + 1)
    return lengths


def _introduced(case: Case) -> list[Block]:
    """The evidence blocks, and those that they are the heading or lead-in of."""
    corpus = case.corpus
    return [b for b in corpus.blocks if any(one.id in case.ids for one in (b, *corpus.lead_ins[b.id]))]


def _most_items(figure: Figure, case: Case) -> int:
    """The most things that the figure could be a count of."""
    lines = [len(block.text.splitlines()) for block in _introduced(case)]
    series = [len(_SEPARATOR.findall(text)) + 1 for text in (case.text, *(p.text for p in case.passages))]
    counts_sections = _KINDS.match(case.text, figure.end)
    sections = sum(block.kind == "heading" for block in case.corpus.blocks) if counts_sections else 0
    return max(_ALWAYS_A_COUNT, len(case.ids), sections, *lines, *series)
