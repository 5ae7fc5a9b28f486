"""The rule for a sentence that follows a passage word for word: a short difference may be a changed fact."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from reread.graphs.checking.case import Case
from reread.graphs.checking.lexicon.figures import Figure, figures
from reread.graphs.checking.lexicon.words import NEGATION, Word, content, words
from reread.graphs.checking.rules.names import names, national_root
from reread.graphs.values import Finding, found

_EDIT_WORDS = 3


@dataclass(frozen=True)
class _Stretch:
    """The words of a sentence or of its passage at a place where the two differ."""

    whole: str
    language: str
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return self.whole[self.words[0].start : self.words[-1].end] if self.words else ""

    @property
    def figures(self) -> list[Figure]:
        every = figures(self.whole, self.language)
        return [figure for figure in every if any(figure.start <= w.start < figure.end for w in self.words)]

    @property
    def names(self) -> list[str]:
        starts = {word.start for word in self.words}
        return [name.folded for name in names(self.whole, self.language) if name.start in starts]


def check_edits(case: Case) -> Iterator[Finding]:
    for passage in case.passages[:1]:
        mine, theirs = words(case.text), words(passage.text)
        steps = SequenceMatcher(None, _keys(mine), _keys(theirs), autojunk=False).get_opcodes()
        same = [0, *(j - i if tag == "equal" else 0 for tag, i, j, _, _ in steps), 0]
        is_copy = sum(same) >= max(len(mine), len(theirs)) - _EDIT_WORDS
        for n, (tag, i, j, k, m) in enumerate(steps):
            before, after = same[n], same[n + 2]
            is_enclosed = (before and after and before + after >= 3) or max(before, after) >= 4 or is_copy
            if tag != "equal" and max(j - i, m - k) <= _EDIT_WORDS and is_enclosed:
                new = _Stretch(case.text, case.language, mine[i:j])
                old = _Stretch(passage.text, case.language, theirs[k:m])
                if is_copy and _flips(new, old):
                    yield found("negated", passage.text)
                elif _changes_figure(new, old, case, is_copy):
                    yield found("changed", new.figures[0].text, old.figures[0].text)
                elif _changes_name(new, old, is_copy):
                    yield found("changed", new.text, old.text)


def _keys(text: tuple[Word, ...]) -> list[object]:
    return [content(word.text) or word.folded for word in text]


def _flips(new: _Stretch, old: _Stretch) -> bool:
    is_uneven = len(NEGATION.findall(new.whole)) != len(NEGATION.findall(old.whole))
    return is_uneven and bool(NEGATION.search(f"{new.text} | {old.text} "))


def _changes_figure(new: _Stretch, old: _Stretch, case: Case, is_copy: bool) -> bool:
    claimed = [
        figure for figure in new.figures if not figure.is_implied and (is_copy or figure not in case.derived)
    ]
    if not (claimed and old.figures):
        return False
    # Outside a copy, the sentence may only have put the passage's figures in another order.
    start, end = old.figures[0].start, old.figures[-1].end
    given = [f for f in case.corpus.figures_in(old.whole) if not is_copy or (f.end > start and f.start < end)]
    return not any(claimed[0].equals(figure) or claimed[0].rounds(figure) for figure in given)


def _changes_name(new: _Stretch, old: _Stretch, is_copy: bool) -> bool:
    if not (new.words and old.words) or _abbreviates(new, old) or _abbreviates(old, new):
        return False
    if {*map(national_root, new.names)} & {*map(national_root, old.names)}:
        return False
    if not is_copy:
        return bool(new.names and old.names) and len(new.words) == len(old.words)
    # Korean has no capitals, so there any other word in a copied sentence may be a name.
    is_other = not set(content(new.text)) <= set(content(old.text))
    is_capitalised = any(word.text[0].isupper() and word.start for word in (*new.words, *old.words))
    is_noun = new.language == "ko" and content(old.text)
    return is_other and bool(is_capitalised or new.names or old.names or is_noun)


def _abbreviates(short: _Stretch, long: _Stretch) -> bool:
    """As ISU does Illinois State University, and Gov. does Governor."""
    initials = "".join(word.folded[0] for word in long.words)
    word = short.words[0]
    if word.text.isupper():
        return len(initials) > 1 and word.folded.startswith(initials)
    return short.whole[word.end :].startswith(". ") and long.words[0].folded.startswith(word.folded)
