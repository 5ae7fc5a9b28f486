"""Balanced accuracy of the checker on labelled summary sentences. Any verdict but `supported` is a flag.

python -m benchmarks.faithfulness --data DIR [--judge SCORES] [--good N] [--tune | --ablate]

Source documents are divided in two by a hash. Thresholds are chosen on one half, and the other is scored.
"""

import argparse
import math
import zlib
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.data import print_table, rows
from benchmarks.judges import RememberingJudge
from reread.graphs.checking import Checker, checker
from reread.graphs.checking.rules import wording
from reread.graphs.values import Article, Block, Claim
from reread.models import judge as local

SETS = ["ragtruth", "qags", "faithbench"]
RULE_THRESHOLDS = [
    (wording, "LOOSE", [0.22, 0.25, 0.28, 0.31, 0.34]),
    (wording, "STITCHED", [0.15, 0.25, 0.35]),
]
JUDGE_THRESHOLDS = [(local, "ENTAILED", [0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5])]
SCORES = ["Good", "Bad", "Balanced accuracy", "± (95%)", "Bad flagged", "Good flagged", "Good unsupported"]


def is_for_tuning(row: dict) -> bool:
    return zlib.crc32(row["source_id"].encode()) % 2 == 0


def as_article(source: str) -> Article:
    lines = filter(None, map(str.strip, source.splitlines()))
    blocks = [
        Block(id=f"b{n}", kind="paragraph", text=line, markdown=line) for n, line in enumerate(lines, 1)
    ]
    return Article(title="", blocks=blocks)


def checked(table: list[dict], judge: RememberingJudge | None) -> list[tuple[Checker, Claim]]:
    checkers = {source: Checker(as_article(source), "en", judge) for source in {r["source"] for r in table}}
    return [(checkers[row["source"]], checkers[row["source"]].check(row["sentence"])) for row in table]


def scores(labels: list[bool], claims: list[Claim]) -> list[object]:
    verdicts = [(label, claim.verdict) for label, claim in zip(labels, claims, strict=True)]
    good, bad = ([verdict for label, verdict in verdicts if label == wanted] for wanted in (True, False))
    caught, alarms = (fmean(verdict != "supported" for verdict in verdicts) for verdicts in (bad, good))
    margin = 1.96 / 2 * math.sqrt(caught * (1 - caught) / len(bad) + alarms * (1 - alarms) / len(good))
    removed = fmean(verdict == "unsupported" for verdict in good)
    return [len(good), len(bad), (caught + 1 - alarms) / 2, margin, caught, alarms, removed]


def scored(table: list[dict], judge: RememberingJudge | None) -> list[object]:
    return scores([row["supported"] for row in table], [claim for _, claim in checked(table, judge)])


def sample(table: list[dict], good: int | None, bad: int | None = None) -> list[dict]:
    """Balanced accuracy does not depend on how many there are of each kind, and models are slow."""
    shuffled = sorted(table, key=lambda row: zlib.crc32(row["id"].encode()))
    kept = [
        [row for row in shuffled if row["supported"] == label][:most] for label, most in ((1, good), (0, bad))
    ]
    return sorted(kept[0] + kept[1], key=lambda row: row["id"])


def tune(tables: dict[str, list[dict]], judge: RememberingJudge | None) -> None:
    lines = []
    for module, name, values in JUDGE_THRESHOLDS if judge else RULE_THRESHOLDS:
        for value in values:
            with patch.object(module, name, value):
                lines += [[name, str(value), set_, *scored(table, judge)] for set_, table in tables.items()]
    print_table(["Threshold", "Value", "Set", *SCORES], lines)


def ablate(tables: dict[str, list[dict]], judge: RememberingJudge | None) -> None:
    """How many sentences each rule alone flags. Planted errors test those that these sets do not."""
    table = [row for table in tables.values() for row in table]

    def flags() -> list[bool]:
        return [claim.verdict != "supported" for _, claim in checked(table, judge)]

    lines, with_all = [], flags()
    for group in ("ACROSS_LANGUAGES", "WITHIN_A_LANGUAGE"):
        for rule in (rules := getattr(checker, group)):
            with patch.object(checker, group, tuple(one for one in rules if one is not rule)):
                lost = [row["supported"] for row, a, b in zip(table, with_all, flags(), strict=True) if a > b]
            lines.append([rule.__name__, lost.count(False), lost.count(True)])
    print_table(["Rule", "Bad sentences that it alone flags", "Good ones"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--tune", action="store_true", help="vary each threshold on the tuning half")
    parser.add_argument("--ablate", action="store_true", help="leave each rule out, on the tuning half")
    parser.add_argument(
        "--judge", type=Path, metavar="SCORES", help="use the judge, and keep its scores here"
    )
    parser.add_argument("--good", type=int, help="sample this many of each set's good sentences")
    arguments = parser.parse_args()
    tunes, tables = arguments.tune or arguments.ablate, {}
    for name in arguments.sets:
        half = [row for row in rows(arguments.data, f"faithfulness/{name}") if is_for_tuning(row) == tunes]
        tables[name] = sample(half, arguments.good)
    judge = arguments.judge and RememberingJudge(arguments.judge)
    if tunes:
        (tune if arguments.tune else ablate)(tables, judge)
    else:
        print_table(["Set", *SCORES], [[name, *scored(table, judge)] for name, table in tables.items()])


if __name__ == "__main__":
    main()
