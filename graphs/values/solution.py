"""What a search returns."""

from typing import Literal

from reread.graphs.values.records import Result
from reread.graphs.values.thoughts import Thought, lineage


class Solution(Result):
    """An answer, how far it can be trusted, and the tree of thoughts behind it."""

    task: str
    problem: str
    status: Literal["solved", "unverified", "unsolved"]
    """`solved` passed the task's own check. `unverified` is an answer that no check can confirm."""
    answer: str | None
    """None when unsolved."""
    thoughts: list[Thought]
    """The first is the problem itself."""
    best: int
    """The id of the thought with the answer or, when unsolved, of the one that came furthest."""

    @property
    def steps(self) -> list[str]:
        return [thought.text for thought in lineage(self.thoughts, self.best)[1:]]
