"""Merging against plain concatenation of the same posts' summaries, at the same length.

Coverage is the share of each post's 40 commonest terms that the text uses, averaged over the posts.
Redundancy is the share of the text's terms that an earlier sentence already had. The merge sees neither.
"""

import argparse
import gzip
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

import reread
from benchmarks.data import print_table, rows
from reread.graphs.article import Article
from reread.graphs.language import count_words
from reread.graphs.terms import terms

# Posts on one subject, chosen by their titles.
GROUPS = {
    "git": ["wcxb/0426", "wcxb/0437"],
    "toddler sleep": ["wcxb/4175", "wcxb/4180"],
    "puppy training": ["wcxb/4596", "wcxb/4597"],
    "zero waste": ["wcxb/4611", "wcxb/4614"],
    "housing": ["wcxb/4129", "wcxb/4132", "wcxb/0243"],
    "nomads": ["wcxb/5621", "wcxb/5624", "wcxb/5627", "wcxb/5628"],
    "seo": ["wcxb/0040", "wcxb/0041", "wcxb/0154", "wcxb/0171"],
    "security": ["wcxb/4101", "wcxb/4103", "wcxb/0107", "wcxb/0208"],
    "blockchain": [f"mingrammer/building-blockchain-in-go-part-{n}" for n in (1, 3, 6)],
    "python": [
        "mingrammer/introduce-comprehension-of-python",
        "mingrammer/translation-iterators-vs-generators",
        "mingrammer/understanding-the-asterisk-of-python",
        "mingrammer/tips-of-using-comma-in-python",
    ],
}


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="offline")
    parser.add_argument("--base-url")
    parser.add_argument("--words", type=int, default=300)
    parser.add_argument("--groups", nargs="+", default=list(GROUPS), choices=list(GROUPS))
    args = parser.parse_args()
    settings = {"model": args.model, "base_url": args.base_url}
    pages = {row["id"]: row for name in ("wcxb", "mingrammer") for row in rows(args.data, f"pages/{name}")}
    joined, merged = [], []
    for group in args.groups:
        if not (articles := [read_page(args.data, pages[page]) for page in GROUPS[group] if page in pages]):
            continue
        share = args.words // len(articles)
        summaries = [
            reread.summarize(article, words=share, depth="quick", **settings) for article in articles
        ]
        sentences = [claim.text for summary in summaries for claim in summary.claims]
        calls = sum(summary.usage.calls + summary.usage.cache_hits for summary in summaries)
        joined.append([*measures(sentences, articles), 0, calls])
        digest = reread.digest(articles, words=args.words, **settings)
        sentences, shared = [claim.text for claim in digest.claims], sum(bool(c.also) for c in digest.claims)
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
