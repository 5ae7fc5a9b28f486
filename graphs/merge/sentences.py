"""The sentences of all the summaries, and what code can tell about how they relate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reread.graphs.checking import Checker
from reread.graphs.merge.subjects import Subjects
from reread.graphs.summarizer.writers.quotes import rate_quotes
from reread.graphs.summarizer.writers.standalone import stands_alone
from reread.graphs.text import Index, count_words, detect_language, split_sentences, terms
from reread.graphs.values import Article, Block, SourcedClaim, Summary


@dataclass(frozen=True)
class Sentence:
    claim: SourcedClaim
    worth: float = 0.0
    heading: str = ""
    """Of its section in the summary."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.claim.text))

    @cached_property
    def words(self) -> int:
        return max(1, count_words(self.claim.text))

    def likeness(self, other: "Sentence") -> float:
        return _dice(self.terms, other.terms)

    def repeats(self, other: "Sentence") -> bool:
        """Whether it makes the other's point in nearly the same words."""
        return self.likeness(other) >= 0.7 and len(self.terms) > 3 and self._follows_from(other)

    def contradicts(self, other: "Sentence") -> bool:
        """Whether the two have the same words but for a figure, a name or a negation."""
        a, b = (frozenset(term for term in one.terms if not term.isdigit()) for one in (self, other))
        is_alike = _dice(a, b) >= 0.8 and len(a) > 3
        return is_alike and not self._follows_from(other) and not other._follows_from(self)

    def _follows_from(self, other: "Sentence") -> bool:
        """By the rules, against that sentence alone: the rest of its post may well have both figures."""
        text, language = other.claim.text, detect_language(other.claim.text)
        block = Block(id="b1", kind="paragraph", text=text, markdown=text)
        alone = Checker(Article(title="", language=language, blocks=[block]), language)
        return alone.check(self.claim.text, ["b1"]).verdict == "supported"


class Sentences(list[Sentence]):
    """A grouping names a sentence by its position here."""

    def __init__(self, summaries: Sequence[Summary]) -> None:
        self.articles = [summary.article for summary in summaries]
        self.subjects = Subjects(self.articles)
        self._checkers = [Checker(summary.article, summary.language) for summary in summaries]
        for source, summary in enumerate(summaries):
            centrality = {quote.text: quote.worth for quote in rate_quotes(summary.article)}
            most = max(centrality.values(), default=0) or 1
            headings = {
                claim.text: section.heading for section in summary.sections for claim in section.claims
            }
            # A quote may lean on the one before it, from which a digest would part it.
            alone = [claim for claim in summary.claims if not claim.quoted or stands_alone(claim.text)]
            for claim in alone or summary.claims:
                # It counts how central its passage is to its own post, and what it shares with the others.
                worth = 0.2 + centrality.get(claim.passage, 0) / most + (claim in summary.tldr)
                worth *= 1 + min(3, len(self.subjects.of(claim.text))) / 3
                self.append(
                    Sentence(SourcedClaim(**dict(claim), source=source), worth, headings.get(claim.text, ""))
                )

    def source(self, sentence: int) -> int:
        return self[sentence].claim.source

    def agree(self, shown: Sentence, other: Sentence) -> bool:
        """Whether `shown` may stand for `other`, whose post must then bear out its figures and names."""
        checked = self._checkers[other.claim.source].check(shown.claim.text, other.claim.evidence)
        return checked.verdict != "unsupported" and not shown.contradicts(other)

    def bears_out(self, sentence: int, heading: str) -> bool:
        claim = self[sentence].claim
        return self._checkers[claim.source].check_heading(heading, claim.evidence).verdict != "unsupported"

    def echoes(self, sentence: Sentence) -> list[SourcedClaim]:
        """Where other posts say the same, whether or not their summaries kept it."""
        places, index = self._in_full
        found = []
        for source, block, text in (
            places[at] for at in index.search(sentence.claim.text, len(self.articles) + 2)
        ):
            if source != sentence.claim.source and _dice(sentence.terms, frozenset(terms(text))) >= 0.7:
                quote = SourcedClaim(**dict(self._checkers[source].quote(text, block)), source=source)
                found += [quote] if sentence.repeats(Sentence(quote)) else []
        return found

    @cached_property
    def _in_full(self) -> tuple[list[tuple[int, str, str]], Index]:
        places = [
            (source, block.id, text)
            for source, article in enumerate(self.articles)
            for block in article.body
            for text in (split_sentences(block.text) if block.is_prose else ())
        ]
        return places, Index(text for _, _, text in places)


def _dice(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
