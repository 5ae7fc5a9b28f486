"""The rules that a sentence denies what its evidence denies, and moves the way its evidence moves."""

import re
from collections.abc import Iterator

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.words import content, words
from reread.graphs.values import Finding, found

NEGATION = re.compile(
    r"(?i)\b(?:not(?! (?:only|just)\b)|no(?![.-]| \d| doubt| matter)|never|cannot|neither|nor|none|nothing"
    r"|nobody|without)\b|\Bn['’]t\b|않|없|못[하했한할합해함 ]|아[니닌닙님닐]|(?<![가-힣])안(?: |[되된됩돼됨])"
)
# Other ways to deny, any of which may be what a "not" paraphrases.
_DENIAL = re.compile(
    r"(?i)\b(?:fail|lack|avoid|prevent|refus|den[yi]|declin|reject|stop|remov|eliminat|miss|ignor|skip|ban\b"
    r"|un\w{4}|non|im(?:poss|mut|prac)|in(?:abil|eff|corr|val|suff|comp|cons|dep|acc)|irrel|dis(?:ab|ag|al|lik))"
    r"|\b(?:instead|rather|hardly|barely|little|few|free|yet|only|zero|absen\w+|against|\w{3,}less)\b"
    r"|대신|말고|어렵|어려|힘들|실패|금지|불가|불필|부족|제거|방지|막[는아기을]|\b[비무미불][가-힣]{2}|[가-힣]만\b|뿐|모[르른릅]"
)
_DIRECTIONS = [
    (
        r"r[io]s(?:e[sn]?|ing)|rais(?:e[sd]?|ing)|increas\w+|gr[eo]w(?:s|n|ing|th)?|climb\w*|soar\w*|jump\w*"
        r"|surg(?:e[sd]?|ing)|boost\w*|doubl\w+|higher|up (?:by|from)"
        r"|증가|상승|늘[어었리렸린립고]|[올오][랐른려렸]|높[아였인이다습]",
        r"f[ae]ll(?:s|en|ing)?|drop\w*|decreas\w+|declin\w+|reduc\w+|shr[iau]nk\w*|plung\w+|cuts?|cutting"
        r"|halv\w+|lower\w*|down (?:by|from|to)"
        r"|감소|하락|줄[어었이였인입고]|내[렸려린]|떨어|낮[아췄춘추다습]",
    ),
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
_REACH = 60  # characters in which to look for the word that a negation applies to
_POLES = [[re.compile(rf"(?i)(?<![a-z])(?:{pole})(?![a-z])") for pole in poles] for poles in _DIRECTIONS]
_CLAUSE_BREAK = re.compile(
    r"[,;:()–—]| (?:but|and|while|because|although|so|which|that) |(?<=[가-힣][고며만데서]) "
)


def check_negation(case: Case) -> Iterator[Finding]:
    """A clause of the sentence and the clause of the evidence that says the same must agree."""
    statements = [passage.text for passage in case.passages if "?" not in passage.text]
    clauses = [(clause, statement) for statement in statements for clause in _CLAUSE_BREAK.split(statement)]
    negated = {clause: _negated(clause, case.language) for clause, _ in clauses}
    for mine in _CLAUSE_BREAK.split(case.text) if clauses else ():
        said = set(content(mine))
        # Of clauses that share as much, the one that denies it is the one to agree with.
        theirs, statement = max(
            clauses,
            key=lambda clause: (len(said.intersection(content(clause[0]))), bool(said & negated[clause[0]])),
        )
        shared = said.intersection(content(theirs))
        if len(shared) < max(2, min(len(said), len(set(content(theirs)))) / 2):
            continue
        denies = shared & _negated(mine, case.language) and _is_plain(
            theirs, " ".join(statements), shared, case
        )
        affirms = shared & negated[theirs] and _is_plain(mine, case.text, shared, case)
        if denies or affirms:
            yield found("negated", statement)


def _negated(text: str, language: str) -> set[str]:
    """The terms of the word next to each negation: before it in Korean, after it in English."""
    negated: set[str] = set()
    for cue in NEGATION.finditer(text):
        is_postfix = language == "ko" and cue[0][0] != "안"
        before, after = text[: cue.start()][-_REACH:], text[cue.end() : cue.end() + _REACH]
        scope = words(before)[::-1] if is_postfix else words(after)
        negated.update(next(filter(None, (content(word.text) for word in scope)), ()))
    return negated


def _is_plain(clause: str, whole: str, shared: set[str], case: Case) -> bool:
    """Whether the clause states those terms with no denial of any kind, in it or around it."""
    is_denied = NEGATION.search(clause) or _DENIAL.search(clause)
    return not is_denied and shared.isdisjoint(_negated(whole, case.language))


def check_direction(case: Case) -> Iterator[Finding]:
    for passage in case.passages[:1]:
        for poles in _POLES:
            for this, that in (poles, poles[::-1]):
                mine, theirs = this.search(case.text), that.search(passage.text)
                if not (mine and theirs) or that.search(case.text):
                    continue
                is_backed = any(this.search(other.text) for other in case.passages)
                if not is_backed and _around(mine) & _around(theirs):
                    yield found("opposite", _whole(mine), _whole(theirs))


def _around(word: re.Match[str]) -> set[str]:
    """What a word of direction is about. Rising speed is falling latency, so subjects must match."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    return {*content(before)[-2:], *content(after)[:1]}


def _whole(match: re.Match[str]) -> str:
    """The match, with the Korean ending that follows it."""
    return match[0] + re.split("[^가-힣]", match.string[match.end() :], maxsplit=1)[0]
