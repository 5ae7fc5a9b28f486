"""Good sentences must survive: what the checker makes of faithful translations and paraphrases of real posts.

python -m benchmarks.faithful_sentences --data DIR [--judge SCORES] [--show]
"""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import print_table, rows
from benchmarks.judges import RememberingJudge
from reread.graphs.checking import Checker
from reread.graphs.text import detect_language, terms
from reread.graphs.values import Article
from reread.sources.formats import read_bytes


class Sentence(NamedTuple):
    text: str
    language: str
    cites: list[str]
    checker: Checker
    label: str


def read_post(data: Path, row: dict) -> Article:
    page = gzip.decompress((data / row["html"]).read_bytes())
    return read_bytes(page, url=row["url"] or "", content_type="text/html")


@cache
def _post(data: Path, name: str) -> tuple[Article, list[str]]:
    row = next(row for row in rows(data, f"pages/{name.partition('/')[0]}") if row["id"] == name)
    return read_post(data, row), row["text"].splitlines()


def _block_of(line: str, article: Article) -> str:
    """The smallest block that holds most of the line, whichever way the post was divided."""
    wanted = set(terms(line))
    return max(article.blocks, key=lambda b: (len(wanted.intersection(terms(b.text))), -len(b.text))).id


def sentences(data: Path, name: str, judge: RememberingJudge | None = None) -> Iterator[Sentence]:
    """Those of the file with that name beside this one. One without a label is true."""
    for section in Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").split("\n@ ")[1:]:
        post, *entries = section.strip().splitlines()
        article, lines = _post(data, post)
        language = detect_language(" ".join(entries))
        checker = Checker(article, language, judge)
        for entry in entries:
            label, numbers, text = (entry if entry[0].isalpha() else f"true {entry}").split(" ", 2)
            cites = [_block_of(lines[int(number)], article) for number in numbers.split(",")]
            yield Sentence(text, language, cites, checker, label)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--show", action="store_true", help="print each sentence that is flagged")
    parser.add_argument(
        "--judge", type=Path, metavar="SCORES", help="use the judge, and keep its scores here"
    )
    arguments = parser.parse_args()
    judge = arguments.judge and RememberingJudge(arguments.judge)
    tallies: dict[tuple[str, str, str], Counter] = {}
    for name in ("korean_sentences", "paraphrases"):
        for text, language, cites, checker, _ in sentences(arguments.data, name, judge):
            for citing, claim in (("cited", checker.check(text, cites)), ("uncited", checker.check(text))):
                verdict = "unjudged" if claim.is_unjudged else claim.verdict
                tallies.setdefault((name, language, citing), Counter())[verdict] += 1
                if arguments.show and verdict in ("doubtful", "unsupported"):
                    print(f"{citing} {verdict}: {text}\n    {claim.reason}")
    verdicts = ["supported", "unjudged", "doubtful", "unsupported"]
    print_table(
        ["Set", "Language", "Citations", "Sentences", *verdicts],
        [[*key, tally.total(), *(tally[verdict] for verdict in verdicts)] for key, tally in tallies.items()],
    )


if __name__ == "__main__":
    main()
