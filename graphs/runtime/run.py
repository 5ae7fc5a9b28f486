"""What a graph needs from the world. `app` builds one `Run` a request, and nested graphs share it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import BaseTool
from pydantic import BaseModel

from reread.graphs.runtime.options import Options
from reread.graphs.values import AgentStep, Article, RereadError, Result, Usage

if TYPE_CHECKING:  # a task is handed the run
    from reread.graphs.search.tasks import Task

ReplyT = TypeVar("ReplyT", bound=BaseModel)
ResultT = TypeVar("ResultT", bound=Result)


class Model(Protocol):
    """A chat model behind the gateway, which sees to limits, retries, repair, budget, cache and usage.

    A call returns a whole, usable reply or raises: `CallFailed` if the run can go on without it, any other
    `RereadError` if it cannot. Calls that differ only in `sample` are sent and cached separately.
    """

    @property
    def context_tokens(self) -> int: ...

    @property
    def calls_tools(self) -> bool:
        """Whether `with_tools` works on this model."""

    def text(
        self, prompt: str, *, stop: Sequence[str] = (), limit: int | None = None, sample: int = 0
    ) -> str:
        """A plain reply. `limit` is a generous bound on its tokens, for small models that run on."""

    def structured(
        self,
        prompt: str,
        schema: type[ReplyT],
        *,
        choices: dict[str, Sequence[str | int]] | None = None,
        limit: int | None = None,
        sample: int = 0,
    ) -> ReplyT:
        """A reply in the shape of `schema`.

        `choices` gives the valid values of fields (or lists) of that name; `list.field` means the field in
        one list's items. These, and bounds declared with `json_schema_extra`, steer servers that can enforce
        them; the caller still validates.
        """

    def with_tools(self, messages: Sequence[BaseMessage], tools: Sequence[BaseTool]) -> AIMessage:
        """The model's own message, which must go back unchanged in the next turn."""


class Judge(Protocol):
    """An entailment model, independent of the writer."""

    def knows(self, language: str) -> bool: ...

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (passage, sentence), the probability that the sentence follows from the passage."""


class Toolbox(Protocol):
    """The agent's tools."""

    warnings: list[str]
    """What the user should know about the tools that were used."""

    def tools(self, question: str, article: Article | None, steps: Sequence[AgentStep]) -> list[BaseTool]:
        """The tools for the next step. All they remember is `steps`, so a resumed run goes on the same."""

    def search_only(self) -> "Toolbox":
        """A toolbox whose one tool searches the web."""


@dataclass
class Run:
    """The options and services of one request."""

    options: Options
    model: Model | None
    """None for the offline writer."""
    judge: Judge | None
    read: Callable[[str], Article]
    """Reads a source named in the request, within what that request may reach."""
    render: Callable[[Result], str]
    usage: Callable[[], Usage]
    failure: Callable[[], str | None]
    """Why the model never answered, if it was called and no call succeeded."""
    tools: Toolbox
    task: "Task | None" = None
    """A problem type for the search, supplied from Python."""
    warnings: list[str] = field(default_factory=list)
    shortfalls: list[str] = field(default_factory=list)

    def noted(self, result: ResultT) -> ResultT:
        """`result` with what the run has met and spent so far."""
        usage = self.usage()
        return result.but(
            usage=usage.but(models=list(dict.fromkeys([*result.usage.models, *usage.models]))),
            warnings=list(dict.fromkeys([*result.warnings, *self.warnings])),
            shortfalls=list(dict.fromkeys([*result.shortfalls, *self.shortfalls])),
        )

    def finish(self, result: ResultT) -> ResultT:
        """The result as it is handed over, with its Markdown. A model that never answered is an error."""
        if not result.usage.models and (cause := self.failure()):
            raise RereadError(cause)
        result = self.noted(result)
        return result.but(markdown=self.render(result))
