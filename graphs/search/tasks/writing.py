"""Creative writing: a coherent passage whose paragraphs end in given sentences. A plan, then the text."""

import re
from collections.abc import Sequence

from reread.graphs.search.tasks.task import Preset, Step, Task
from reread.graphs.text import split_sentences
from reread.prompts import prompt


class Writing(Task):
    name = "writing"
    frugal = Preset(generate="sample", evaluate="vote", samples=2, breadth=1, max_depth=2, proposals=3)
    paper = frugal.but(samples=5, evaluations=5)

    def goal(self, problem: str) -> str:
        return prompt("search/writing", "goal", endings=split_sentences(problem))

    def ask(self, problem: str, path: Sequence[Step]) -> str:
        return prompt("search/writing", "ask", path=path)

    def step(self, problem: str, path: Sequence[Step], proposal: str) -> Step:
        if not (text := proposal.strip()):
            raise ValueError("empty")
        return Step(text=text, state=text, answer=text if path else None)

    def check(self, problem: str, answer: str) -> bool | None:
        """Code can refuse a passage for its endings, but cannot confirm that it is coherent."""
        paragraphs = [_letters(line) for line in answer.splitlines() if _letters(line)]
        endings = [_letters(ending) for ending in split_sentences(problem)]
        if len(paragraphs) != len(endings) or paragraphs == endings:
            return False
        return None if all(map(str.endswith, paragraphs, endings)) else False


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
