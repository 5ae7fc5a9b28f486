"""Merging against plain concatenation of the same posts' summaries, at the same length.

Coverage is the share of each post's 40 commonest terms that the text uses, averaged over the posts.
Redundancy is the share of the text's terms that an earlier sentence already had. The merge sees neither.
"""

import argparse
import gzip
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean

from langchain_core.documents import Document

import reread
from benchmarks.data import print_table, rows
from reread.graphs.text import count_words, terms
from reread.graphs.values import Article

# Posts on one subject, chosen by their titles.
GROUPS = [
    ["wcxb/0426", "wcxb/0437"],
    ["wcxb/4175", "wcxb/4180"],
    ["wcxb/4596", "wcxb/4597"],
    ["wcxb/4611", "wcxb/4614"],
    ["wcxb/4129", "wcxb/0243"],
    ["wcxb/5621", "wcxb/5624", "wcxb/5627", "wcxb/5628"],
    ["wcxb/0040", "wcxb/0041", "wcxb/0154", "wcxb/0171"],
    ["wcxb/4101", "wcxb/4103", "wcxb/0107", "wcxb/0208"],
    [f"mingrammer/building-blockchain-in-go-part-{n}" for n in (1, 3, 6)],
    [
        "mingrammer/introduce-comprehension-of-python",
        "mingrammer/translation-iterators-vs-generators",
        "mingrammer/understanding-the-asterisk-of-python",
        "mingrammer/tips-of-using-comma-in-python",
    ],
]


def read_page(data: Path, row: dict) -> Article:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        page.write_bytes(gzip.decompress((data / row["html"]).read_bytes()))
        return reread.read(page).but(url=row["url"] or "")


def measures(sentences: list[str], articles: list[Article]) -> list[float]:
    said, repeated, total = set(), 0, 0
    for sentence in sentences:
        own = set(terms(sentence))
        repeated, total = repeated + len(own & said), total + len(own)
        said |= own
    counts = [Counter(t for block in a.body if block.is_prose for t in terms(block.text)) for a in articles]
    coverage = fmean(fmean(term in said for term, _ in count.most_common(40)) for count in counts)
    return [sum(map(count_words, sentences)), coverage, repeated / total]


def related_posts(data: Path) -> Iterator[list[Article]]:
    pages = {row["id"]: row for name in ("wcxb", "mingrammer") for row in rows(data, f"pages/{name}")}
    for group in GROUPS:
        if len(present := [pages[page] for page in group if page in pages]) > 1:
            yield [read_page(data, row) for row in present]


def agreements(data: Path) -> Iterator[list[Article]]:
    """The Graph of Thoughts paper's merging task: four non-disclosure agreements that overlap."""
    for row in rows(data, "got/doc_merge"):
        yield [reread.read(Document(text)) for text in row["documents"]]


def main() -> None:
    sets = {"posts": related_posts, "agreements": agreements}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="offline")
    parser.add_argument("--base-url")
    parser.add_argument("--set", default="posts", choices=list(sets))
    parser.add_argument("--words", type=int, default=300)
    parser.add_argument("--count", type=int, help="take only the first groups")
    args = parser.parse_args()
    settings = {"model": args.model, "base_url": args.base_url}
    joined, merged = [], []
    for articles in islice(sets[args.set](args.data), args.count):
        share = args.words // len(articles)
        summaries = [
            reread.summarize(article, words=share, depth="quick", **settings) for article in articles
        ]
        sentences = [claim.text for summary in summaries for claim in summary.claims]
        calls = sum(summary.usage.calls + summary.usage.cache_hits for summary in summaries)
        joined.append([*measures(sentences, articles), 0, calls])
        digest = reread.digest(articles, words=args.words, **settings)
        sentences = [claim.text for claim in (*digest.overview, *digest.claims)]
        shared = sum(bool(claim.also) for claim in digest.claims)
        merged.append([*measures(sentences, articles), shared, digest.usage.calls + digest.usage.cache_hits])
    print_table(
        ["Method", "Groups", "Words", "Coverage", "Redundancy", "Shared points", "Calls"],
        [
            [name, len(results), *map(fmean, zip(*results, strict=True))]
            for name, results in (("Concatenation", joined), ("Merge", merged))
        ],
    )


if __name__ == "__main__":
    main()
