"""A blind comparison of reread with one plain call to the same model, or of `--depth deep` with the default.

python -m benchmarks.comparison --data DIR --model NAME [--judge NAME] [--rival plain|deep] [--keep FOLDER]

The judge sees the post and two summaries in shuffled order, without citations, byline or closing line. Its
verdicts are model-labelled. Twelve posts take about 80 calls, which the cache lets you spread over days.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

import reread
from benchmarks.data import print_table, rows
from reread.graphs.text import count_words, language_name
from reread.render.summary import render_summary
from reread.sources.formats import read_bytes
from tests.runs import open_run

PLAIN = """You are a senior technical editor. Summarize the post below in {language}, in {least} to {most}
words, for a sharp, busy reader who will not read the original.

Open with a short TL;DR. Then use Markdown as a good editor would: informative headings, short
paragraphs, lists, bold key terms, inline code, and a table where the post compares things. Give
the substance: the headline result, how things work and why, the numbers, the author's caveats
and who claims what. Say only what the post says. You may include the few figures, tables,
listings or formulas of the post that help; of these only tables count toward the length. Reply
with the summary alone, without a title.

<post>
{post}
</post>"""

JUDGE = """Below are a post and two summaries of it in {language}. Take the Markdown as rendered, with its
images shown.

<post>
{post}
</post>

<summary name="A">
{a}
</summary>

<summary name="B">
{b}
</summary>

First list, for each summary, the sentences that say something the post does not
("unfaithful_a", "unfaithful_b"). Then decide which one a technical reader who will not read the
post would rather have: think of how well it reads, how much of what matters it conveys, and how
accurate it is. Length is no merit in itself. Give your "reasons", and then "preferred": "A",
"B", or "tie" if such a reader would not care."""


class Preference(BaseModel):
    unfaithful_a: list[str]
    unfaithful_b: list[str]
    reasons: str
    preferred: Literal["A", "B", "tie"]


def stripped(summary: reread.Summary) -> str:
    """Without what would tell the judge who wrote it. A mark of doubt stays, as a reader would meet it."""
    body = render_summary(summary, citations=False).rpartition("\n\n---\n")[0]
    return body[re.search(r"(?m)^(?:> \*\*|## )", body).start() :]


def prose_length(markdown: str) -> int:
    """Words outside listings, display formulas and figures."""
    return count_words(
        re.sub(r"(?ms)^```.*?^```|\$\$.*?\$\$|^!\[[^\n]*(?:\n\n\*[^\n]*\*$)?|\]\([^)]*\)", "", markdown)
    )


def stored_page(data: Path, name: str) -> tuple[bytes, str]:
    row = next(row for row in rows(data, f"pages/{name.partition('/')[0]}") if row["id"] == name)
    return gzip.decompress((data / row["html"]).read_bytes()), row["url"] or "https://blog.example/post"


def with_byline(article: reread.Article) -> str:
    """reread's writer is told the author, so its rival and the judge must be too."""
    return (f"Author: {article.author}\n\n" if article.author else "") + article.markdown


def compare(post: tuple[str, str], arguments: argparse.Namespace) -> dict:
    name, language = post
    html, url = stored_page(arguments.data, name)
    article = read_bytes(html, url=url)
    summarize = partial(reread.summarize, article, model=arguments.model, language=language)
    writer, judge = (
        open_run(model=model).model for model in (arguments.model, arguments.judge or arguments.model)
    )
    given = {"post": with_byline(article), "language": language_name(language)}

    summary = summarize(depth="deep" if arguments.rival == "deep" else "standard")
    ours = stripped(summary)
    if arguments.rival == "deep":
        theirs = stripped(summarize())
    else:
        words = prose_length(ours)
        theirs = writer.text(PLAIN.format(**given, least=round(0.97 * words), most=round(1.05 * words)))
    is_first = random.Random(f"{arguments.seed} {name}").random() < 0.5
    a, b = (ours, theirs) if is_first else (theirs, ours)
    found = judge.structured(JUDGE.format(**given, a=a, b=b), Preference)
    unfaithful = [found.unfaithful_a, found.unfaithful_b][:: 1 if is_first else -1]
    result = {
        "post": name,
        "languages": f"{article.language} → {language}",
        "outcome": "tied"
        if found.preferred == "tie"
        else "won"
        if (found.preferred == "A") == is_first
        else "lost",
        "words": [prose_length(ours), prose_length(theirs)],
        "unfaithful": unfaithful,
        "calls": summary.usage.calls + summary.usage.cache_hits,
        "reasons": f"reread is {'A' if is_first else 'B'}. {found.reasons}",
    }
    if arguments.keep:
        (arguments.keep / name).parent.mkdir(parents=True, exist_ok=True)
        texts = {"reread.md": ours, "rival.md": theirs, "summary.json": reread.dumps(summary, "json")}
        for suffix, text in (
            texts | {"verdict.json": json.dumps(result, ensure_ascii=False, indent=1)}
        ).items():
            (arguments.keep / f"{name}.{suffix}").write_text(text, encoding="utf-8")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--judge", help="default: the same model, in a call of its own")
    parser.add_argument("--rival", choices=["plain", "deep"], default="plain")
    parser.add_argument("--set", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--only", default="", help="a regular expression for the names of the posts")
    parser.add_argument("--seed", type=int, default=0, help="of the order in which the judge sees the two")
    parser.add_argument("--keep", type=Path, help="a folder for the summaries and the judge's reasons")
    arguments = parser.parse_args()
    lines = [
        line.split() for line in Path(__file__).with_name("comparison_posts.txt").read_text().splitlines()
    ]
    posts = [
        (line[1], line[2])
        for line in lines
        if line[0] == arguments.set and re.search(arguments.only, line[1])
    ]
    with ThreadPoolExecutor(len(posts)) as pool:
        results = list(pool.map(partial(compare, arguments=arguments), posts))
    print_table(
        ["Post", "Languages", "Outcome", "Words", "Unfaithful sentences", "Calls"],
        [
            [
                *(one[key] for key in ("post", "languages", "outcome")),
                "{} / {}".format(*one["words"]),
                "{} / {}".format(*map(len, one["unfaithful"])),
                one["calls"],
            ]
            for one in results
        ],
    )
    print(f"\n{dict(Counter(one['outcome'] for one in results))}; pairs are reread / its rival.")


if __name__ == "__main__":
    main()
