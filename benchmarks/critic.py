"""The checker with a model as its critic, on a sample of RAGTruth's scored half: up to half of them bad.

python -m benchmarks.critic --data DIR --model NAME [--judge SCORES]

A call holds ten rows, each with its whole source, as a digest's call holds several posts.
"""

import argparse
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.data import print_table, rows
from benchmarks.faithfulness import SCORES, checked, is_for_tuning, sample, scores
from benchmarks.judges import RememberingJudge
from reread.graphs.checking import criticized
from tests.runs import open_run

ROWS_A_CALL = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--judge", type=Path, metavar="SCORES", help="use the local judge too")
    arguments = parser.parse_args()
    half = [row for row in rows(arguments.data, "faithfulness/ragtruth") if not is_for_tuning(row)]
    table = sample(half, arguments.count // 2, arguments.count // 2)
    table.sort(key=lambda row: zlib.crc32(row["sentence"].encode()))
    spare = [row for row in sample(half, arguments.count, 0) if row not in table]
    table += spare[: arguments.count - len(table)]  # there may be too few bad rows
    before = checked(table, arguments.judge and RememberingJudge(arguments.judge))
    run = open_run(model=arguments.model)
    calls = [before[at : at + ROWS_A_CALL] for at in range(0, len(before), ROWS_A_CALL)]
    with ThreadPoolExecutor(len(calls)) as pool:
        after = [
            claim for claims in pool.map(lambda call: criticized(call, run, "en"), calls) for claim in claims
        ]
    if unheard := sum(not (claim.is_copy or "model" in claim.checked_by) for claim in after):
        raise SystemExit(f"The critic gave no opinion of {unheard} sentences.")
    labels = [row["supported"] for row in table]
    lines = [["without", *scores(labels, [claim for _, claim in before])], ["with", *scores(labels, after)]]
    print_table(["The critic", *SCORES], lines)


if __name__ == "__main__":
    main()
