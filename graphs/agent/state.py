"""What the agent takes, keeps and returns."""

from typing import Annotated, Any, NotRequired

from langgraph.channels import EphemeralValue
from pydantic import Field
from typing_extensions import TypedDict

from reread.graphs.agent.calls import Observation
from reread.graphs.agent.parser import Action
from reread.graphs.agent.posts import Posts, keyed
from reread.graphs.runtime import Facts, Run
from reread.graphs.values import AgentStep, Answer, Article, Exchange, Source


class AgentInput(Facts):
    question: Annotated[str, Field(description="What you want to know.")]
    # Ephemeral, so that a source which could not be read does not fail the thread's next question too.
    source: NotRequired[
        Annotated[
            str | list[str] | None,
            Field(description="The post to ask about, as a URL or a path, or a list of them."),
            EphemeralValue,
        ]
    ]
    article: NotRequired[Annotated[Article | None, Field(description="A post that is already read.")]]
    history: NotRequired[
        Annotated[list[Exchange], Field(description="Earlier questions and answers. A thread keeps its own.")]
    ]


class AgentOutput(TypedDict):
    answer: Annotated[Answer, Field(description="The answer, with its checked claims, sources and steps.")]
    final_doc: Annotated[str, Field(description="The answer as Markdown.")]
    article: NotRequired[Annotated[Article | None, Field(description="The post, if there was just one.")]]


class AgentState(Facts, total=False):
    """Also the type of an update, since the first node rewrites the input."""

    question: str
    source: Annotated[str | list[str] | None, EphemeralValue]
    article: Article | None
    several: dict[str, Article]
    """The posts by key, when more than one was named. There is then no `article`."""
    history: list[Exchange]
    answer: Answer
    final_doc: str
    read_from: str | list[str]
    """The source named with the thread's last question."""
    turn: int
    replies: list[dict[str, Any] | None]
    """The model's own message in each turn of native tool calling. None where the call failed."""
    pending: list[Action]
    observation: Observation | None
    steps: list[AgentStep]
    sources: list[Source]
    text: str
    """The answer, once there is one."""
    votes: dict[str, int]
    recalled: bool
    """Whether the model has been asked what it remembers."""
    gave_up: str
    """Why there is no answer."""


def posts_of(state: AgentState, run: Run) -> Posts:
    article, library = state.get("article"), run.tools.library
    if not article:
        return Posts(state.get("several", {}), library)
    return Posts({"": article} if library is None else {"p1": keyed("p1", article)}, library)
