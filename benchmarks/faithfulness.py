"""Balanced accuracy of the checker on labelled summary sentences. Any verdict but `supported` is a flag.

python -m benchmarks.faithfulness --data DIR [--tune] [--nli SCORES.json [--good N]]

Source documents are divided in two by a hash. Thresholds are chosen on one half, and the other is scored.
"""

import argparse
import hashlib
import json
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.data import print_table, rows
from reread.graphs.checking import Checker
from reread.graphs.checking.rules import wording
from reread.graphs.values import Article, Block
from reread.models.judge import DEFAULT_MODEL, EntailmentModel, open_judge

SETS = ["ragtruth", "qags", "faithbench"]
RULE_THRESHOLDS = [
    (wording, "LOOSE", [0.22, 0.25, 0.28, 0.31, 0.34]),
    (wording, "STITCHED", [0.15, 0.25, 0.35]),
]
NLI_THRESHOLDS = [
    (EntailmentModel, "likely", [0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9]),
    (EntailmentModel, "sure", [0, 0.9, 0.97, 0.99, 1]),
]


class RememberingJudge(EntailmentModel):
    """The real judge behind a file of its scores. Pairs it has not seen wait for `catch_up`."""

    def __init__(self, name: str, file: Path) -> None:
        super().__init__(name)
        self.name, self.file = name, file
        self.scores = json.loads(file.read_text()) if file.exists() else {}
        self.waiting: dict[str, tuple[str, str]] = {}

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        keys = {hashlib.sha256(repr((self.name, pair)).encode()).hexdigest(): pair for pair in pairs}
        self.waiting |= {key: pair for key, pair in keys.items() if key not in self.scores}
        return [self.scores.get(key, 0.0) for key in keys]

    def catch_up(self) -> None:
        keys = sorted(self.waiting, key=lambda key: len("".join(self.waiting[key])))
        for start in range(0, len(keys), 32):
            batch = keys[start : start + 32]
            scores = open_judge(self.name).probabilities([self.waiting.pop(key) for key in batch])
            self.scores |= dict(zip(batch, scores, strict=True))
            self.file.write_text(json.dumps(self.scores))


def is_for_tuning(row: dict) -> bool:
    return zlib.crc32(row["source_id"].encode()) % 2 == 0


def as_article(source: str) -> Article:
    lines = filter(None, map(str.strip, source.splitlines()))
    blocks = [
        Block(id=f"b{n}", kind="paragraph", text=line, markdown=line) for n, line in enumerate(lines, 1)
    ]
    return Article(title="", blocks=blocks)


def judged(table: list[dict], judge: RememberingJudge | None) -> list[dict]:
    checkers = {
        source: Checker(as_article(source), "en", judge) for source in {row["source"] for row in table}
    }
    return [{**row, "verdict": checkers[row["source"]].check(row["sentence"]).verdict} for row in table]


def scores(table: list[dict]) -> list[object]:
    good, bad = ([row["verdict"] for row in table if row["supported"] == label] for label in (True, False))
    caught, alarms = (fmean(verdict != "supported" for verdict in verdicts) for verdicts in (bad, good))
    removed = fmean(verdict == "unsupported" for verdict in good)
    return [len(good), len(bad), (caught + 1 - alarms) / 2, caught, alarms, removed]


def with_fewer_good(table: list[dict], most: int | None) -> list[dict]:
    """Balanced accuracy does not depend on how many good sentences there are, and the judge is slow."""
    good = sorted((row for row in table if row["supported"]), key=lambda row: zlib.crc32(row["id"].encode()))
    return [*good[:most], *(row for row in table if not row["supported"])]


def tune(tables: dict[str, list[dict]], judge: RememberingJudge | None) -> None:
    halves, lines = [list(filter(is_for_tuning, table)) for table in tables.values()], []
    for module, name, values in NLI_THRESHOLDS if judge else RULE_THRESHOLDS:
        for value in values:
            with patch.object(module, name, value):
                lines.append([name, str(value), *(scores(judged(half, judge))[2] for half in halves)])
    print_table(["Threshold", "Value", *tables], lines)


def score(tables: dict[str, list[dict]], judge: RememberingJudge | None) -> None:
    lines, start = [], time.process_time()
    for name, table in tables.items():
        verdicts = judged(table, judge)
        lines.append([name, "scored", *scores([row for row in verdicts if not is_for_tuning(row)])])
        lines.append([name, "tuning", *scores(list(filter(is_for_tuning, verdicts)))])
        lines.append([name, "both", *scores(verdicts)])
    header = [
        "Set",
        "Half",
        "Good",
        "Bad",
        "Balanced accuracy",
        "Bad flagged",
        "Good flagged",
        "Good unsupported",
    ]
    print_table(header, lines)
    if not judge:
        each = 1000 * (time.process_time() - start) / sum(map(len, tables.values()))
        print(f"\n{each:.1f} ms of CPU a sentence, indexing included.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--tune", action="store_true", help="vary each threshold on the tuning half")
    parser.add_argument("--nli", type=Path, metavar="SCORES", help="use the judge, and keep its scores here")
    parser.add_argument("--nli-model", default=DEFAULT_MODEL)
    parser.add_argument("--good", type=int, help="sample this many of each set's good sentences")
    arguments = parser.parse_args()
    tables = {
        n: with_fewer_good(rows(arguments.data, f"faithfulness/{n}"), arguments.good) for n in arguments.sets
    }
    judge = RememberingJudge(arguments.nli_model, arguments.nli) if arguments.nli else None
    if judge:
        for table in tables.values():
            judged(table, judge)
        judge.catch_up()
    (tune if arguments.tune else score)(tables, judge)


if __name__ == "__main__":
    main()
