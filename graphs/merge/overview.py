"""The overview is checked as any sentence is: the passages that it draws on stand for the post."""

import re
from collections.abc import Iterator
from itertools import groupby

from reread.graphs.checking import Checker
from reread.graphs.runtime import Run, Window
from reread.graphs.summarizer.writers.standalone import leans_back
from reread.graphs.text import joint_language
from reread.graphs.values import Article, Block, Claim, Digest, DigestClaim, SourcedClaim, Span

_MOST_LINKS = 2  # to one post, from one sentence
_BOTH = re.compile(r"(?i)(?:in )?both\b")  # it points at the posts, and not at the sentence before


class Excerpts:
    """Passages of several posts as one article, and the way back from it to each post."""

    def __init__(self, digest: Digest, run: Run) -> None:
        self._digest = digest
        exact = [(one.source, span) for claim in digest.overview for one in claim.each for span in one.spans]
        # A sentence is clearer in its paragraph, if the critic has room for that.
        whole = [(source, digest.articles[source].by_id[span.block].span) for source, span in exact]
        article, self._origins = _excerpted(digest, whole)
        if run.critic and not Window(article, run.critic.context_tokens).whole:
            article, self._origins = _excerpted(digest, exact)
        self.checker = Checker(article, digest.language, run.judge)

    def claims(self) -> list[Claim]:
        """The overview's sentences, with the verdicts of what runs on this machine."""
        checked = []
        for claim in self._digest.overview:
            cited = [
                here for one in claim.each for span in one.spans for here in self._here(one.source, span)
            ]
            checked.append(self.checker.check(claim.text, cited, is_trusted=True))
        return checked

    def passed(self, verdicts: list[Claim]) -> list[DigestClaim]:
        """An overview is taken on trust, so a sentence in doubt is left out, with any that leans on it."""
        overview, follows_gap = [], False
        for claim, verdict in zip(self._digest.overview, verdicts, strict=True):
            dangles: bool = follows_gap and leans_back(claim.text) and not _BOTH.match(claim.text)
            follows_gap = dangles or not (verdict.verdict == "supported" or verdict.is_unjudged)
            if not follows_gap:
                overview.append(self._linked(claim, verdict))
        return overview

    def _linked(self, claim: DigestClaim, verdict: Claim) -> DigestClaim:
        """With its verdict and a link to every post that it draws on, at the judged passages if any."""
        judged = [there for span in verdict.spans for there in self._there(span)]
        each = []
        for source in dict.fromkeys([*(one.source for one in claim.each), *(post for post, _ in judged)]):
            spans = [span for post, span in judged if post == source][:_MOST_LINKS]
            spans = spans or [one.spans[0] for one in claim.each if one.source == source]
            each.append(placed(verdict, source, spans, self._digest.articles[source]))
        return DigestClaim(**dict(each[0]), also=each[1:])

    def _here(self, source: int, span: Span) -> Iterator[Span]:
        for block, (post, origin) in self._origins.items():
            if post == source and origin.overlaps(span):
                start, end = max(span.start, origin.start), min(span.end, origin.end)
                yield Span(block=block, start=start - origin.start, end=end - origin.start)

    def _there(self, span: Span) -> Iterator[tuple[int, Span]]:
        if span.block in self._origins:  # a title is no passage
            post, origin = self._origins[span.block]
            yield post, origin.but(start=origin.start + span.start, end=origin.start + span.end)


def placed(claim: Claim, source: int, spans: list[Span], article: Article) -> SourcedClaim:
    """The claim, as resting on these passages of one post."""
    evidence = list(dict.fromkeys(span.block for span in spans))
    resting = claim.but(evidence=evidence, spans=spans, passage=article.text_of(spans[0]))
    return SourcedClaim(**dict(resting), source=source)


def _excerpted(
    digest: Digest, passages: list[tuple[int, Span]]
) -> tuple[Article, dict[str, tuple[int, Span]]]:
    blocks: list[Block] = []
    origins = {}
    ordered = sorted(dict.fromkeys(passages), key=lambda passage: passage[0])
    for source, own in groupby(ordered, key=lambda passage: passage[0]):
        post = digest.articles[source]
        title = f"From the post “{post.title}”"
        blocks.append(Block(id=f"b{len(blocks) + 1}", kind="heading", level=2, text=title, markdown=""))
        for _, span in own:
            blocks.append(post.by_id[span.block].but(id=f"b{len(blocks) + 1}", text=post.text_of(span)))
            origins[blocks[-1].id] = source, span
    language = joint_language((digest.articles[source].language for source, _ in ordered), digest.language)
    title = f"Passages from a digest's {len(digest.articles)} posts"
    return Article(title=title, language=language, blocks=blocks), origins
