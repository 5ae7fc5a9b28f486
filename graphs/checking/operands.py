"""Finding the figures of the post that a sentence's own were worked out from."""

from dataclasses import replace

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.arithmetic import changes, working
from reread.graphs.checking.lexicon.figures import Figure, figures
from reread.graphs.checking.lexicon.units import UNITS

# Among many figures, some two give any result by chance.
_FEWEST_TRIED, _MOST_TRIED = 4, 8


def with_operands(case: Case) -> Case:
    """The case, knowing which of its figures are right arithmetic, and citing what they came from."""
    stated = [figure for figure in figures(case.text, case.language) if figure.unit or not figure.is_implied]
    given = [other for line in case.evidence for other in case.corpus.figures_in(line)] if stated else []
    if not (new := [figure for figure in stated if not any(_repeats(figure, other) for other in given)]):
        return case
    if any(passage.block.id in case.ids for _, passage in case.corpus.figures) and case.passages:
        return _derived(case, new)
    # A translation may share no word with its passage, but few passages state a change.
    for passage in dict.fromkeys(one for _, one in case.corpus.figures) if case.is_translation else ():
        if changes(passage.text, case.corpus.language):
            tried = _derived(replace(case, ids=[passage.block.id], passages=[passage]), new)
            if any(one.is_sure for one in tried.derived.values()):
                return tried
    return case


def _repeats(figure: Figure, given: Figure) -> bool:
    """The 200 of "from 200 to 600" is not that of "by 200%"."""
    is_relative = figure.unit in (UNITS["%"], UNITS["x"]) and not any(one.unit for one in given.readings)
    return (figure.equals(given) or figure.rounds(given)) and not is_relative


def _derived(case: Case, new: list[Figure]) -> Case:
    best = case.passages[0]
    near = sorted(
        (one for one in case.corpus.figures if one[1].block.id in case.ids and not one[0].is_implied),
        key=lambda one: (one[1] not in case.passages, abs(one[1].position - best.position)),
    )
    own = sum(passage in case.passages for _, passage in near)
    tried = sorted(near[: min(max(own, _FEWEST_TRIED), _MOST_TRIED)], key=lambda one: one[1].position)
    given = [figure for figure, _ in tried]
    known = {change for _, passage in tried for change in changes(passage.text, case.corpus.language)}
    derived = {one: way for one in new if (way := working(one, case.text, given, known))}
    sources = [
        passage for figure, passage in tried if any(figure in way.operands for way in derived.values())
    ]
    return replace(case, passages=list(dict.fromkeys([*case.passages, *sources])), derived=derived)
