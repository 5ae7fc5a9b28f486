"""A summary is sections of claims. Markdown, HTML and JSON are renderings of this one value."""

from typing import Literal, Self

from pydantic import model_validator

from reread.graphs.values.article import Article
from reread.graphs.values.claim import Claim, restore_spans
from reread.graphs.values.records import Record, Result


class Element(Record):
    """One piece of a section's layout."""

    kind: Literal["paragraph", "list", "material"]
    ids: list[str]
    """Of its claims, or of the one block that a material is."""


class Section(Record):
    heading: str
    claims: list[Claim]
    materials: list[str] = []
    """Ids of the figures, tables, listings and formulas that it shows."""
    fell_back: bool = False
    """Whether the model failed to write it. It then holds quotes, or nothing in a translation."""
    layout: list[Element] = []
    """How its claims and materials are set, in reading order. Every format renders this."""

    def claims_in(self, element: Element) -> list[Claim]:
        by_id = {claim.id: claim for claim in self.claims}
        return [by_id[claim] for claim in element.ids]

    def plain_layout(self, is_written: bool) -> list[Element]:
        """The sentences and then the materials. Quotes do not run on as a paragraph does."""
        ids = [claim.id for claim in self.claims]
        text = Element(kind="paragraph" if is_written and not self.fell_back else "list", ids=ids)
        return [*([text] if ids else []), *(Element(kind="material", ids=[id_]) for id_ in self.materials)]


class Change(Record):
    """What reflection or the final check did to one sentence."""

    before: str = ""
    """Empty for a sentence that was added."""
    after: str = ""
    """Empty for a sentence that was removed."""
    reason: str = ""
    by: Literal["revision", "check", "heading"] = "revision"
    """`check` took out a sentence that was still unsupported after the last revision, and `heading`
    a heading."""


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

    @property
    def claims(self) -> list[Claim]:
        return [*self.tldr, *(claim for section in self.sections for claim in section.claims)]

    @property
    def writers(self) -> list[str]:
        """The models that wrote it, or tried to. One that only planned it is not among them."""
        is_picked = all(claim.quoted for claim in self.claims) and not (self.changes or self.shortfalls)
        return [] if is_picked else self.usage.models

    def layout_of(self, section: Section) -> list[Element]:
        """Its own, unless it was stored without one or has been edited since."""
        placed = sorted(id_ for element in section.layout for id_ in element.ids)
        is_current = placed == sorted([*(claim.id for claim in section.claims), *section.materials])
        return section.layout if is_current else section.plain_layout(is_written=bool(self.writers))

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
