"""What the local judge adds to a check: seconds a sentence, loading included, and peak memory.

python -m benchmarks.judge_cost --data DIR    (after `reread doctor --download`)

Each case runs in a process of its own, with the judge and with the rules alone.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.data import print_table, rows
from benchmarks.faithful_sentences import sentences
from benchmarks.faithfulness import as_article, is_for_tuning
from reread.graphs.checking import Checker
from tests.runs import open_run

COUNT = 160


def work(data: Path, case: str) -> list[tuple]:
    if case == "English news":
        table = [row for row in rows(data, "faithfulness/ragtruth") if is_for_tuning(row)][:COUNT]
        return [(as_article(row["source"]), "en", row["sentence"], []) for row in table]
    cites = "uncited" not in case
    labelled = sentences(data, "across_languages_tuning")
    return [(one.checker.article, one.language, one.text, one.cites * cites) for one in labelled]


def measure(data: Path, case: str, layer: str) -> tuple[float, float]:
    todo, judge, checkers = work(data, case), open_run(judge=layer).judge, {}
    start = time.perf_counter()
    for article, language, text, cites in todo:
        checkers.setdefault(article.markdown, Checker(article, language, judge)).check(text, cites)
    return (time.perf_counter() - start) / len(todo), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data, lines = parser.parse_args().data, []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for case in ("English news", "Korean on English posts, cited", "Korean on English posts, uncited"):
            judged, alone = (pool.submit(measure, data, case, layer).result() for layer in ("nli", "rules"))
            lines.append([case, judged[0], round(judged[0] / alone[0]), judged[1], judged[1] / alone[1]])
    print_table(["Sentences", "Seconds each", "× the rules'", "Peak GB", "× the rules'"], lines)


if __name__ == "__main__":
    main()
