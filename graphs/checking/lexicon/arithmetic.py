"""Whether a figure is rightly worked out from others. The words beside it say which sum to try."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from reread.graphs.checking.lexicon.figures import Figure, Reading
from reread.graphs.checking.lexicon.units import MONTH, UNITS
from reread.graphs.checking.lexicon.words import FALLING, RISING

_REACH = 40  # characters on either side
_TOTAL = re.compile(
    r"(?i)\b(?:total\w*|(?:al)?together|combined|in all|sum|adds? up|overall)\b|총|합[쳐치계해하]|모두"
)
_SMALLER = re.compile(
    rf"(?i)(?<![a-z])(?:{FALLING}|less|fewer|small\w+|shorter|cheaper|sav\w+|단축|절감|절약|적[다게은])"
)
_LARGER = re.compile(
    rf"(?i)(?<![a-z])(?:{RISING}|more(?! than \S*\d)|larger|bigger|longer|gain\w*|add\w*|많[다이은아])"
)
# A time that falls by 75% is called 75% faster, and 300% faster too.
_EITHER = re.compile(
    r"(?i)\b(?:faster|slower|better|worse|improv\w+|chang\w+|differ\w+|gap|beats?|outperform\w*|ahead|behind"
    r"|later|earlier|after|before|apart|older|younger)\b|차이|개선|향상|빠[르른]|빨라|느[리린려]|만에|[뒤후]에?\b"
)
_LEVEL = re.compile(r"(?i)\bto(?: (?:about|around|roughly|just|only))? ?~?§|§ ?(?:으?로|까지|수준)")


def operands(figure: Figure, text: str, given: Sequence[Figure]) -> tuple[Figure, ...]:
    """Those of `given` from which the `figure` in `text` follows, or none."""
    around = f"{text[: figure.start][-_REACH:]}§{text[figure.end :][:_REACH]}"
    for result, used in _results(figure, around, [one for one in given if _is_amount(one)]):
        exact = Figure("", 0, 0, (result,))
        if figure.equals(exact) or figure.rounds(exact):
            return used
    return ()


def _is_amount(figure: Figure) -> bool:
    return not (figure.is_implied or figure.is_version or figure.unit == MONTH)


def _results(
    figure: Figure, around: str, given: list[Figure]
) -> Iterator[tuple[Reading, tuple[Figure, ...]]]:
    is_change = not _LEVEL.search(around)  # "fell to 25%" is not "fell by 25%"
    falls, rises = (
        is_change and (way.search(around) or _EITHER.search(around)) for way in (_SMALLER, _LARGER)
    )
    for pair in combinations(given, 2):
        first, second = map(_measured, pair)
        low, high = sorted([first.value, second.value])
        if first.unit != second.unit or not 0 < low < high:
            continue
        if figure.unit == UNITS["x"]:
            yield Reading(high / low, figure.unit), pair
        elif figure.unit == UNITS["%"]:
            shares = [1 - low / high] * bool(falls) + [high / low - 1] * bool(rises) or [low / high]
            yield from ((Reading(100 * share, figure.unit), pair) for share in shares)
        if falls or rises:
            yield Reading(high - low, first.unit), pair
    if _TOTAL.search(around):
        yield from _totals(given)


def _totals(given: list[Figure]) -> Iterator[tuple[Reading, tuple[Figure, ...]]]:
    """Of like amounts in a row, and of so many things at so much each."""
    for unit in dict.fromkeys(_measured(figure).unit for figure in given):
        alike = tuple(figure for figure in given if _measured(figure).unit == unit)
        for start, last in combinations(range(len(alike)), 2):
            run = alike[start : last + 1]
            yield Reading(sum(_measured(figure).value for figure in run), unit), run
    for pair in combinations(given, 2):
        first, second = map(_measured, pair)
        if not (first.unit and second.unit):
            yield Reading(first.value * second.value, first.unit or second.unit), pair


def _measured(figure: Figure) -> Reading:
    """In its dimension's basic unit. The 400 of "400 to 100 ms" is in milliseconds too."""
    value, unit, _ = figure.readings[-1 if figure.is_in_range else 0]
    return Reading(value * unit.size, unit._replace(size=1)) if unit else Reading(value)
