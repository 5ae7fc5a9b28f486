"""The sentences of all the summaries, each with the post that it can be checked against."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from reread.graphs.checking import Checker
from reread.graphs.merge.likeness import Sentence, dice
from reread.graphs.merge.parallels import Parallel
from reread.graphs.runtime import Judge
from reread.graphs.summarizer.writers.quotes import rate_quotes
from reread.graphs.summarizer.writers.standalone import stands_alone
from reread.graphs.text import Index, split_sentences, terms
from reread.graphs.values import Record, SourcedClaim, Span, Summary


class Side(Record):
    """Sentences that are shown as one."""

    sentences: list[int]
    text: str = ""
    """What a model wrote for them. Without that, the first is shown."""

    @property
    def lead(self) -> int:
        return self.sentences[0]


class Sentences(list[Sentence]):
    """A grouping names a sentence by its position here."""

    def __init__(
        self,
        summaries: Sequence[Summary],
        parallels: Sequence[Parallel] = (),
        judge: Judge | None = None,
        without: Collection[str] = (),
    ) -> None:
        self.articles = [summary.article for summary in summaries]
        self._checkers = [Checker(summary.article, summary.language, judge) for summary in summaries]
        self._written: dict[tuple[int, str], Sentence] = {}
        has_focus = not all(summary.misses_focus for summary in summaries)
        for source, summary in enumerate(summaries):
            centrality = {quote.text: quote.worth for quote in rate_quotes(summary.article)}
            most = max(centrality.values(), default=0) or 1
            # A quote may lean on the one before it, from which a digest would part it.
            left = [claim for claim in summary.claims if claim.text not in without]
            claims = [c for c in left if not c.quoted or stands_alone(c.text)] or left
            if has_focus and summary.misses_focus:
                claims = claims[:1]  # it is only introduced
            quotes = (parallel.quotes[source] for parallel in parallels if source in parallel.quotes)
            known = {claim.text for claim in claims}
            claims += [
                self._checkers[source].quote(q.text, q.span.block) for q in quotes if q.text not in known
            ]
            for claim in claims:
                worth = 0.2 + centrality.get(claim.passage, 0) / most + (claim in summary.tldr)
                self.append(Sentence(SourcedClaim(**dict(claim), source=source), worth))
        numbers = {(one.claim.source, one.claim.text): n for n, one in enumerate(self)}
        self.parallels = {
            about: [numbers[post, quote.text] for post, quote in quotes.items()]
            for about, quotes in parallels
        }

    def source(self, sentence: int) -> int:
        return self[sentence].claim.source

    def posts(self, sentences: Iterable[int]) -> list[int]:
        return list(dict.fromkeys(map(self.source, sentences)))

    def spans(self, side: Side, post: int) -> list[Span]:
        own = (self[n].claim for n in side.sentences if self.source(n) == post)
        return list(dict.fromkeys(span for claim in own for span in claim.spans))

    def shown(self, side: Side) -> Sentence:
        """Its wording, to measure and compare. Only `claims` has the verdicts on it."""
        if side.text and (side.lead, side.text) not in self._written:
            self._written[side.lead, side.text] = Sentence(self[side.lead].claim.but(text=side.text))
        return self._written.get((side.lead, side.text), self[side.lead])

    def claims(self, side: Side) -> list[SourcedClaim]:
        """One for each of its posts: that post's own sentence, or the written one as checked against it."""
        posts = self.posts(side.sentences)
        if side.text:
            return [self._checked(side, post) for post in posts]
        return [next(self[n].claim for n in side.sentences if self.source(n) == post) for post in posts]

    def bearing_out(self, side: Side) -> list[int]:
        """Those of its sentences that its wording may stand for: each one's post must support it alone."""
        shown = self.shown(side)

        def agrees(post: int) -> bool:
            own = [self[n] for n in side.sentences if self.source(n) == post]
            if shown in own:
                return True
            # The critic will judge a written sentence by this post, but another post's only by its own.
            if any(map(shown.contradicts, own)) or not (side.text or max(map(shown.likeness, own)) >= 0.2):
                return False
            checked = self._checked(side, post)
            return checked.verdict != "unsupported" and not checked.has("unrelated")

        posts = set(filter(agrees, self.posts(side.sentences)))
        return [n for n in side.sentences if self.source(n) in posts]

    def may_head(self, sentence: int, heading: str) -> bool:
        claim = self[sentence].claim
        return self._checkers[claim.source].check_heading(heading, claim.evidence).verdict != "unsupported"

    def _checked(self, side: Side, post: int) -> SourcedClaim:
        claim = self._checkers[post].check(self.shown(side).claim.text, self.spans(side, post))
        return SourcedClaim(**dict(claim), source=post)

    def echoes(self, sentence: Sentence) -> list[SourcedClaim]:
        """Where other posts say the same, whether or not their summaries kept it."""
        places, index = self._in_full
        found = []
        for source, block, text in (
            places[at] for at in index.search(sentence.claim.text, len(self.articles) + 2)
        ):
            if source != sentence.claim.source and dice(sentence.terms, frozenset(terms(text))) >= 0.7:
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
