"""Mini crosswords: a 5×5 grid with five clues across and five down, filled one word at a time."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from reread.graphs.runtime import Run
from reread.graphs.search.tasks.task import Preset, Step, Task
from reread.prompts import prompt

SIZE = 5
SLOTS = {
    **{f"h{row + 1}": range(row * SIZE, (row + 1) * SIZE) for row in range(SIZE)},
    **{f"v{column + 1}": range(column, SIZE * SIZE, SIZE) for column in range(SIZE)},
}
_CONFIDENCE = {"certain": 1.0, "high": 0.5, "medium": 0.2, "low": 0.1}


class Entry(BaseModel):
    slot: Literal["h1", "h2", "h3", "h4", "h5", "v1", "v2", "v3", "v4", "v5"]
    word: str = Field(json_schema_extra={"pattern": "^[A-Za-z]{5}$"})
    confidence: Literal["certain", "high", "medium", "low"]


class Crosswords(Task):
    name = "crosswords"
    frugal = Preset(strategy="dfs", breadth=3, max_depth=len(SLOTS), max_expansions=10)
    paper = frugal.but(samples=8, max_expansions=100)
    shape = Entry

    def prepare(self, problem: str, run: Run) -> str:
        lines = problem.splitlines() if "\n" in problem.strip() else problem.split("|")
        clues = [re.sub(r"(?i)^[hv][1-5][.:)]\s*", "", line.strip()) for line in lines if line.strip()]
        if len(clues) != len(SLOTS):
            raise ValueError("give ten clues, five across and then five down, one a line or separated by |")
        return "\n".join(clues)

    def goal(self, problem: str) -> str:
        return prompt("search/crosswords", "goal", clues=_board(problem, grid([])))

    def ask(self, problem: str, path: Sequence[Step]) -> str:
        return prompt("search/crosswords", "ask", board=_board(problem, grid([step.text for step in path])))

    def step(self, problem: str, path: Sequence[Step], proposal: Entry) -> Step:
        word, entries = proposal.word.strip().upper(), [step.text for step in path]
        pattern = _pattern(grid(entries), proposal.slot)
        if not re.fullmatch(f"[A-Z]{{{SIZE}}}", word):
            raise ValueError("not five letters")
        if "_" not in pattern:
            raise ValueError("already filled")
        if not re.fullmatch(pattern.replace("_", "."), word):
            raise ValueError(f"does not fit {pattern}")
        text = f"{proposal.slot}. {word}"
        letters = grid([*entries, text])
        rows = "\n".join(_pattern(letters, slot) for slot in list(SLOTS)[:SIZE])
        return Step(
            text=text,
            state=_board(problem, letters),
            answer=None if "_" in letters else rows,
            merit=_CONFIDENCE[proposal.confidence],
        )

    def check(self, problem: str, answer: str) -> bool | None:
        """Code can refuse what is not a full grid, but has no key to compare one with."""
        return None if re.fullmatch(f"[A-Za-z]{{{SIZE * SIZE}}}", re.sub(r"[\s,/|]", "", answer)) else False


def grid(entries: Sequence[str]) -> str:
    """The 25 letters, row by row, after entries such as `h1. AMIGO`. An empty square is `_`."""
    letters = ["_"] * (SIZE * SIZE)
    for entry in entries:
        slot, word = entry.split(". ")
        for square, letter in zip(SLOTS[slot], word, strict=True):
            letters[square] = letter
    return "".join(letters)


def _pattern(letters: str, slot: str) -> str:
    return "".join(letters[square] for square in SLOTS[slot])


def _board(problem: str, letters: str) -> str:
    clues = zip(SLOTS, problem.splitlines(), strict=True)
    return "\n".join(f"{slot}. {_pattern(letters, slot)}: {clue}" for slot, clue in clues)
