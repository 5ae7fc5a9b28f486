"""What the agent takes, keeps and returns."""

from typing import Annotated, Any, NotRequired

from langgraph.channels import EphemeralValue
from pydantic import Field
from typing_extensions import TypedDict

from reread.graphs.agent.calls import Observation
from reread.graphs.agent.parser import Action
from reread.graphs.runtime import Facts
from reread.graphs.values import AgentStep, Answer, Article, Exchange, Source


class AgentInput(Facts):
    question: Annotated[str, Field(description="What you want to know.")]
    # Ephemeral, so that a source which could not be read does not fail the thread's next question too.
    source: NotRequired[
        Annotated[str | None, Field(description="The post to ask about: a URL or a path."), EphemeralValue]
    ]
    article: NotRequired[Annotated[Article | None, Field(description="A post that is already read.")]]
    history: NotRequired[
        Annotated[list[Exchange], Field(description="Earlier questions and answers. A thread keeps its own.")]
    ]


class AgentOutput(TypedDict):
    answer: Annotated[Answer, Field(description="The answer, with its checked claims, sources and steps.")]
    final_doc: Annotated[str, Field(description="The answer as Markdown.")]
    article: NotRequired[Annotated[Article | None, Field(description="The post, if there was one.")]]


class AgentState(Facts, total=False):
    """Also the type of an update, since the first node rewrites the input."""

    question: str
    source: Annotated[str | None, EphemeralValue]
    article: Article | None
    history: list[Exchange]
    answer: Answer
    final_doc: str
    read_from: str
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
