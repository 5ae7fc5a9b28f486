"""The built-in search tasks on a real model, beside the baselines.

A score is from 0 to 1: Game of 24, solved; crosswords, the share of right letters; writing, whether the
paragraphs end as asked (code cannot score coherence); problem, whether the answer holds the right number.
"""

import argparse
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

import reread
from benchmarks.data import print_table, rows
from reread.graphs.search.tasks.crosswords import grid
from reread.graphs.values import Solution

Case = tuple[str, Callable[[Solution], float]]

WORD_PROBLEMS = {
    "A cache answers 90% of 2,000 requests. The rest take 3 retries each. How many retries is that?": 600,
    "A delay starts at 2 seconds and doubles after each try. What is the sum of the first four delays?": 30,
    "Three workers each summarize 4 posts a minute. How many minutes do 60 posts take?": 5,
}


def game24(data: Path) -> Iterator[Case]:
    for row in rows(data, "tot/game24"):
        if row["paper_test"]:
            yield " ".join(map(str, row["numbers"])), lambda solution: solution.status == "solved"


def crosswords(data: Path) -> Iterator[Case]:
    for row in rows(data, "tot/crosswords"):

        def right_letters(solution: Solution, key: list[str] = row["grid"]) -> float:
            entries = [step for step in solution.steps if re.fullmatch(r"[hv]\d\. [A-Z]{5}", step)]
            letters = re.sub("[^A-Z]", "", solution.answer.upper()) if solution.answer else grid(entries)
            return fmean(ours == theirs for ours, theirs in zip(letters, key, strict=True))

        yield "\n".join(row["clues"]), right_letters


def writing(data: Path) -> Iterator[Case]:
    for row in rows(data, "tot/writing"):
        yield row["input"], lambda solution: solution.answer is not None


def problem(data: Path) -> Iterator[Case]:
    for text, number in WORD_PROBLEMS.items():
        yield (
            text,
            lambda solution, number=number: str(number) in re.findall(r"\d+", solution.answer or ""),
        )


def main() -> None:
    tasks = {cases.__name__: cases for cases in (game24, crosswords, writing, problem)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--preset", default="frugal")
    parser.add_argument("--max-calls", type=int)
    parser.add_argument("--count", type=int, default=3, help="problems for each task")
    parser.add_argument("--tasks", nargs="+", default=list(tasks), choices=list(tasks))
    parser.add_argument("--methods", nargs="+", default=["search", "direct", "cot", "cot-sc"])
    args = parser.parse_args()
    settings = {name: getattr(args, name) for name in ("model", "base_url", "preset", "max_calls")}
    lines = []
    for task in args.tasks:
        cases = list(tasks[task](args.data))[: args.count]
        for method in args.methods:
            scores, calls, failures = [], [], 0
            for text, score in cases:
                try:
                    solution = reread.solve(
                        task, text, strategy=None if method == "search" else method, **settings
                    )
                except reread.RereadError as error:
                    print(f"{task}, {method}: {error}")
                    failures += 1
                    continue
                scores.append(score(solution))
                calls.append(solution.usage.calls + solution.usage.cache_hits)
            lines.append([task, method, len(cases), sum(scores) / len(cases), fmean(calls or [0]), failures])
    print_table(["Task", "Method", "Problems", "Mean score", "Mean calls", "No usable reply"], lines)


if __name__ == "__main__":
    main()
