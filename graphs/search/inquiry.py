"""One problem, with all that the nodes of a search need to work on it."""

from collections.abc import Sequence

from reread.graphs.runtime import Calls, Model, Run
from reread.graphs.search.tasks import Preset, Task
from reread.graphs.values import Thought, lineage


class Inquiry:
    def __init__(self, task: Task, problem: str, preset: Preset, model: Model, run: Run) -> None:
        self.task, self.problem, self.preset, self.model = task, problem, preset, model
        self.options = run.options
        self.calls = Calls(run)

    @property
    def goal(self) -> str:
        return self.task.goal(self.problem)

    @property
    def prunes(self) -> bool:
        """Whether what is rated impossible is set aside. The paper does that only depth-first."""
        is_frugal = self.options.preset == "frugal"
        return self.preset.evaluate == "value" and (is_frugal or self.preset.strategy == "dfs")

    def can_grow(self, thought: Thought, thoughts: Sequence[Thought]) -> bool:
        return thought.answer is None and len(lineage(thoughts, thought.id)) <= self.preset.max_depth

    def verifies(self, thought: Thought) -> bool:
        return thought.answer is not None and bool(self.task.check(self.problem, thought.answer))

    def checked(self, thought: Thought) -> Thought:
        """The thought, marked invalid if it holds an answer that the task's check refuses."""
        if thought.answer is None or self.task.check(self.problem, thought.answer) in (True, None):
            return thought
        return thought.but(status="invalid", note="fails the check")
