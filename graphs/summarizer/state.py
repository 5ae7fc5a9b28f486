"""What the summarizer takes, keeps and returns."""

import operator
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from reread.graphs.runtime import Facts
from reread.graphs.summarizer.division import Part
from reread.graphs.summarizer.draft import Critique, Written
from reread.graphs.values import Article, Summary
from reread.graphs.values.outline import Outline


class SummarizerInput(Facts):
    url: Annotated[str, Field(description="The post's address, or a file such as examples/retries.md.")]


class SummarizerOutput(TypedDict, total=False):
    final_doc: Annotated[str, Field(description="The summary as Markdown.")]
    summary: Annotated[Summary, Field(description="Its sentences, their verdicts, and the article.")]
    title: Annotated[str, Field(description="The post's title.")]
    planning_steps: Annotated[list[str], Field(description="The outline, a section an item.")]
    figures: Annotated[list[str], Field(description="The post's figures, as Markdown.")]
    tables: Annotated[list[str], Field(description="The post's tables, as Markdown.")]
    drafts: Annotated[list[str], Field(description="The TL;DR and each section before reflection.")]
    critiques: Annotated[list[Critique], Field(description="What the critic said, part by part.")]


class SummarizerUpdate(SummarizerOutput, total=False):
    article: Article
    outline: Outline
    wants_review: bool
    materials: list[str]
    parts: list[Part]
    written: Annotated[list[Written], operator.add]


class SummarizerState(SummarizerInput, SummarizerUpdate):
    """The input, and all that the nodes write."""
