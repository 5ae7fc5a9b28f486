"""How often `ask` with no model refuses a question that a post answers, and answers one that it does not.

    python -m benchmarks.keyless_answers --data DIR

The rule was chosen on the `tuning` posts alone.
"""

import argparse
import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import reread
from benchmarks.data import print_table
from reread.sources.formats import read_bytes


def questions(data: Path) -> Iterator[tuple[str, reread.Article, str, str]]:
    """The half, the post, the question, and some words of its answer if it has one."""
    text = Path(__file__).with_name("keyless_questions.txt").read_text(encoding="utf-8")
    for group in text.split("\n= ")[1:]:
        head, *lines = group.strip().splitlines()
        half, page = head.split()
        article = read_bytes(gzip.decompress((data / f"pages/{page}.html.gz").read_bytes()))
        yield from ((half, article, *line.partition(" | ")[::2]) for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    counts: dict[tuple[str, str], Counter] = defaultdict(Counter)
    for half, article, question, wanted in questions(parser.parse_args().data):
        text = reread.ask(question, article, model="offline").text
        if wanted:
            outcome = {"Answerable": 1, "Answer quoted": wanted in text, "Refused": not text}
        else:
            outcome = {"Unanswerable": 1, "Answered anyway": bool(text)}
        counts[half, article.language].update({name: int(count) for name, count in outcome.items()})
    columns = ["Answerable", "Answer quoted", "Refused", "Unanswerable", "Answered anyway"]
    lines = [[*group, *(count[name] for name in columns)] for group, count in counts.items()]
    print_table(["Half", "Language", *columns], lines)


if __name__ == "__main__":
    main()
