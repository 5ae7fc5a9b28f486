"""How well and how fast pages are read, beside trafilatura and readability in the same run.

python -m benchmarks.extraction --data DIR [--sets NAME...]
"""

import argparse
import gzip
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import lxml.html
import trafilatura
from markdown_it import MarkdownIt
from markdownify import markdownify
from readability import Document

from benchmarks.data import print_table, rows
from reread.graphs.values import RereadError
from reread.sources.charsets import decode
from reread.sources.formats import read_bytes

SETS = ["aeb", "wcxb", "readability", "lilianweng", "iclr", "mingrammer", "subicura", "naver", "tistory"]


def by_reread(data: bytes, url: str) -> tuple[str, str]:
    try:
        article = read_bytes(data, url=url, content_type="text/html")
    except RereadError:
        return "", ""
    return "\n".join(block.text for block in article.blocks), article.markdown


def by_trafilatura(data: bytes, url: str) -> tuple[str, str]:
    return trafilatura.extract(data, url=url, include_comments=False) or "", ""


def by_readability(data: bytes, url: str) -> tuple[str, str]:
    html = Document(decode(data)).summary()
    tree = lxml.html.fromstring(html)
    for block in tree.iter("p", "div", "li", "br", "td", "th", "pre", "h1", "h2", "h3", "h4", "h5", "h6"):
        block.tail = f"\n{block.tail or ''}"
    return tree.text_content(), html


def shingles(text: str) -> Counter:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(len(words) - 3, bool(words))))


def precision_and_recall(text: str, truth: str) -> tuple[float, float]:
    found, wanted = shingles(text), shingles(truth)
    shared = (found & wanted).total()
    return shared / (found.total() or 1), shared / (wanted.total() or 1)


def f1(pairs: list[tuple[float, float]]) -> float:
    precision, recall = map(fmean, zip(*pairs, strict=True))
    return 2 * precision * recall / (precision + recall or 1)


def code_lines(code: str) -> tuple[str, ...]:
    return tuple(line.rstrip() for line in code.replace("\xa0", " ").strip("\n").rstrip().split("\n"))


def listings(data: bytes, truth: str) -> list[tuple[str, ...]]:
    """The page's `pre` elements of several lines whose words are in the article, less line-number columns."""
    tree = lxml.html.fromstring(decode(data).encode(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    for line_break in tree.iter("br"):
        line_break.text = "\n"
    article = re.sub(r"\W", "", truth)
    codes = [pre.text_content() for pre in tree.xpath("//pre[not(.//pre)]")]
    return [
        code_lines(code)
        for code in codes
        if len(code_lines(code)) > 1 and re.search(r"[^\d\s]", code) and re.sub(r"\W", "", code) in article
    ]


def fenced(markdown: str) -> set[tuple[str, ...]]:
    return {code_lines(token.content) for token in MarkdownIt().parse(markdown) if token.type == "fence"}


def measure(data: Path, name: str, seconds: Counter) -> list[list[object]]:
    scores, code, images = defaultdict(list), defaultdict(list), defaultdict(list)
    for row in rows(data, f"pages/{name}"):
        page, url = gzip.decompress((data / row["html"]).read_bytes()), row["url"] or ""
        wanted, figures = listings(page, row["text"]), (row.get("counts") or {}).get("img", 0)
        for reader in (by_reread, by_trafilatura, by_readability):
            start = time.process_time()
            text, markdown = reader(page, url)
            seconds[reader] += time.process_time() - start
            scores[reader].append(precision_and_recall(text, row["text"]))
            if not wanted and not figures:
                continue
            # The peers' Markdown is made off the clock.
            if reader is by_trafilatura:
                options = {"output_format": "markdown", "include_images": True, "include_comments": False}
                markdown = trafilatura.extract(page, url=url, **options) or ""
            elif reader is by_readability:
                markdown = markdownify(markdown)
            found, shown = fenced(markdown), len(re.findall(r"!\[(?:\\.|[^\\\]])*\]\(", markdown))
            code[reader] += [listing in found for listing in wanted]
            images[reader] += [at < shown for at in range(figures)]
    return [
        [name, reader.__name__[3:], len(pairs), f1(pairs), share(code[reader]), share(images[reader])]
        for reader, pairs in scores.items()
    ]


def share(kept: list[bool]) -> str:
    return f"{fmean(kept):.3f} of {len(kept)}" if kept else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    arguments = parser.parse_args()
    seconds = Counter()
    lines = [line for name in arguments.sets for line in measure(arguments.data, name, seconds)]
    print_table(["Set", "Reader", "Pages", "Text F1", "Listings intact", "Figures kept"], lines)
    print()
    times = [
        [reader.__name__[3:], spent, spent / seconds[by_trafilatura]] for reader, spent in seconds.items()
    ]
    print_table(["Reader", "CPU seconds", "Against trafilatura"], times)


if __name__ == "__main__":
    main()
