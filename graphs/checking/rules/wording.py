"""How far a sentence's words are its passages'. It is weak evidence, for where no model gives better."""

import re
from collections.abc import Iterator

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.figures import figures
from reread.graphs.checking.lexicon.words import content, words
from reread.graphs.values import Finding, found

LOOSE = 0.28
"""The share of a sentence's terms that may lack an anchor."""
STITCHED = 0.25
"""The share of a short sentence with no word of its own that may come from outside its best passage."""
_SHORT = 11  # terms; a longer sentence has room to join two points soundly
_STRETCH = 20  # passages on either side
_UNRELATED = 0.2
_CONJUNCTION = re.compile(" (?:while|but|because|although|so|whereas) |, and |;|(?<=[가-힣][고며만]) ")
_HANGUL = re.compile("[가-힣]+")
_SHORT_FORM = re.compile(r"\b[A-Z][a-z]?[A-Z]+", re.ASCII)


def check_wording(case: Case) -> Iterator[Finding]:
    said = _stems(case.text)
    known = len(said & case.corpus.terms) + sum(f.count is None for f in figures(case.text, case.language))
    if case.is_translation:
        yield found("unjudged")
    elif len(said) >= 3 and known <= max(len(said) > 3, _UNRELATED * len(said)):
        yield found("unrelated")
    elif not case.passages:
        yield found("unmatched")
    else:
        yield from filter(None, [_loose(case), _stitched(case)])


def _loose(case: Case) -> Finding | None:
    """A term is anchored if the two best passages have it, and half anchored if it is anywhere near them."""
    best = [passage.text for passage in case.passages[:2]]
    best += [passage.block.text for passage in case.passages if passage.block.kind in ("list", "table")]
    near = [*case.evidence]
    for at in (passage.position for passage in case.passages):
        near += [passage.text for passage in case.corpus.passages[max(0, at - _STRETCH) : at + _STRETCH + 1]]
    said = _stems(case.text)
    adrift = said.difference(*map(content, [*best, *case.corpus.context(case.ids)]))
    # Figures and abbreviations have rules of their own, which know their other spellings.
    for written in [figure.text for figure in figures(case.text, case.language)] + _SHORT_FORM.findall(
        case.text
    ):
        adrift -= set(content(written))
    novel = adrift.difference(*map(content, near))
    if (len(adrift) + len(novel)) / 2 <= max(1, LOOSE * len(said)):
        return None
    shown = dict.fromkeys(word.text for word in words(case.text) if adrift & _stems(word.text))
    return found("loose", ", ".join(list(shown)[:6]) or case.text)


def _stems(text: str) -> set[str]:
    """Its terms, but only the first two syllables of a Korean word: the rest is mostly endings."""
    korean = [content(word)[:1] for word in _HANGUL.findall(text)]
    return {*content(_HANGUL.sub(" ", text)), *(stem for first in korean for stem in first if len(stem) > 1)}


def _stitched(case: Case) -> Finding | None:
    """Words copied from several sentences can say what none of them does, unless whole clauses are."""
    said = set(content(case.text))
    if len(case.passages) < 2 or len(said) > _SHORT or not said <= case.corpus.terms:
        return None
    borrowed = said.difference(*map(content, [case.passages[0].text, *case.corpus.context(case.ids)]))
    held = [set(content(passage.text)) for passage in case.passages]
    is_whole = (
        any(terms.issuperset(content(clause)) for terms in held) for clause in _CONJUNCTION.split(case.text)
    )
    if len(borrowed) <= STITCHED * len(said) or all(is_whole):
        return None
    return found("stitched")
