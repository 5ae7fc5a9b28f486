"""HotpotQA's paragraphs as one library: how well search finds the evidence, and how well the agent answers.

    python -m benchmarks.hotpot_library --data DIR [--questions 20 --model NAME]

Each paragraph of every question is a saved post. Without --questions, no model is called.
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import reread
from benchmarks.data import print_table, rows
from benchmarks.react import arguments, exact_match, f1, posed, settings
from reread.graphs.agent.calls import perform
from reread.graphs.agent.parser import Action
from reread.library.store import Store
from reread.service.services import Services


def fill(folder: Path, questions: list[dict]) -> None:
    library = Store(folder)
    paragraphs = {title: "".join(text) for row in questions for title, text in row["context"]}
    for title, text in paragraphs.items():
        block = reread.Block(id="b1", kind="paragraph", text=text, markdown=text)
        article = reread.Article(title=title, blocks=[block])
        library.save(reread.Summary(article=article, language="en", tldr=[], sections=[]))
    print(f"{len(library.posts())} posts, from {len(questions)} questions\n")


def search(folder: Path, questions: list[dict]) -> None:
    """One search, for the question as it stands."""
    toolbox = Services(model="offline", library=True, data_dir=folder).run().tools

    def shown(question: str) -> set[str]:
        seen = perform(Action(tool="Search", input=question), toolbox.tools(question, {}, []))
        return {source.title for source in seen.sources}

    def top_ten(question: str) -> set[str]:
        return {toolbox.library.article(post).title for post, _ in toolbox.library.passages(question, 10)}

    lines = []
    for name, titles in (("Shown to the agent", shown), ("Top 10", top_ten)):
        missed = [
            len({title for title, _ in row["supporting_facts"]} - titles(row["question"]))
            for row in questions
        ]
        lines.append([name, *(f"{missed.count(count)} of {len(missed)}" for count in range(3))])
    print_table(["Results", "Both paragraphs", "One", "Neither"], lines)


def answer(folder: Path, sample: list[dict], given: dict) -> None:
    def ask(row: dict) -> reread.Answer:
        found = reread.ask(posed(row), library=True, data_dir=folder, **given)
        print(f"{row['answer']!r} <- {' '.join(step.action for step in found.steps)}", file=sys.stderr)
        return found

    with ThreadPoolExecutor(len(sample)) as pool:
        answers = list(pool.map(ask, sample))
    pairs = [(found.text, row["answer"]) for found, row in zip(answers, sample, strict=True)]
    line = [
        f"{sum(exact_match(*pair) for pair in pairs)} of {len(pairs)}",
        mean(f1(*pair) for pair in pairs),
        sum(found.basis == "none" for found in answers),
        sum(found.usage.calls + found.usage.cache_hits for found in answers) / len(answers),
    ]
    print()
    print_table(["Exact match", "F1", "Not found", "Calls a question"], [line])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--questions", type=int, default=0, help="how many the model is to answer")
    asked = parser.parse_args()
    if asked.questions > 0 and not Services(**settings(asked)).gateway:
        parser.error("--questions needs a model.")
    questions = rows(asked.data, "react/hotpotqa_distractor")[: asked.limit]
    random.Random(0).shuffle(questions)
    with TemporaryDirectory() as name:
        fill(folder := Path(name), questions)
        search(folder, questions)
        if asked.questions > 0:
            answer(folder, questions[: asked.questions], settings(asked))


if __name__ == "__main__":
    main()
