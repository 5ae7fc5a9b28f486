"""HotpotQA exact match and FEVER accuracy, by method.

    python -m benchmarks.react --data DIR --model NAME [--set hotpotqa|fever] [--limit N] [--methods a,b]

`hotpotqa` and `fever` use live Wikipedia. `hotpotqa_distractor` needs none: the paragraphs of all its
questions are served from a loopback MediaWiki double.
"""

import argparse
import random
import re
import string
import sys
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import reread
from benchmarks.data import print_table, rows
from reread.graphs.values import Answer
from tests.doubles.wikipedia import Wikipedia

METHODS = "standard,cot,cot-sc,act,react,react-cot-sc,cot-sc-react"


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--protocol", choices=["auto", "native", "text"])
    parser.add_argument("--max-steps", type=int)
    parser.add_argument("--limit", type=int, help="take only this many rows")
    return parser


def settings(asked: argparse.Namespace) -> dict:
    """With no critic, since only the answers are scored."""
    given = {name: getattr(asked, name) for name in ("model", "base_url", "protocol", "max_steps")}
    return given | {"critic": "offline"}


def posed(row: dict) -> str:
    if row["id"].startswith("fever"):
        return f"Is this claim true? {row['question']} Answer only SUPPORTS, REFUTES or NOT ENOUGH INFO."
    return f"{row['question'].strip()} Answer in a few words."


def words(text: str) -> list[str]:
    """HotpotQA's normalization: no case, punctuation or articles."""
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(?:a|an|the)\b", " ", bare).split()


def exact_match(text: str, gold: str) -> bool:
    return words(text) == words(gold)


def f1(text: str, gold: str) -> float:
    given, wanted = Counter(words(text)), Counter(words(gold))
    return 2 * (given & wanted).total() / (given.total() + wanted.total() or 1)


def measure(method: str, sample: list[dict], given: dict) -> list[object]:
    answers: list[Answer] = []
    for row in sample:
        answers.append(reread.ask(posed(row), method=method, **given))
        actions = " ".join(step.action[:40] or "(none)" for step in answers[-1].steps)
        print(f"{method} {row['id']}: {row['answer']!r} <- {actions}", file=sys.stderr)
    # In FEVER, finding nothing is one of the three answers.
    pairs = [
        (answer.text or ("NOT ENOUGH INFO" if row["id"].startswith("fever") else ""), row["answer"])
        for answer, row in zip(answers, sample, strict=True)
    ]
    return [
        method,
        f"{sum(exact_match(*pair) for pair in pairs)} of {len(pairs)}",
        sum(f1(*pair) for pair in pairs) / len(pairs),
        sum(answer.basis == "none" for answer in answers),
        sum(answer.basis == "memory" for answer in answers),
        sum(answer.usage.calls + answer.usage.cache_hits for answer in answers) / len(answers),
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--set", choices=["hotpotqa", "fever", "hotpotqa_distractor"], default="hotpotqa")
    parser.add_argument("--methods", default=METHODS)
    parser.add_argument("--samples", type=int)
    asked = parser.parse_args()
    questions = rows(asked.data, f"react/{asked.set}")
    random.Random(0).shuffle(questions)
    given = settings(asked) | {"samples": asked.samples}
    with ExitStack() as stack:
        if asked.set == "hotpotqa_distractor":
            pages = {title: "".join(text) for row in questions for title, text in row["context"]}
            given["wikipedia_url"] = stack.enter_context(Wikipedia(pages)).api
        sample = questions[: asked.limit or 100]
        lines = [measure(method, sample, given) for method in asked.methods.split(",")]
    print_table(["Method", "Exact match", "F1", "Not found", "From memory", "Calls a question"], lines)


if __name__ == "__main__":
    main()
