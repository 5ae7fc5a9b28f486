"""Unsupported sentences from a real model: one plain call, reflection without the source, and reread.

The judge is an entailment model that reads the whole post and takes no part in the writing.

python -m benchmarks.reflection --data DIR --model PROVIDER:NAME [--base-url URL]    (needs the nli extra)
"""

import argparse
import json
from pathlib import Path

from langchain_core.documents import Document

import reread
from benchmarks.data import print_table, rows
from reread.graphs.text import count_words, split_sentences
from tests.runs import open_run

WORDS = 80


def short_posts(data: Path, count: int) -> list[str]:
    """The first few that the judge can read whole."""
    posts = dict.fromkeys(row["source"] for row in rows(data, "faithfulness/ragtruth"))
    return [post for post in posts if 200 <= count_words(post) <= 320][:count]


def contenders(post: str, settings: dict) -> dict[str, list[str]]:
    model = open_run(**settings).model
    draft = model.text(f"{post}\n\nSummarize the text above in at most {WORDS} words.", limit=700)
    critique = model.text(f"{draft}\n\nIn three sentences: what does this summary lack?", limit=700)
    revised = model.text(
        f"Summary: {draft}\n\nCritique: {critique}\n\nRewrite the summary to meet the critique.", limit=700
    )
    summary = reread.summarize(Document(post), words=WORDS, judge="rules", **settings)
    quick = reread.summarize(Document(post), words=WORDS, judge="rules", depth="quick", **settings)
    return {
        "One plain call": list(split_sentences(draft)),
        "Reflection without the source": list(split_sentences(revised)),
        "reread, `--depth quick`": [claim.text for claim in quick.claims],
        "reread": [claim.text for claim in summary.claims],
        "reread, without its quotes": [claim.text for claim in summary.claims if not claim.quoted],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--count", type=int, default=6)
    parser.add_argument("--show", action="store_true", help="Print each sentence with its score.")
    arguments = parser.parse_args()
    settings = {"model": arguments.model, "base_url": arguments.base_url}
    entails = open_run(judge="nli").judge.classifier("en")

    scores: dict[str, list[float]] = {}
    posts = short_posts(arguments.data, arguments.count)
    for post in posts:
        for name, sentences in contenders(post, settings).items():
            found = [entails(post, sentence) for sentence in sentences]
            scores.setdefault(name, []).extend(found)
            if arguments.show:
                print(name, json.dumps(dict(zip(sentences, found, strict=True)), indent=1), flush=True)
    print_table(
        [f"{len(posts)} posts", "Sentences", "Not entailed"],
        [[name, len(found), sum(score < 0.5 for score in found)] for name, found in scores.items()],
    )


if __name__ == "__main__":
    main()
