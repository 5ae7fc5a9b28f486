"""What the parent takes, keeps and returns."""

from typing import Annotated

from langchain_core.messages import AnyMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import add_messages
from pydantic import Field
from typing_extensions import TypedDict

from reread.graphs.parent.request import Mode, Request
from reread.graphs.parent.thread import Turn
from reread.graphs.runtime import Facts
from reread.graphs.values import Answer, Article, Digest, Exchange, Solution, Summary

Messages = Annotated[
    list[AnyMessage], Field(description="A chat; the last message is the request."), add_messages
]


class Memory(Facts, total=False):
    """With `posts`, what a thread keeps. A checkpointer or a `Conversation` supplies it, never a request."""

    turns: list[Turn]


class ParentInput(Memory, total=False):
    """Each key but `messages` lasts one step, so no part of a request can leak into the thread's next."""

    messages: Messages
    text: Annotated[str, Field(description="Free text, routed as a chat message is."), EphemeralValue]
    url: Annotated[str, Field(description="One post."), EphemeralValue]
    sources: Annotated[list[str], Field(description="One post or several."), EphemeralValue]
    question: Annotated[str, Field(description="About the post, or the world."), EphemeralValue]
    task: Annotated[str, Field(description="The kind of problem, such as game24."), EphemeralValue]
    problem: Annotated[str, Field(description="A puzzle or problem to solve."), EphemeralValue]
    mode: Annotated[Mode | None, Field(description="What to do. Unset: the input decides."), EphemeralValue]


class ParentOutput(TypedDict, total=False):
    messages: Messages
    final_doc: Annotated[str, Field(description="The result as Markdown.")]
    request: Annotated[Request, Field(description="How the request was understood, and why.")]
    summary: Annotated[
        Summary | None, Field(description="The result of `summarize`. Questions about its post keep it.")
    ]
    digest: Annotated[Digest | None, Field(description="The result of `digest`.")]
    answer: Annotated[Answer | None, Field(description="The result of `ask`.")]
    solution: Annotated[Solution | None, Field(description="The result of `solve`.")]


class ParentState(ParentInput, ParentOutput, total=False):
    """Also the type of an update, since routing rewrites the input."""

    said: str
    is_chat: bool
    source: Annotated[str | list[str], EphemeralValue]
    history: list[Exchange]
    article: Article | None
    """Where the checkpoints of earlier releases hold their one post."""
