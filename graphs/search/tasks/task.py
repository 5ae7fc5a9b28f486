"""What the search needs to know about a kind of problem."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Protocol, runtime_checkable

from reread.graphs.runtime import Run
from reread.graphs.values import Record


class Step(Record):
    """A proposal that the task has accepted."""

    text: str
    state: str
    """All that matters about where the step leads. The model judges it, and equal states are judged once."""
    answer: str | None = None
    """Set when the step completes an answer."""
    merit: float = 0.0
    """What code can tell of its worth. The model's score is added to it."""


class Preset(Record):
    """How to search. `Options` describes the fields that a request can change."""

    strategy: Literal["bfs", "dfs", "direct", "cot", "cot-sc"] = "bfs"
    generate: Literal["propose", "sample"] = "propose"
    evaluate: Literal["value", "vote"] = "value"
    select: Literal["greedy", "sample"] = "greedy"
    breadth: int = 2
    samples: int | None = None
    """Unset: one call to `propose`, three to `sample`, five for `cot-sc`."""
    evaluations: int = 1
    max_depth: int = 4
    max_expansions: int = 100
    proposals: int = 8
    """The most steps that one `propose` call is asked for."""
    together: int = 40
    """The most candidates valued in one call."""
    valuing_calls: int | None = None
    """The most calls for one rating of a level. Candidates that do not fit in them go unrated."""
    spare_expansions: int = 0
    """For going back from dead ends, beyond what `breadth` states at each depth would take."""
    writes_up: bool = False
    """Unless the best path ends in an answer, one more call writes the answer from it."""


@runtime_checkable
class Task(Protocol):
    """Subclass it and write `goal`, `ask` and `step`. A `path` is the steps taken so far, empty at first."""

    name: str
    frugal: Preset = Preset()
    paper: Preset | None = None
    shape: Any = str
    """The type of one proposal: `str`, or a pydantic model for the language model to fill in."""

    def prepare(self, problem: str, run: Run) -> str:
        """The problem as the other methods get it. A `ValueError` says what is wrong with it."""
        return problem

    @abstractmethod
    def goal(self, problem: str) -> str:
        """The rules and the form of an answer. Every prompt opens with it."""

    @abstractmethod
    def ask(self, problem: str, path: Sequence[Step]) -> str:
        """Where things stand, and the form of a next step."""

    @abstractmethod
    def step(self, problem: str, path: Sequence[Step], proposal: Any) -> Step:
        """Read one proposal. A `ValueError` refuses it, and says why, before a model is paid to judge it."""

    def given(self, problem: str, path: Sequence[Step]) -> Sequence[Any]:
        """Proposals from elsewhere, which compete with the model's."""
        return ()

    def check(self, problem: str, answer: str) -> bool | None:
        """Whether the answer is right, or None if code cannot tell."""
        return None
