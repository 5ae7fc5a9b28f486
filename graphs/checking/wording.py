"""The rules on wording: a free sentence must be anchored in its evidence, and a copied one unchanged."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from reread.graphs.checking.case import Case, Fault
from reread.graphs.checking.figures import Figure, figures
from reread.graphs.checking.names import names
from reread.graphs.checking.polarity import NEGATION
from reread.graphs.checking.words import Word, content, words

LOOSE = 0.28
"""The share of a sentence's terms that may lack an anchor."""
STITCHED = 0.2
"""The share of a short sentence with no word of its own that may come from outside its best passage."""
_SHORT = 11  # terms; a longer sentence has room to join two points soundly
_STRETCH = 20  # passages on either side
_UNRELATED = 0.2
_EDIT_WORDS = 3


def loose_wording(case: Case) -> Fault | None:
    """A term is anchored if the two best passages have it, and half anchored if it is anywhere near them."""
    best = [passage.text for passage in case.passages[:2]]
    best += [passage.block.text for passage in case.passages if passage.block.kind in ("list", "table")]
    near = [*case.evidence]
    for at in (passage.position for passage in case.passages):
        near += [passage.text for passage in case.source.passages[max(0, at - _STRETCH) : at + _STRETCH + 1]]
    said = set(content(case.text))
    adrift = said.difference(*map(content, [*best, *case.source.context(case.ids)]))
    novel = adrift.difference(*map(content, near))
    if (len(adrift) + len(novel)) / 2 <= max(1, LOOSE * len(said)):
        return None
    shown = dict.fromkeys(word.text for word in words(case.text) if adrift.intersection(content(word.text)))
    return Fault(f"Its wording goes beyond the passage: {', '.join(list(shown)[:6]) or case.text}.")


def stitched_wording(case: Case) -> Fault | None:
    """Words copied from several sentences can say what none of them does."""
    said = set(content(case.text))
    if len(case.passages) < 2 or len(said) > _SHORT or not said <= case.source.terms:
        return None
    borrowed = said.difference(*map(content, [case.passages[0].text, *case.source.context(case.ids)]))
    if len(borrowed) <= STITCHED * len(said):
        return None
    return Fault("It joins words from different sentences of the post; see that they belong together.")


def check_anchoring(case: Case) -> Iterator[Fault]:
    said = set(content(case.text))
    if len(said) >= 3 and len(said & case.source.terms) <= _UNRELATED * len(said):
        yield Fault("The post says nothing like it.", is_final=True)
    elif not case.passages:
        yield Fault("No passage of the post matches it.")


def check_edits(case: Case) -> Iterator[Fault]:
    """Where it follows a passage word for word, a short difference may be a changed fact."""
    for passage in case.passages[:1]:
        mine, theirs = words(case.text), words(passage.text)
        steps = SequenceMatcher(None, _keys(mine), _keys(theirs), autojunk=False).get_opcodes()
        same = [0, *(j - i if tag == "equal" else 0 for tag, i, j, _, _ in steps), 0]
        for n, (tag, i, j, k, m) in enumerate(steps):
            before, after = same[n], same[n + 2]
            is_enclosed = (before and after) or max(before, after) >= 4
            if tag != "equal" and max(j - i, m - k) <= _EDIT_WORDS and before + after >= 3 and is_enclosed:
                is_copy = sum(same) >= max(len(mine), len(theirs)) - _EDIT_WORDS
                yield from _judge_edit(case, mine[i:j], theirs[k:m], is_copy)


def _keys(text: tuple[Word, ...]) -> list[object]:
    return [content(word.text) or word.folded for word in text]


def _judge_edit(case: Case, new: tuple[Word, ...], old: tuple[Word, ...], is_copy: bool) -> Iterator[Fault]:
    passage, language = case.passages[0].text, case.language
    mine, theirs = _stretch(case.text, new), _stretch(passage, old)
    if is_copy and len(NEGATION.findall(case.text)) != len(NEGATION.findall(passage)):
        if NEGATION.search(f"{mine} "):
            yield Fault("It denies what the post affirms.")
        elif NEGATION.search(f"{theirs} "):
            yield Fault("It affirms what the post denies.")
    stated = figures(case.text, language)
    claimed, given = _figures_in(case.text, new, language), _figures_in(passage, old, language)
    if claimed and given and not any(map(claimed[0].equals, case.source.figures_in(passage))):
        if not any(f.equals(given[0]) or f.rounds(given[0]) for f in stated):
            yield Fault(f"It says {claimed[0].text} where the post says {given[0].text}.")
    elif claimed and given and not any(map(claimed[0].equals, given)) and is_copy:
        yield Fault(f"It says {claimed[0].text} where the post says {given[0].text}.")
    named, replaced = _names_in(case.text, new, language), _names_in(passage, old, language)
    is_other_name = named and replaced and len(new) == len(old) and not _is_short_for(named, replaced)
    # Korean has no capitals, so there any new word in a copied sentence may be a name.
    is_new = any(content(word.text) and set(content(word.text)).isdisjoint(content(passage)) for word in new)
    if is_other_name or (is_copy and is_new and (replaced or (old and language == "ko"))):
        yield Fault(f"It says {mine} where the post says {theirs}.")


def _stretch(text: str, some: tuple[Word, ...]) -> str:
    return text[some[0].start : some[-1].end] if some else ""


def _figures_in(text: str, some: tuple[Word, ...], language: str) -> list[Figure]:
    stated = (figure for figure in figures(text, language) if not figure.is_implied)
    return [figure for figure in stated if any(figure.start <= word.start < figure.end for word in some)]


def _names_in(text: str, some: tuple[Word, ...], language: str) -> list[str]:
    return [name.folded for name in names(text, language) if any(name.start == word.start for word in some)]


def _is_short_for(first: list[str], second: list[str]) -> bool:
    initials = ["".join(name[0] for name in group) for group in (first, second)]
    return initials[0] in second or initials[1] in first or any(a[:3] == b[:3] for a in first for b in second)
