"""ROUGE-1 of a writer against people's summaries, beside the post's opening words.

python -m benchmarks.summaries --data DIR [--model offline]
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from statistics import fmean

from langchain_core.documents import Document

import reread
from benchmarks.data import print_table, rows

WORDS = {"iclr": 120, "scisumm": 150, "scinews_ko": 60}


def rouge_1(summary: str, reference: str, words: int) -> float:
    cut = " ".join(summary.split()[:words])
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (cut, reference))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def summarized(row: dict, words: int, settings: dict) -> str:
    # The sets are plain text, a paragraph a line.
    source = Document(row["text"], metadata={"title": row["title"]})
    return " ".join(claim.text for claim in reread.summarize(source, words=words, **settings).claims)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="offline")
    parser.add_argument("--base-url")
    settings = vars(parser.parse_args())
    data, lines = settings.pop("data"), []
    for name, words in WORDS.items():
        posts = rows(data, f"summaries/{name}")
        ours = fmean(rouge_1(summarized(row, words, settings), row["reference"], words) for row in posts)
        opening = fmean(rouge_1(row["text"], row["reference"], words) for row in posts)
        lines.append([name, len(posts), ours, opening])
    means = [fmean(line[column] for line in lines) for column in (2, 3)]
    print_table(["Set", "Posts", "reread", "Opening words"], [*lines, ["mean", "", *means]])


if __name__ == "__main__":
    main()
