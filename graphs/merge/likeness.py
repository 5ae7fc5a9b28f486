"""What wording alone tells of how two sentences relate."""

import re
from dataclasses import dataclass
from functools import cached_property

from reread.graphs.checking import Checker
from reread.graphs.text import count_words, detect_language, terms
from reread.graphs.values import Article, Block, Claim, SourcedClaim

_NEGATION = re.compile(r"(?i)\b(?:no|not|never|cannot)\b|n['’]t\b|않|없|못|아[니닙]")


@dataclass(frozen=True)
class Sentence:
    claim: SourcedClaim
    worth: float = 0.0

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.claim.text))

    @cached_property
    def words(self) -> int:
        return max(1, count_words(self.claim.text))

    def likeness(self, other: "Sentence") -> float:
        return dice(self.terms, other.terms)

    def restates(self, other: "Sentence") -> bool:
        """Whether a reader of the other would find the same words in it, and no new figure or negation."""
        if not overlap(self.terms, other.terms):
            return False
        is_opposed = bool(_NEGATION.search(self.claim.text)) != bool(_NEGATION.search(other.claim.text))
        return not is_opposed and not any(term.isdigit() for term in self.terms - other.terms)

    def repeats(self, other: "Sentence") -> bool:
        """Whether it makes the other's point in nearly the same words."""
        is_alike = self.likeness(other) >= 0.7 and len(self.terms) > 3
        return is_alike and self._against(other).verdict == "supported"

    def contradicts(self, other: "Sentence") -> bool:
        """Whether the two have the same words but for a figure, a name or a negation."""
        a, b = (frozenset(term for term in one.terms if not term.isdigit()) for one in (self, other))
        if dice(a, b) < 0.8 or len(a) <= 3:
            return False
        checked = [self._against(other), other._against(self)]
        # Any other doubt may be only a rewording.
        return all(c.verdict == "unsupported" or c.has("negated") or c.has("opposite") for c in checked)

    def _against(self, other: "Sentence") -> Claim:
        """By the rules, against that sentence alone: the rest of its post may well have both figures."""
        text, language = other.claim.text, detect_language(other.claim.text)
        block = Block(id="b1", kind="paragraph", text=text, markdown=text)
        alone = Checker(Article(title="", language=language, blocks=[block]), language)
        return alone.check(self.claim.text, ["b1"])


def dice(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def overlap(first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether most terms of the shorter sentence are in the other too."""
    return len(first & second) >= 0.7 * max(4, min(len(first), len(second)))
