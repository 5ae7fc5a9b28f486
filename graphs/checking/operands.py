"""Finding the figures of the post that a sentence's own were worked out from."""

from dataclasses import replace

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.arithmetic import operands
from reread.graphs.checking.lexicon.figures import figures

# Among many figures, some two give any result by chance.
_FEWEST_TRIED, _MOST_TRIED = 4, 8


def with_operands(case: Case) -> Case:
    """The case, knowing which of its figures are right arithmetic, and citing what they came from."""
    stated = [figure for figure in figures(case.text, case.language) if not figure.is_implied]
    given = [other for line in case.evidence for other in case.corpus.figures_in(line)] if stated else []
    new = [one for one in stated if not any(one.equals(other) or one.rounds(other) for other in given)]
    if not (new and case.passages):
        return case
    best = case.passages[0]
    near = sorted(
        (one for one in case.corpus.figures if one[1].block.id in case.ids and not one[0].is_implied),
        key=lambda one: (one[1] not in case.passages, abs(one[1].position - best.position)),
    )
    own = sum(passage in case.passages for _, passage in near)
    tried = sorted(near[: min(max(own, _FEWEST_TRIED), _MOST_TRIED)], key=lambda one: one[1].position)
    derived = {
        one: used for one in new if (used := operands(one, case.text, [figure for figure, _ in tried]))
    }
    sources = [passage for figure, passage in tried if any(figure in used for used in derived.values())]
    passages = list(dict.fromkeys([*case.passages, *sources]))
    return replace(case, passages=passages, derived=derived)
