"""The local judge on Korean sentences about English posts, half of them wrong in meaning alone.

python -m benchmarks.across_languages --data DIR --judge SCORES [--tune]
"""

import argparse
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.data import print_table
from benchmarks.faithful_sentences import Sentence, sentences
from benchmarks.faithfulness import JUDGE_THRESHOLDS, SCORES, scores
from benchmarks.judges import RememberingJudge
from reread.graphs.values import Claim
from reread.models.judge import ENTAILED


def claims_of(labelled: list[Sentence]) -> dict[str, list[Claim]]:
    """As `check` meets them, and as the summarizer does if a writer cites only blocks."""
    return {
        "uncited": [one.checker.check(one.text) for one in labelled],
        "cited": [one.checker.check(one.text, one.cites) for one in labelled],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--judge", type=Path, required=True, metavar="SCORES", help="a file for its scores")
    parser.add_argument("--tune", action="store_true", help="vary the threshold on the tuning sentences")
    arguments = parser.parse_args()
    name = "across_languages_tuning" if arguments.tune else "across_languages"
    labelled = list(sentences(arguments.data, name, RememberingJudge(arguments.judge)))
    labels, lines = [one.label == "true" for one in labelled], []
    [(module, threshold, values)] = JUDGE_THRESHOLDS
    for value in values if arguments.tune else [ENTAILED]:
        with patch.object(module, threshold, value):
            lines += [
                [str(value), how, *scores(labels, claims)] for how, claims in claims_of(labelled).items()
            ]
    print_table(["Threshold", "Citations", *SCORES], lines)
    print()
    uncited, lines = claims_of(labelled)["uncited"], []
    for label in dict.fromkeys(one.label for one in labelled):
        own = [claim for one, claim in zip(labelled, uncited, strict=True) if one.label == label]
        flagged = fmean(claim.verdict != "supported" for claim in own)
        lines.append([label, len(own), flagged, fmean(claim.has("refuted") for claim in own)])
    print_table(["Label", "Sentences", "Flagged", "Refuted"], lines)


if __name__ == "__main__":
    main()
