"""Any problem in words. No fixed decomposition fits, so the model decides the steps, and when to stop."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from reread.graphs.search.tasks.task import Preset, Step, Task
from reread.prompts import prompt


class Move(BaseModel):
    step: str = Field(description="One step of reasoning, with its result.")
    final_answer: str = Field(description="Empty, unless this step settles the whole problem.")


class Problem(Task):
    name = "problem"
    # Six calls at most: propose and value, propose twice and value, write up.
    frugal = Preset(breadth=2, max_depth=2, proposals=3, valuing_calls=1, writes_up=True)
    shape = Move

    def goal(self, problem: str) -> str:
        return prompt("search/problem", "goal", problem=problem)

    def ask(self, problem: str, path: Sequence[Step]) -> str:
        return prompt("search/problem", "ask", path=path)

    def step(self, problem: str, path: Sequence[Step], proposal: Move) -> Step:
        answer = proposal.final_answer.strip()
        if not (text := re.sub(r"^\d+[.)] (?=.*\Z)", "", proposal.step.strip()) or answer):
            raise ValueError("empty")
        if not answer and any(text == earlier.text for earlier in path):
            raise ValueError("repeats an earlier step")
        lines = [*(earlier.text for earlier in path), text, *([f"Answer: {answer}"] if answer else [])]
        return Step(text=text, state="\n".join(lines), answer=answer or None)
