"""Whether the links of a comparison's summaries land on their proof, and whether true sentences were lost.

python -m benchmarks.proofs --data DIR --judge NAME --kept FOLDER

FOLDER is what `benchmarks.comparison --keep` wrote. Chromium opens every link on the stored page, and the
judge reads what it highlighted, a post a call. Its verdicts are model-labelled.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from pydantic import BaseModel

import reread
from benchmarks.comparison import stored_page, with_byline
from benchmarks.data import print_table
from benchmarks.links import chromium, follow
from reread.render.citations import linked_spans
from reread.render.fragments import passage_url
from reread.sources.charsets import decode
from tests.runs import open_run

AUDIT = """Below is a post, and then the sentences and table rows of a summary of it. Under each stands the
text that each of its links highlights on the post's page, where a reader also sees what
surrounds it.

<post>
{post}
</post>

<sentences>
{sentences}
</sentences>

<set_aside>
{doubted}
</set_aside>

In "wrong_links", list the number of every link whose highlighted text does not support its
sentence or, where the sentence makes several points, any of them. In "false_sentences", list
the number of every sentence, set aside or not, that says something which the post does not."""


class Audit(BaseModel):
    wrong_links: list[int]
    false_sentences: list[int]


def highlights(browser, summary: reread.Summary, html: str) -> list[list[str]]:
    """For each sentence, what each of its links highlights."""
    article = summary.article
    urls = [
        dict.fromkeys(passage_url(article, span) for span in linked_spans(one, article))
        for one in summary.claims
    ]
    landings = iter(follow(browser, html, [url for own in urls for url in own]))
    return [[next(landings).text for _ in own] for own in urls]


def audit(summary: reread.Summary, shown: list[list[str]], judge: str) -> list[int]:
    lines, numbers, missed = [], count(1), set()
    for number, (claim, texts) in enumerate(zip(summary.claims, shown, strict=True), 1):
        lines.append(f"Sentence {number}: {claim.text}")
        for text, link in zip(texts, numbers, strict=False):
            lines.append(f"  link {link}: {text or '(nothing)'}")
            missed |= set() if text else {link}
    # Taken out, or replaced by a quote. What the critic reworded is still there.
    gone = [c.before for c in summary.changes if c.before and (c.by == "check" or not c.after)]
    aside = dict(enumerate(gone, len(summary.claims) + 1))
    found = open_run(model=judge).model.structured(
        AUDIT.format(
            post=with_byline(summary.article),
            sentences="\n".join(lines),
            doubted="\n".join(f"Sentence {number}: {text}" for number, text in aside.items()) or "(none)",
        ),
        Audit,
    )
    true = set(range(1, len(summary.claims) + len(aside) + 1)) - set(found.false_sentences)
    marked = {number for number, claim in enumerate(summary.claims, 1) if claim.verdict != "supported"}
    links = sum(map(len, shown))
    wrong = missed.union(found.wrong_links)
    return [links, links - len(missed), links - len(wrong), len(true), len(true & (marked | aside.keys()))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--judge", required=True)
    parser.add_argument("--kept", type=Path, required=True)
    arguments = parser.parse_args()
    audits = {}
    with chromium() as browser, ThreadPoolExecutor(12) as pool:
        for file in sorted(arguments.kept.glob("*/*.summary.json")):
            name = f"{file.parent.name}/{file.name.removesuffix('.summary.json')}"
            summary = reread.Summary.model_validate_json(file.read_text(encoding="utf-8"))
            shown = highlights(browser, summary, decode(stored_page(arguments.data, name)[0]))
            audits[name] = pool.submit(audit, summary, shown, arguments.judge)
    lines = [[name, *future.result()] for name, future in audits.items()]
    total = [sum(column) for column in [*zip(*lines, strict=True)][1:]]
    header = ["Post", "Links", "Landed", "On their proof", "True sentences", "Marked or removed"]
    print_table(header, [*lines, ["all", *total]])


if __name__ == "__main__":
    main()
