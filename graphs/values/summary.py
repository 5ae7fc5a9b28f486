"""A summary is sections of claims. Markdown, HTML and JSON are renderings of this one value."""

from typing import Literal, Self

from pydantic import model_validator

from reread.graphs.values.article import Article
from reread.graphs.values.claim import Claim, restore_spans
from reread.graphs.values.records import Record, Result
from reread.graphs.values.section import Element, Section

UNSUPPORTED = "Unsupported sentences: "
"""How the shortfall of a report that has any begins."""


class Change(Record):
    """What reflection or the final check did to one sentence."""

    before: str = ""
    """Empty for a sentence that was added."""
    after: str = ""
    """Empty for a sentence that was removed."""
    reason: str = ""
    by: Literal["revision", "check", "heading", "length"] = "revision"
    """`check` took out a sentence that was still unsupported after the last revision, `heading` a heading,
    and `length` a sentence for which there was no room."""


class Gap(Record):
    """A part of the post that no sentence cites."""

    heading: str
    blocks: list[str]


class WebResult(Record):
    """Something a web search found. It is background, never a claim of the post."""

    title: str
    url: str
    text: str


class Summary(Result):
    """A checked summary of one post."""

    article: Article
    language: str
    tldr: list[Claim]
    sections: list[Section]
    changes: list[Change] = []
    left_out: list[Gap] = []
    background: list[WebResult] = []
    focus: str = ""
    """What it was asked to be about."""
    misses_focus: bool = False
    """Whether nothing about the focus was found, so that it is a general summary."""
    critics: list[str] = []
    """The models that were to judge it, where they are not the writer."""

    @property
    def claims(self) -> list[Claim]:
        return [*self.tldr, *(claim for section in self.sections for claim in section.claims)]

    @property
    def writers(self) -> list[str]:
        """The models that wrote it, or tried to. One that only planned it is not among them."""
        is_picked = all(claim.quoted for claim in self.claims) and not (self.changes or self.shortfalls)
        return [] if is_picked else [model for model in self.usage.models if model not in self.critics]

    def layout_of(self, section: Section) -> list[Element]:
        """Its own, unless it was stored without one or has been edited since."""
        return section.layout if section.is_laid_out else section.plain_layout(is_written=bool(self.writers))

    @model_validator(mode="after")
    def _restored(self) -> Self:
        restore_spans(self.claims, self.article.texts)
        for section in self.sections:
            section.layout[:] = self.layout_of(section)
        return self


class Report(Result):
    """Someone else's summary, checked sentence by sentence."""

    article: Article
    language: str
    claims: list[Claim]

    @model_validator(mode="after")
    def _restored(self) -> Self:
        restore_spans(self.claims, self.article.texts)
        return self
