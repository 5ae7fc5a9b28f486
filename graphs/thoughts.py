"""What the Tree of Thoughts and the Graph of Thoughts share: the record, ranking and parallel calls."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeVar

from langchain_core.runnables.config import ContextThreadPoolExecutor

from reread.graphs.errors import BudgetSpent, CallFailed
from reread.graphs.records import Record
from reread.graphs.run import Run

T = TypeVar("T")


class Thought(Record):
    """A node of the tree or graph. In a list of thoughts, `id` is the position."""

    id: int
    parents: list[int] = []
    text: str
    """The step or operation that made it."""
    state: str = ""
    """Where that leads, in the task's own notation."""
    answer: str | None = None
    """Set when it ends the search."""
    score: float | None = None
    status: Literal["open", "kept", "outranked", "pruned", "invalid", "repeated"] = "open"
    """`open` awaits a decision. `pruned` was rated impossible, `invalid` was refused by code, and `repeated`
    reaches the state of an earlier thought."""
    note: str = ""
    """Why it is invalid."""


def ranked(thoughts: Iterable[Thought]) -> list[Thought]:
    """Best first. Equals keep their order."""
    return sorted(thoughts, key=lambda thought: -(thought.score or 0))


def lineage(thoughts: Sequence[Thought], last: int) -> list[Thought]:
    """The thought `last` and all that it descends from, oldest first."""
    found, waiting = set(), [last]
    while waiting:
        if (current := waiting.pop()) not in found:
            found.add(current)
            waiting += thoughts[current].parents
    return [thoughts[position] for position in sorted(found)]


def updated(thoughts: Sequence[Thought], changed: Iterable[Thought]) -> list[Thought]:
    by_id = {thought.id: thought for thought in changed}
    return [by_id.get(thought.id, thought) for thought in thoughts]


class Calls:
    """Makes the model calls of one node at once. A call that fails costs its own result and no other."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.budget_spent = False

    def all(self, calls: Sequence[Callable[[], T]]) -> list[T | None]:
        """The results in the order of `calls`, with None for each that failed."""
        if len(calls) < 2:
            return [self._attempt(call) for call in calls]
        pool = ContextThreadPoolExecutor(self._run.options.concurrency)
        try:
            return list(pool.map(self._attempt, calls))
        finally:
            pool.shutdown(cancel_futures=True)  # after a fatal error, the queued calls are not worth making

    def _attempt(self, call: Callable[[], T]) -> T | None:
        try:
            return call()
        except BudgetSpent:
            self.budget_spent = True  # the gateway reports it
        except CallFailed as error:
            self._run.warnings.append(f"A model call was skipped: {error}")
        return None
