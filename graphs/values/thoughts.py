"""What the Tree of Thoughts and the Graph of Thoughts share: the record, and ranking."""

from collections.abc import Iterable, Sequence
from typing import Literal

from reread.graphs.values.records import Record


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
    """Why it is invalid, or why it was kept after all."""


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
