"""Whether a figure is rightly worked out from others. The words beside it say which sum to try."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from reread.graphs.checking.lexicon.figures import Figure, Reading, figures
from reread.graphs.checking.lexicon.units import MONTH, UNITS
from reread.graphs.checking.lexicon.words import FALLING, RISING

Change = tuple[Figure, Figure]
"""The old value and the new."""
Sense = Literal["level", "share", "fall", "rise", "difference", "total"]

_REACH = 40  # characters on either side
_FROM_TO = re.compile(r"(?: \w+){0,2} to |[가-힣]{0,2}에서 ")
_COMPARISON = re.compile(r"(?i)\bthan\b|보다")
_SMALLER = (
    rf"{FALLING}|less|fewer|small\w+|shorter|cheaper|sav\w+|slash\w*|shav\w+|trim\w*"
    r"|단축|절감|절약|적[다게은]"
)
_LARGER = rf"{RISING}|more(?! than §)|larger|bigger|longer|gain\w*|많[다이은아]"
# § stands for the figure. The words nearest to it decide, and of two as near, the first listed.
_CUES: dict[Sense, str] = {
    "level": rf"to (?:about |around |roughly |just |only |~)?§(?! (?:{_SMALLER}|{_LARGER}|faster|slower))"
    r"|§ ?(?:으?로|까지|수준)",
    "share": r"§ of\b|[중의] §|§의",
    "fall": rf"{_SMALLER}|down §",
    "rise": rf"{_LARGER}|(?:up|add\w*) §",
    "difference": r"faster|slower|better|worse|improv\w+|chang\w+|differ\w+|gap|beats?|outperform\w*"
    r"|§(?: \w+)? (?:later|earlier|apart|older|younger|ahead|behind)"
    r"|차이|개선|향상|빠[르른]|빨라|느[리린려]|§ ?(?:만에|[뒤후])",
    "total": r"total\w*|(?:al)?together|combined|in all|sum|adds? up|overall|총|합[쳐치계해하]|모두",
}
_SENSES = {sense: re.compile(rf"(?i)(?<![a-z])(?:{cue})(?![a-z])") for sense, cue in _CUES.items()}


class Working(NamedTuple):
    operands: tuple[Figure, ...]
    is_sure: bool
    """Whether the sentence says which sum it is. Otherwise the figure may come out right by chance."""

    @property
    def text(self) -> str:
        return ", ".join(figure.text for figure in self.operands)


def changes(text: str, language: str) -> list[Change]:
    """As in "from 180 ms to 45 ms"."""
    pairs = pairwise(figures(text, language))
    return [(old, new) for old, new in pairs if _FROM_TO.fullmatch(text, old.end, new.start)]


def working(figure: Figure, text: str, given: Sequence[Figure], known: Collection[Change]) -> Working | None:
    """How the `figure` in `text` follows from those `given`, some of which are `known` to be changes."""
    sense = _sense(f"{text[: figure.start][-_REACH:]}§{text[figure.end :][:_REACH]}")
    amounts = [one for one in given if not (one.is_implied or one.is_version or one.unit == MONTH)]
    # A comparison may take the old value as its subject.
    directed = () if _COMPARISON.search(text) else known
    results: list[tuple[Reading, tuple[Figure, ...]]] = [
        (result, pair)
        for pair in combinations(amounts, 2)
        for result in _comparisons(figure, sense, pair, is_change=pair in directed)
    ]
    if sense == "total" or not (sense or known):
        results += _totals(amounts, multiplies=sense == "total")
    for result, used in results:
        exact = Figure("", 0, 0, (result,))
        if figure.equals(exact) or figure.rounds(exact):
            return Working(used, is_sure=bool(sense) or figure.unit == UNITS["x"])
    return None


def ratio(change: Change) -> float:
    """The larger value over the smaller, or 0 if they cannot be compared."""
    first, second = map(_measured, change)
    low, high = sorted([first.value, second.value])
    return high / low if first.unit == second.unit and low > 0 else 0


def _sense(around: str) -> Sense | None:
    at = around.index("§")
    distances = {
        sense: min(max(0, cue.start() - at, at - cue.end()) for cue in cues)
        for sense, pattern in _SENSES.items()
        if (cues := list(pattern.finditer(around)))
    }
    return min(distances, key=distances.__getitem__, default=None)


def _comparisons(figure: Figure, sense: Sense | None, pair: Change, *, is_change: bool) -> Iterator[Reading]:
    first, second = map(_measured, pair)
    fell, rose = (is_change and way for way in (second.value < first.value, second.value > first.value))
    if (times := ratio(pair)) <= 1 or (fell and sense == "rise") or (rose and sense == "fall"):
        return
    if figure.unit == UNITS["x"]:
        yield Reading(times, figure.unit)
    elif figure.unit == UNITS["%"]:
        down, up, part = 100 - 100 / times, 100 * times - 100, 100 / times
        shares: dict[Sense | None, list[float]] = {
            "level": [] if first.unit == figure.unit else [100 * times if rose else part],
            "share": [part],
            "fall": [down],
            "rise": [up],
            # A time that falls by 75% is called 75% faster, and 300% faster too.
            "difference": [up] if rose else [down, up],
            None: [up if rose else down] if is_change else [down, up, part],
        }
        yield from (Reading(share, figure.unit) for share in shares.get(sense, []))
    if sense in ("fall", "rise", "difference"):
        yield Reading(abs(first.value - second.value), first.unit)


def _totals(given: list[Figure], *, multiplies: bool) -> Iterator[tuple[Reading, tuple[Figure, ...]]]:
    """Of like amounts in a row, and of so many things at so much each."""
    for unit in dict.fromkeys(_measured(figure).unit for figure in given):
        alike = tuple(figure for figure in given if _measured(figure).unit == unit)
        for start, last in combinations(range(len(alike)), 2):
            run = alike[start : last + 1]
            yield Reading(sum(_measured(figure).value for figure in run), unit), run
    for pair in combinations(given, 2) if multiplies else ():
        first, second = map(_measured, pair)
        if not (first.unit and second.unit):
            yield Reading(first.value * second.value, first.unit or second.unit), pair


def _measured(figure: Figure) -> Reading:
    """In its dimension's basic unit. The 400 of "400 to 100 ms" is in milliseconds too."""
    value, unit, _ = figure.readings[-1 if figure.is_in_range else 0]
    return Reading(value * unit.size, unit._replace(size=1)) if unit else Reading(value)
