"""What the digest's graph takes, keeps and returns."""

import operator
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from reread.graphs.runtime import Facts
from reread.graphs.values import Article, Digest, Summary


class MergeInput(Facts):
    sources: Annotated[list[str], Field(description="The posts' addresses, or files.")]


class MergeOutput(TypedDict, total=False):
    digest: Annotated[Digest, Field(description="Its overview and themes, and the posts.")]
    final_doc: Annotated[str, Field(description="The digest as Markdown.")]


class MergeUpdate(MergeOutput, total=False):
    articles: list[Article]
    language: str
    words: int
    summaries: Annotated[list[Summary], operator.add]
    failures: Annotated[list[str], operator.add]
    merged: Digest


class MergeState(MergeInput, MergeUpdate):
    """The input, and all that the nodes write."""


class Post(Facts):
    article: Article
    language: str
    words: int
