"""Recorded ReAct runs, replayed from their raw text through the real parser and loop.

    python -m benchmarks.react_replay --data DIR [--model NAME]

With `--model`, that model takes the turns, and meets the recorded observations where it acts alike.
"""

import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from langchain_core.tools import StructuredTool

from benchmarks.data import print_table, rows
from benchmarks.react import arguments, exact_match, posed, settings
from reread.graphs.agent import agent, loop
from reread.graphs.values import Answer
from tests.doubles.scripted import Scripted
from tests.runs import open_run


def replies(raw: str) -> list[str]:
    """What the model wrote in each turn: the raw text from one observation to the next.

    An observation may run over several lines. The recording harness printed a reply that it could not
    parse after "ohh...", and then its second try; the first is the one replayed.
    """
    turns = re.split(r"(?ms)^Observation \d+:.*?(?=^Thought \d+:|^ohh\.\.\.|\Z)", raw)[:-1]
    return [re.sub(r"(?s)^ohh\.\.\.(.*?)\nThought \d+:.*", r"\1", turn) for turn in turns]


class Recording:
    """A toolbox that gives the observations of one recorded run."""

    library = None

    def __init__(self, row: dict) -> None:
        self.row = row

    def tools(self, question, posts, steps):
        def recorded(name: str, description: str) -> StructuredTool:
            def observe(text: str) -> str:
                action = f"{name}[{text}]"
                seen = [step["observation"] for step in self.row["steps"] if step["action"] == action]
                return next(iter(seen[sum(step.action == action for step in steps) :]), "No results.")

            return StructuredTool.from_function(observe, name=name, description=description)

        return [
            recorded("Search", "Give the opening of the Wikipedia page with this title."),
            recorded("Lookup", "Give the next sentence of that page that contains the keyword."),
        ]


def replay(row: dict, given: dict) -> Answer:
    script = {"model": Scripted(reply=replies(row["raw"])), "max_steps": len(row["steps"]), "cache": False}
    run = replace(open_run(**(given if given["model"] else given | script)), tools=Recording(row))
    return Answer.model_validate(agent.invoke({"question": posed(row)}, context=run)["answer"])


def measure(data: Path, name: str, limit: int | None, given: dict) -> list[object]:
    recorded = rows(data, f"react/{name}_trajectories")[:limit]
    with patch.object(loop, "STALE_TURNS", 1000):
        free = [replay(row, given) for row in recorded]
    guarded = [replay(row, given) for row in recorded]

    def right(answers: list[Answer]) -> int:
        return sum(
            exact_match(answer.text, row["answer"]) for answer, row in zip(answers, recorded, strict=True)
        )

    def steps(answers: list[Answer]) -> int:
        return sum(len(answer.steps) for answer in answers)

    alike = sum(
        [step.action for step in answer.steps] == [step["action"] for step in row["steps"]]
        for answer, row in zip(free, recorded, strict=True)
    )
    nudged = sum(any(step.repeated for step in answer.steps) for answer in guarded)
    was_right = sum(row["correct"] for row in recorded)
    saved = steps(free) - steps(guarded)
    return [name, len(recorded), alike, was_right, right(free), right(guarded), steps(free), nudged, saved]


if __name__ == "__main__":
    asked = arguments(__doc__).parse_args()
    header = ["Set", "Runs", "Same actions", "Right as recorded", "Right", "Right with the guard", "Steps"]
    print_table(
        [*header, "Runs nudged", "Steps saved"],
        [measure(asked.data, name, asked.limit, settings(asked)) for name in ("fever", "hotpotqa")],
    )
