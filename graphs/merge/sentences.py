"""The sentences of all the summaries, and what code can tell about how they relate."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from reread.graphs.checking import Checker
from reread.graphs.digest import SourcedClaim
from reread.graphs.language import TEX, count_words
from reread.graphs.summary import Summary, Verdict
from reread.graphs.terms import terms

Vector = dict[str, float]


@dataclass(frozen=True)
class Sentence:
    claim: SourcedClaim
    heading: str
    """Of its section in the summary. Empty in the TL;DR."""
    worth: float
    context: str
    """The text of the blocks it cites."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.claim.text))

    @cached_property
    def words(self) -> int:
        return max(1, count_words(self.claim.text))


class Sentences(list[Sentence]):
    """A draft names a sentence by its position here."""

    def __init__(self, summaries: Sequence[Summary]) -> None:
        self.checkers = [Checker(summary.article, summary.language) for summary in summaries]
        for source, summary in enumerate(summaries):
            sections = [("", summary.tldr, 2.5), *((s.heading, s.claims, 1.0) for s in summary.sections)]
            for heading, claims, worth in sections:
                for position, claim in enumerate(claims):
                    context = " ".join(summary.article.by_id[block].text for block in claim.evidence)
                    sourced = SourcedClaim(**dict(claim), source=source)
                    self.append(Sentence(sourced, heading, worth * (1 + 0.5 / (1 + position)), context))
        self._bags = [Counter(terms(TEX.sub(" ", f"{s.heading} {s.claim.text} {s.context}"))) for s in self]
        self._spread = Counter(term for bag in self._bags for term in bag)

    def source(self, sentence: int) -> int:
        return self[sentence].claim.source

    def likeness(self, first: int, second: int) -> float:
        return _dice(self[first].terms, self[second].terms)

    def verdict(self, sentence: int, other: int) -> Verdict:
        """What the rules make of a sentence when it is checked against another's post."""
        against = self[other].claim
        return self.checkers[against.source].check(self[sentence].claim.text, against.evidence).verdict

    def repeats(self, first: int, second: int) -> bool:
        """Whether two posts make one point in nearly the same words."""
        return self.likeness(first, second) >= 0.6 and self.verdict(first, second) == "supported"

    def contradicts(self, first: int, second: int) -> bool:
        """Whether two posts use the same words but for a figure or a negation, which the rules notice."""
        a, b = ({term for term in self[n].terms if not term.isdigit()} for n in (first, second))
        return (
            _dice(a, b) >= 0.8
            and len(a) > 3
            and "supported" not in (self.verdict(first, second), self.verdict(second, first))
        )

    def fit(self, heading: str, sentences: Sequence[int]) -> float:
        """The share of the heading's terms that the average one of these sentences, or its passage, uses."""
        wanted = set(terms(heading))
        used = [wanted.intersection(terms(f"{self[n].claim.text} {self[n].context}")) for n in sentences]
        return sum(map(len, used)) / (len(sentences) * (len(wanted) + 1))

    def topic(self, sentences: Iterable[int]) -> Vector:
        """A unit vector of the terms that set these sentences and their passages apart from the rest."""
        bag = sum((self._bags[n] for n in sentences), Counter[str]())
        weights = {t: (1 + math.log(n)) * math.log(1 + len(self) / self._spread[t]) for t, n in bag.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def cosine(first: Vector, second: Vector) -> float:
    return math.fsum(first[term] * second[term] for term in first.keys() & second.keys())


def _dice(first: frozenset[str] | set[str], second: frozenset[str] | set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
