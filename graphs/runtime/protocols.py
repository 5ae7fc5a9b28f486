"""What comes from outside, as the graphs see it. `app` supplies each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, Protocol, TypedDict, TypeVar, Unpack

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import BaseTool
from pydantic import BaseModel

from reread.graphs.values import AgentStep, Article, Usage

ReplyT = TypeVar("ReplyT", bound=BaseModel)
Watcher = Callable[[str], None]


class Call(TypedDict, total=False):
    choices: Mapping[str, Sequence[str | int]]
    """The valid values of fields (or lists) of that name; `list.field` is the field in one list's items.
    They steer servers that can enforce them. The caller still validates."""
    stop: Sequence[str]
    limit: int
    """A generous bound on the reply's tokens, for small models that run on."""
    sample: int
    """Calls that differ only in this are sent and cached separately."""
    is_usable: Callable[[str], bool]
    """For a plain reply. One that fails it is malformed, and so is asked for again and not cached."""
    is_optional: bool
    """The result is whole without it, so a budget that leaves no room for it is no shortfall."""
    watch: Watcher
    """Makes the call stream. It gets the reply so far, which is unchecked and starts over on a retry.
    It runs on the calling thread, within the call's turn, so it must not call a model itself."""


class Model(Protocol):
    """A chat model behind the gateway, which sees to limits, retries, repair, budget, cache and usage.

    A call returns a whole, usable reply or raises: `CallFailed` if the run can go on without it, any other
    `RereadError` if it cannot.
    """

    @property
    def names(self) -> list[str]:
        """The models, in the order they are tried."""

    @property
    def context_tokens(self) -> int: ...

    @property
    def calls_tools(self) -> bool:
        """Whether `with_tools` works on this model. It turns false when such calls keep failing."""

    def text(self, prompt: str, **call: Unpack[Call]) -> str:
        """A plain reply."""

    def structured(self, prompt: str, schema: type[ReplyT], **call: Unpack[Call]) -> ReplyT:
        """A reply in the shape of `schema`. Bounds in its `json_schema_extra` steer as `choices` do."""

    def with_tools(self, messages: Sequence[BaseMessage], tools: Sequence[BaseTool]) -> AIMessage:
        """The model's own message, which must go back unchanged in the next turn."""

    def count(self, earlier: Mapping[str, Usage]) -> None:
        """Count calls from before the run was resumed against its budget, each id once."""


Ruling = Literal["entailed", "not_entailed", "refuted"]


class Judge(Protocol):
    """An entailment model, independent of the writer. Where it draws each line is its own affair."""

    def knows(self, *languages: str) -> bool: ...

    def ruling(self, sentence: str, premises: Iterable[str], *languages: str) -> Ruling | None:
        """Whether the sentence follows from any of them, if it can tell. It stops at one that it does."""

    def nearest(self, text: str, passages: Sequence[str]) -> list[int]:
        """The positions of those most like `text` in meaning, best first. Empty if it cannot tell."""


class Shelf(Protocol):
    """Saved posts, each under a number that it keeps."""

    def passages(self, query: str, limit: int) -> list[tuple[int, str]]:
        """The blocks that best match any of the query's words, as a post's number and a block's id."""

    def article(self, post: int) -> Article: ...


class Toolbox(Protocol):
    """The agent's tools."""

    @property
    def library(self) -> Shelf | None:
        """The saved posts, if the question is to be put to them."""

    def tools(
        self, question: str, posts: Mapping[str, Article], steps: Sequence[AgentStep]
    ) -> list[BaseTool]:
        """The tools for the next step. All they remember is `steps`, so a resumed run goes on the same."""

    def search_only(self) -> "Toolbox":
        """A toolbox whose one tool searches the web."""
