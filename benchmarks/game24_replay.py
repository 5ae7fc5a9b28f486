"""GPT-4's recorded Game of 24 runs, replayed through the search graph. No model is called.

First with the paper's behaviour, which must reproduce every selection; then with the built-in task, which
validates each step, on the same proposals and values, looked up by the numbers left. Last, the default
settings beside others: these ask for one rating where the log has three, so each puzzle is played three
times, with the ratings dealt out at random.
"""

import argparse
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement, product
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.data import print_table, rows
from reread.graphs.search import search
from reread.graphs.search.evaluation import VALUES, Ratings
from reread.graphs.search.tasks import TASKS, Preset, Step, Task
from reread.graphs.search.tasks.game24 import Game24
from reread.graphs.values import Solution, lineage
from tests.runs import open_run

GAME = TASKS["game24"]
# The log holds only the sum of three ratings. Fewer than three means that a reply could not be read.
RATINGS = {
    round(sum(VALUES[rating] for rating in ratings), 3): ratings
    for count in range(4)
    for ratings in combinations_with_replacement(VALUES, count)
}


class Replay:
    """Stands in for the model. Both tables are keyed by a state as the prompts show it."""

    context_tokens = 100_000
    turn = 0
    """Which of a state's logged ratings is given first."""

    def __init__(self, proposals: dict[str, list[str]], values: dict[str, float]) -> None:
        self.proposals, self.values, self.valued = proposals, values, []
        self.calls = []

    def structured(self, prompt, schema, *, sample=0, **_):
        self.calls.append(prompt)
        if schema is not Ratings:
            return schema(steps=self.proposals.get(re.search(r"Numbers left: (.*)", prompt)[1], []))
        states = re.findall(r"Candidate \d+:\n(.*)", prompt)
        self.valued += states if sample == 0 else []
        return Ratings(
            ratings=[
                {"candidate": number, "reason": "", "rating": rating}
                for number, state in enumerate(states, 1)
                for rating in self.ratings(state)[sample + self.turn :][:1]
            ]
        )

    def ratings(self, state: str) -> list[str]:
        """Shuffled, or the first would always be the most hopeful."""
        logged = RATINGS[round(self.values.get(state, 0), 3)]
        return Random(state).sample(logged, len(logged))


class PlainBeam(Game24):
    """The paper's search at the default's prices: it expands its three best, whatever they were rated."""

    paper = Preset(breadth=3, max_depth=3, proposals=12)


class PaperGame(Task):
    """Every line is a candidate, nothing is validated, and a fourth step writes the answer."""

    name = "game24"
    paper = Preset(breadth=5, max_depth=4, evaluations=3, together=1)

    def goal(self, problem):
        return problem

    def ask(self, problem, path):
        return f"Numbers left: {path[-1].state if path else 'start'}"

    def step(self, problem, path, proposal):
        place, _, line = proposal.partition(" ")
        return Step(text=line, state=place, answer=line if len(path) == 3 else None)


def as_in_the_paper(log: dict) -> Replay:
    """A state is a candidate's place in the log."""
    proposals, values, places = {}, {}, ["start"]
    for level in log["steps"]:
        parent, unused = 0, list(enumerate(level["new_ys"]))
        for at, (candidate, value) in enumerate(zip(level["new_ys"], level["values"], strict=True)):
            while not candidate.startswith(level["ys"][parent]):
                parent += 1
            values[place := f"{level['step']}.{at}"] = value
            proposals.setdefault(places[parent], []).append(f"{place} {last_line(candidate)}")
        places = []
        for selected in level["select_new_ys"]:
            unused.remove(first := next(pair for pair in unused if pair[1] == selected))
            places.append(f"{level['step']}.{first[0]}")
    return Replay(proposals, values)


def by_numbers_left(log: dict) -> Replay:
    """A state that the log never expanded has no proposals, and one that it never valued has no rating."""
    proposals, values = {}, {}
    for level in log["steps"][:3]:
        for candidate, value in zip(level["new_ys"], level["values"], strict=True):
            *before, line = candidate.removesuffix("\n").split("\n")
            proposals.setdefault(numbers_left(before[-1]) if before else level["x"], []).append(line)
            values.setdefault(numbers_left(line), value)
    return Replay(proposals, values)


def numbers_left(line: str) -> str:
    """As the built-in task writes them. A rounded decimal stands for the simple fraction beside it."""
    left = re.search(r"left: ([^)]*)", line)
    numbers = re.findall(r"-?\d+(?:\.\d+|/[1-9]\d*)?", left[1] if left else "")
    return " ".join(map(str, sorted(Fraction(n).limit_denominator(20) for n in numbers)))


def last_line(candidate: str) -> str:
    return candidate.removesuffix("\n").rpartition("\n")[2]


def is_right(numbers: str, text: str) -> bool:
    return bool(GAME.check(numbers, last_line(text.strip()).removeprefix("Answer:")))


def solve(numbers: str, model: Replay, task: Task, preset: str = "paper", **settings: int) -> Solution:
    run = replace(open_run(model="offline", preset=preset, **settings), model=model, job=task)
    return Solution.model_validate(search.invoke({"task": "", "problem": numbers}, context=run)["solution"])


def same_selections(solution: Solution, log: dict) -> int:
    selected = [Counter() for _ in log["steps"]]
    for thought in solution.thoughts[1:]:
        if thought.status == "kept":
            path = lineage(solution.thoughts, thought.id)[1:]
            selected[len(path) - 1]["".join(f"{step.text}\n" for step in path)] += 1
    return sum(
        ours == Counter(level["select_new_ys"]) for ours, level in zip(selected, log["steps"], strict=True)
    )


def cost_and_success(logs: list[dict], task: Task, preset: str, **settings: int) -> list[object]:
    calls, wins = [], []
    for log, turn in product(logs, range(3)):
        replay = by_numbers_left(log)
        replay.turn = turn
        solution = solve(log["steps"][0]["x"], replay, task, preset, **settings)
        calls.append(len(replay.calls))
        wins += [len(replay.calls)] if solution.status == "solved" else []
    return [len(wins), sum(spent <= 5 for spent in wins), fmean(calls), max(calls), sum(calls) / len(wins)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    logs = rows(parser.parse_args().data, "tot/game24_gpt4_bfs")
    paper, ours = Counter(), Counter()
    for log in logs:
        numbers = log["steps"][0]["x"]
        solution = solve(numbers, replay := as_in_the_paper(log), PaperGame())
        finalists = [t.answer for t in solution.thoughts if t.status == "kept" and t.answer]
        paper.update(
            selections=same_selections(solution, log),
            solved=any(is_right(numbers, answer) for answer in finalists),
            first=is_right(numbers, solution.answer or ""),
            valued=len(replay.valued),
        )
        solution = solve(numbers, replay := by_numbers_left(log), GAME)
        ours.update(solved=solution.status == "solved", valued=len(replay.valued))
    levels = [level for log in logs for level in log["steps"]]
    logged = sum(len(level["new_ys"]) for level in levels)
    selections = f"{paper['selections']} of {len(levels)}"
    print_table(
        [
            "Replay",
            "Same selections",
            f"Solved of {len(logs)}",
            "By the one answer given",
            f"Valued of {logged}",
            "Share",
        ],
        [
            [
                "The paper's behaviour",
                selections,
                paper["solved"],
                paper["first"],
                paper["valued"],
                paper["valued"] / logged,
            ],
            ["With validation", "", ours["solved"], ours["solved"], ours["valued"], ours["valued"] / logged],
        ],
    )
    print_table(
        ["Replay", f"Solved of {3 * len(logs)}", "In five calls", "Mean calls", "Most", "Calls a solution"],
        [
            ["A plain beam of three", *cost_and_success(logs, PlainBeam(), "paper")],
            ["The default", *cost_and_success(logs, GAME, "frugal")],
            ["--max-expansions 3", *cost_and_success(logs, GAME, "frugal", max_expansions=3)],
            ["--max-expansions 10", *cost_and_success(logs, GAME, "frugal", max_expansions=10)],
            ["--breadth 3", *cost_and_success(logs, GAME, "frugal", breadth=3)],
        ],
    )


if __name__ == "__main__":
    main()
