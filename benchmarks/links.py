"""Where Chromium opens the links to passages, and how long they are.

python -m benchmarks.links --data DIR [--sets NAME...] [--pages N] [--links N] [--seed N] [--misses]

From another benchmark:

    with chromium() as browser:
        landings = follow(browser, html, urls)
    right = [landing.is_on(article, span) for landing, span in zip(landings, spans)]
"""

import argparse
import gzip
import random
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from statistics import fmean

from playwright.sync_api import Browser, Route, sync_playwright

from benchmarks.data import print_table, rows
from reread.graphs.text import TEX, count_words, sentence_bounds
from reread.graphs.values import Article, RereadError, Span
from reread.render.fragments import passage_url
from reread.sources.charsets import decode
from reread.sources.formats import read_bytes

SETS = [
    "aeb",
    "wcxb",
    "readability",
    "lilianweng",
    "iclr",
    "mingrammer",
    "subicura",
    "naver",
    "tistory",
    "cjk",
]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

_ADDRESS = "http://stored.invalid/"
_WORD = re.compile(r"[぀-ヿ㐀-鿿]|[^\W_぀-ヿ㐀-鿿]+")
_SLACK = 2
"""Words by which a highlight may run over: a footnote's number, or half of a word that a tag divides."""

# No script can ask for the highlighted range, so it is painted a colour that nothing covers or clips.
_PREPARE = """() => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    ::target-text { background: #f0f !important; color: #f0f !important }
    *, ::before, ::after {
      position: static !important; overflow: visible !important; height: auto !important;
      max-height: none !important; opacity: 1 !important; filter: none !important; transform: none !important;
      animation: none !important; transition: none !important; scroll-behavior: auto !important;
      overflow-wrap: anywhere !important; text-wrap-mode: wrap !important; line-height: normal !important }`);
  document.adoptedStyleSheets = [sheet];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const range = new Range(), isInline = element => getComputedStyle(element).display == 'inline';
  let text = '', last;
  window.offsets = new Map();
  for (let node; node = walker.nextNode();) {
    if (node.nodeName == 'BR') text += '\\n';
    if (node.nodeType != Node.TEXT_NODE) continue;
    range.selectNode(node);
    if (node.data.trim() && !range.getClientRects().length) continue;
    let block = node.parentElement;
    while (block.parentElement && isInline(block)) block = block.parentElement;
    if (block != last) text += '\\n';
    last = block;
    offsets.set(node, text.length);
    // One code unit a character, so that Python counts as JavaScript does.
    text += node.data.replace(/[\\ud800-\\udfff]/g, ' ');
  }
  return text;
}"""
_IN_SIGHT = """() => {
  const target = document.querySelector(':target'), range = new Range(), points = [];
  for (const [node, offset] of offsets) {
    if (!target?.contains(node)) continue;
    range.selectNode(node);
    const {top, bottom} = range.getBoundingClientRect();
    for (let at = 0; bottom > 0 && top < innerHeight && at < node.length; at++) {
      range.setStart(node, at), range.setEnd(node, at + 1);
      const {x, y, width, height} = range.getBoundingClientRect();
      if (width && node.data[at].trim()) points.push([offset + at, x + width / 2, y + height / 2]);
    }
  }
  return JSON.stringify(points);
}"""
_PAINTED = """async ([png, points]) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), c => c.charCodeAt())]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d', {willReadFrequently: true});
  canvas.drawImage(image, 0, 0);
  const painted = JSON.parse(points).filter(([, x, y]) => {
    const [red, green, blue] = canvas.getImageData(Math.floor(x), Math.floor(y), 1, 1).data;
    return red > 240 && green < 16 && blue > 240;
  });
  return painted.length ? [painted[0][0], painted.at(-1)[0] + 1] : [0, 0];
}"""


@dataclass(frozen=True)
class Landing:
    """What Chromium highlighted on the screen: `page[start:end]`, which is empty if the link missed."""

    page: str = field(repr=False)
    start: int = 0
    end: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.page[self.start : self.end].split())

    def is_on(self, article: Article, span: Span) -> bool:
        """Whether the highlight lies in this very passage: not in a copy of it, nor running on past it."""
        words = self._places(article, span)
        if not words or not self.share_of(article, span):
            return False
        before, from_last = self.page[self.start : words[0]], self.page[words[-1] : self.end]
        return count_words(before) <= _SLACK and count_words(from_last) <= _SLACK + 1

    def share_of(self, article: Article, span: Span) -> float:
        """How much of the passage is highlighted, in words outside formulas."""
        return fmean([self.start <= at < self.end for at in self._places(article, span)] or [0])

    def _places(self, article: Article, span: Span) -> list[int]:
        places = _aligned(self.page, tuple(article.texts.items()))[span.block]
        return [on_page for at, on_page in places if span.start <= at < span.end]


@lru_cache(maxsize=4)
def _aligned(page: str, blocks: tuple[tuple[str, str], ...]) -> dict[str, list[tuple[int, int]]]:
    """Where each block's words are in it and on the page. A diff of the whole tells copies from originals."""
    read = [(id_, word) for id_, text in blocks for word in _WORD.finditer(text)]
    plain = {id_: TEX.sub(lambda tex: " " * len(tex[0]), text) for id_, text in blocks}
    shown = list(_WORD.finditer(page))
    ours, theirs = [word[0] for _, word in read], [word[0] for word in shown]
    places = defaultdict(list)
    for tag, a, a_end, b, b_end in SequenceMatcher(None, ours, theirs).get_opcodes():
        if tag == "equal":
            same = [(0, 0, a_end - a)]
        else:  # the fast diff passes over stretches that have only common words
            same = SequenceMatcher(None, ours[a:a_end], theirs[b:b_end], False).get_matching_blocks()
        for i, j in ((a + i + n, b + j + n) for i, j, size in same for n in range(size)):
            id_, word = read[i]
            if plain[id_][word.start()] != " ":
                places[id_].append((word.start(), shown[j].start()))
    return places


@contextmanager
def chromium() -> Iterator[Browser]:
    """A browser that can resolve no host."""
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


def follow(browser: Browser, html: str, urls: Sequence[str]) -> list[Landing]:
    """Open each URL's fragment on `html`. The page runs no script, and gets nothing that it asks for."""
    html = re.sub(r"(?i)http-equiv(?=\s*=\s*[\"']?refresh)", "name", html)

    def answer(route: Route) -> None:
        if route.request.url == _ADDRESS and route.request.is_navigation_request():
            # The policy spares the time of aborting each image.
            headers = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
            route.fulfill(body=html, content_type="text/html; charset=utf-8", headers=headers)
        else:
            route.abort()

    size = {"width": 800, "height": 800}
    with (
        browser.new_context(java_script_enabled=False, viewport=size) as context,
        browser.new_page() as blank,
    ):
        context.route("**/*", answer)
        page = context.new_page()
        camera = context.new_cdp_session(page)

        def screen() -> str:
            return camera.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"]

        landings = []
        for url in urls:
            if not (fragment := url.partition("#")[2]):
                landings.append(Landing(""))
                continue
            # Chromium keeps earlier highlights, so each link gets the page anew.
            page.goto(_ADDRESS)
            text = page.evaluate(_PREPARE)
            page.goto(f"{_ADDRESS}#{fragment}")
            for _ in range(3):  # it searches and scrolls between frames, and a screenshot waits for one
                png = screen()
                start, end = blank.evaluate(_PAINTED, [png, page.evaluate(_IN_SIGHT)])
                if end:
                    break
            landings.append(Landing(text, start, end))
        return landings


def sample(article: Article, count: int, chance: random.Random) -> list[Span]:
    """Sentences with a word outside formulas. Kinds of block take turns, so the rare ones are tried too."""
    kinds = defaultdict(list)
    for block in article.blocks:
        for start, end in sentence_bounds(block.text):
            if _WORD.search(TEX.sub("", block.text[start:end])):
                kinds[block.kind].append(Span(block=block.id, start=start, end=end))
    turns = [
        (turn + chance.random(), span)
        for spans in kinds.values()
        for turn, span in enumerate(chance.sample(spans, min(count, len(spans))))
    ]
    return [span for _, span in sorted(turns, key=lambda pair: pair[0])[:count]]


def measure(
    browser: Browser, name: str, arguments: argparse.Namespace
) -> list[tuple[bool, bool, float, int]]:
    chance, results = random.Random(f"{arguments.seed} {name}"), []
    pages = rows(arguments.data, f"pages/{name}")
    for row in chance.sample(pages, min(arguments.pages, len(pages))):
        data = gzip.decompress((arguments.data / row["html"]).read_bytes())
        try:
            article = read_bytes(data, url=row["url"] or _ADDRESS, content_type="text/html")
        except RereadError:
            continue
        spans = sample(article, arguments.links, chance)
        urls = [passage_url(article, span) for span in spans]
        for span, url, landing in zip(spans, urls, follow(browser, decode(data), urls), strict=True):
            is_right = landing.is_on(article, span)
            results.append((is_right, not landing.text, landing.share_of(article, span), len(url)))
            if arguments.misses and not is_right:
                print(name, row["id"], article.by_id[span.block].kind, repr(article.text_of(span)[:200]))
                print("   ", url.partition("#")[2], "→", repr(landing.text[:200]), flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--pages", type=int, default=4, help="of each set")
    parser.add_argument("--links", type=int, default=8, help="on each page")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="print each link that misses")
    arguments = parser.parse_args()
    with chromium() as browser:
        results = {name: measure(browser, name, arguments) for name in arguments.sets}
    results["all"] = [result for each in results.values() for result in each]
    print_table(
        ["Set", "Links", "On the passage", "Nowhere", "Words highlighted", "Characters a link"],
        [[name, len(each), *map(fmean, zip(*each, strict=True))] for name, each in results.items()],
    )


if __name__ == "__main__":
    main()
