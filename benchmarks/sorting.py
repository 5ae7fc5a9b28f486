"""The Graph of Thoughts paper's sorting task, on the engine that merges digests, beside one direct call.

The model sorts and merges; code only splits the list and counts errors, as the paper does: neighbours out of
order, plus digits lost or invented.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel, Field, create_model

from benchmarks.data import print_table, rows
from reread.graphs.merge.engine import engine
from reread.graphs.runtime import Model
from reread.graphs.values import CallFailed
from tests.runs import events, open_run


def errors(result: list[int], original: list[int]) -> int:
    ours, theirs = Counter(result), Counter(original)
    return sum(a > b for a, b in pairwise(result)) + (ours - theirs).total() + (theirs - ours).total()


class Sorting:
    """A state is a JSON list."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def generate(self, part: str, sample: int) -> str:
        return self._ask(f"Sort this list in ascending order: {part}", [part], sample)

    def aggregate(self, states: Sequence[str], sample: int) -> str:
        return self._ask(
            f"Merge these sorted lists into one sorted list: {' and '.join(states)}", states, sample
        )

    def refine(self, state: str, merged: Sequence[str], sample: int) -> str:
        request = f"{state} should be the numbers of {' and '.join(merged)} in ascending order. Correct it."
        return self._ask(request, merged, sample)

    def join(self, states: Sequence[str]) -> str:
        return json.dumps(_numbers(states))

    def score(self, state: str, parts: Sequence[str]) -> float:
        return max(0, 1 - errors(json.loads(state), _numbers(parts)) / len(_numbers(parts)))

    def fits(self, states: Sequence[str]) -> bool:
        return len(states) <= 2

    def _ask(self, request: str, inputs: Sequence[str], sample: int) -> str:
        count = len(_numbers(inputs))
        request += f"\nKeep every duplicate: the result has {count} numbers. This is attempt {sample + 1}."
        bounded = Field(json_schema_extra={"maxItems": 2 * count})
        shape: type[BaseModel] = create_model("Sorted", numbers=(list[int], bounded))
        return json.dumps(self.model.structured(request, shape, limit=50 + 8 * count, sample=sample).numbers)


def _numbers(states: Sequence[str]) -> list[int]:
    return [number for state in states for number in json.loads(state)]


def by_graph(numbers: list[int], run, part: int, samples: int) -> list[int]:
    parts = [json.dumps(numbers[start : start + part]) for start in range(0, len(numbers), part)]
    job = run.nested({"samples": samples}, job=Sorting(run.model))
    merged = engine.invoke({"parts": parts}, context=job)
    return json.loads(merged["thoughts"][merged["winners"][0]]["state"])


def directly(numbers: list[int], run, *_) -> list[int]:
    try:
        with run.journal.recording():
            return json.loads(Sorting(run.model).generate(json.dumps(numbers), 0))
    except CallFailed:
        return numbers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--length", choices=["032", "064", "128"], default="032")
    parser.add_argument("--part", type=int, default=16, help="numbers in each part")
    parser.add_argument("--samples", type=int, default=2)
    parser.add_argument("--count", type=int, default=3, help="lists to sort")
    args = parser.parse_args()
    lists = [row["unsorted"] for row in rows(args.data, f"got/sorting_{args.length}")[: args.count]]
    lines = [["Left unsorted", fmean(errors(numbers, numbers) for numbers in lists), 0, 0]]
    for name, sort in (("One call", directly), ("Graph of Thoughts", by_graph)):
        run = open_run(model=args.model, base_url=args.base_url)
        if run.model is None:
            parser.error("sorting needs a model")
        found = [errors(sort(numbers, run, args.part, args.samples), numbers) for numbers in lists]
        lines.append(
            [
                name,
                fmean(found),
                found.count(0),
                (events(run).usage.calls + events(run).usage.cache_hits) / len(lists),
            ]
        )
    print_table(["Method", "Mean errors", f"Sorted of {len(lists)}", "Mean calls"], lines)


if __name__ == "__main__":
    main()
