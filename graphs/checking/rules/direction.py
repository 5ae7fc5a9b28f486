"""The rules that a sentence moves the way its evidence moves, and denies what it denies."""

import re
from collections.abc import Iterator
from itertools import permutations

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.words import FALLING, NEGATION, RISING, content
from reread.graphs.values import Finding, found

_DIRECTIONS = [
    (RISING, FALLING),
    (r"faster|quicker|fastest|speeds? up|sped up|빠[르른릅]|빨라|빨랐", r"slow\w*|느[리린립려렸]"),
    (
        r"better|best|improv\w+|outperform\w*|개선|향상|좋아",
        r"wors\w+|degrad\w+|underperform\w*|악화|저하|나빠",
    ),
    (
        r"more|larger|bigger|greater|longer|largest|많[다이은아습]",
        r"less|fewer|small\w+|shorter|적[다게은습]",
    ),
    (r"w[io]n|wins|winning|succe\w+|성공|승리", r"los[et]|loses|losing|fail\w*|실패|패배"),
    (r"(?<!as )well|good|잘(?= )", r"poor(?:ly)?|bad(?:ly)?|나[쁘쁜쁩]"),
    (r"easy|easier|easily|쉽[게다습]|쉬[운워]", r"hard|harder|difficult|어[렵려][게다습운워]"),
    (r"cheap\w*|저렴", r"expensive|costl\w+|비[싸싼쌉]"),
    (r"enabl\w+|(?<!비)활성화", r"disabl\w+|비활성화"),
    (r"before|earlier|이전", r"after|later|이후"),
]
_POLES = [[re.compile(rf"(?i)(?<![a-z])(?:{pole})(?![a-z])") for pole in poles] for poles in _DIRECTIONS]
# No negation reaches past these, as one may past "and" or a bare comma.
_CLAUSE_END = re.compile(r"; |, (?:so|but|because|since|while|whereas|although) |(?<=지만|므로),? ")


def check_direction(case: Case) -> Iterator[Finding]:
    for passage in case.passages[:1]:
        for poles in _POLES:
            for this, that in (poles, poles[::-1]):
                mine, theirs = this.search(case.text), that.search(passage.text)
                if not (mine and theirs) or that.search(case.text):
                    continue
                is_backed = any(this.search(other.text) for other in case.passages)
                here, there = _around(mine), _around(theirs)
                # In its opposite's very place, the same word elsewhere is no excuse.
                if here & there and (here == there or not is_backed):
                    yield found("opposite", _whole(mine), _whole(theirs))


def check_denial(case: Case) -> Iterator[Finding]:
    """Only for a sentence that is all in one passage. In freer wording, a negation tells nothing."""
    said = set(content(case.text)).difference(*map(content, NEGATION.findall(case.text)))
    for passage in (one for one in case.passages[:1] if len(said.difference(content(one.text))) <= 1):
        for one, other in permutations([case.text, passage.text]):
            if not _denied(one).isdisjoint(_affirmed(other)):
                yield found("negated", passage.text)


def _denied(text: str) -> set[str]:
    """The term next to each negation: after it in English, before it in Korean."""
    sides = (
        content(text[cue.end() :])[:1]
        if re.match("(?i)[a-z안]", cue[0])
        else content(text[: cue.start()])[-2:]
        for cue in NEGATION.finditer(text)
    )
    return {term for side in sides for term in side}


def _affirmed(text: str) -> set[str]:
    """The terms that only clauses without a negation have."""
    plain, negated = set[str](), set[str]()
    for clause in _CLAUSE_END.split(text):
        (negated if NEGATION.search(clause) else plain).update(content(clause))
    return plain - negated


def _around(word: re.Match[str]) -> set[str]:
    """What a word of direction is about. Rising speed is falling latency, so subjects must match."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    return {*content(before)[-2:], *content(after)[:1]}


def _whole(match: re.Match[str]) -> str:
    """The match, with the Korean ending that follows it."""
    return match[0] + re.split("[^가-힣]", match.string[match.end() :], maxsplit=1)[0]
