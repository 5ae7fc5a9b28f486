"""A digest is an overview, and themes of points. Every sentence is checked against the posts it cites."""

from typing import Self

from pydantic import model_validator

from reread.graphs.values.article import Article
from reread.graphs.values.claim import Claim, restore_spans
from reread.graphs.values.records import Record, Result
from reread.graphs.values.section import Style
from reread.graphs.values.summary import Change
from reread.graphs.values.thoughts import Thought


class SourcedClaim(Claim):
    source: int
    """The position in `Digest.articles` of the post that it was checked against."""


class DigestClaim(SourcedClaim):
    also: list[SourcedClaim] = []
    """The sentences of other posts that make the same point, or this one as it rests on each of them."""

    @property
    def each(self) -> list[SourcedClaim]:
        """One for every post that it cites."""
        return [self, *self.also]


class Point(Record):
    claims: list[DigestClaim]
    """One, or one for each side where the posts differ."""

    @property
    def is_one_posts(self) -> bool:
        return not self.claims[1:] and not self.claims[0].also


class Theme(Record):
    heading: str
    """What its points are about, or the title of the one post that makes them. Empty if they have no name."""
    points: list[Point]


class Digest(Result):
    """Several posts in one document."""

    articles: list[Article]
    language: str
    overview: list[DigestClaim] = []
    """What the posts say together. Its sentences are not among `claims`."""
    themes: list[Theme]
    thoughts: list[Thought]
    """How the summaries were merged. The first are the summaries, in the order of `articles`."""
    best: int
    """The id of the thought that became the digest."""
    changes: list[Change] = []
    """The sentences of that thought that the critic took out."""
    focus: str = ""
    """What it was asked to be about."""
    style: Style = "notes"

    @property
    def claims(self) -> list[DigestClaim]:
        return [claim for theme in self.themes for point in theme.points for claim in point.claims]

    @model_validator(mode="after")
    def _restored(self) -> Self:
        every = every_sentence(self)
        for source, article in enumerate(self.articles):
            restore_spans([claim for claim in every if claim.source == source], article.texts)
        return self


def every_sentence(digest: Digest) -> list[SourcedClaim]:
    """Those that the themes show, and those of other posts that only lend them a link."""
    return [one for claim in digest.claims for one in claim.each]
