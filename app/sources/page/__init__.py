"""The article in a web page."""

from lxml.html import HtmlElement

from reread.graphs.values import Block, prose_words
from reread.graphs.values.article import PREVIEW
from reread.sources import limits, markup
from reread.sources.extraction import Extraction
from reread.sources.markup.trees import drop, text_of
from reread.sources.page import interstitials, obstacles, platforms
from reread.sources.page.embedded import embedded_article
from reread.sources.page.flight import flight_html, flight_rows
from reread.sources.page.metadata import describe
from reread.sources.page.pagination import missing_pages, take_pages
from reread.sources.page.paywalls import Access, Paywall, before_notice
from reread.sources.page.text import page_text

_SHORT = 120
"""A page with fewer words may be standing in for the real one."""


def read_page(html: str, url: str) -> Extraction:
    page = markup.parse(html)
    platform = platforms.recognize(html, page)
    extraction, base = describe(page, platform, url)
    extraction.page_text = page_text(page) if url else ""
    number, others, _ = take_pages(page, url)
    access = Access.of(page)
    platforms.normalize(platform, page)
    markup.tidy(page, base)
    paywall = Paywall(page, access)
    extraction.blocks = _blocks(page, platform, base)
    if prose_words(extraction.blocks) < _SHORT or interstitials.is_suspect(extraction):
        # Tidying took the scripts, frames and forms that tell what stands in the post's place.
        _look_behind(markup.parse(html), platform, base, extraction)
    if paywall.cuts(extraction.blocks):
        extraction.blocks = before_notice(extraction.blocks)
        if not any(block.kind != "heading" for block in extraction.blocks):
            raise obstacles.AsksForLogin
        extraction.warnings.append(PREVIEW)
    if obstacles.is_index(extraction.blocks):
        extraction.warnings.append("The page is a list of links, and may be a site's index and not a post.")
    extraction.warnings += missing_pages(range(number, number + 1), others)
    return extraction


def _look_behind(page: HtmlElement, platform: platforms.Platform, base: str, extraction: Extraction) -> None:
    """Put the post that the page holds as data in `extraction`, or refuse a page that has none."""
    wall = None if platform.is_exact else interstitials.recognize(page, extraction)
    if (words := prose_words(extraction.blocks)) >= _SHORT and not wall:
        return
    if not (platform.is_exact or wall):
        obstacles.follow_shell(page, base, words)
    blocks = _from_data(page, platform, base, extraction)
    if prose_words(blocks) > max(20, 2 * words):
        extraction.blocks, extraction.page_text = blocks, ""
        extraction.warnings.append(
            "The page is drawn by scripts, so it was read from the article data in it."
        )
    elif wall:
        raise wall
    elif not (platform.is_exact and extraction.blocks):
        obstacles.refuse_walls(page, extraction)


def _from_data(
    page: HtmlElement, platform: platforms.Platform, base: str, extraction: Extraction
) -> list[Block]:
    rows = flight_rows(page)
    readings = [embedded_article(page, rows, base, extraction.title)]
    if html := flight_html(rows):
        drawn = markup.parse(f"<body>{html}")
        # Next.js may send even the title this way.
        extraction.title = extraction.title or drawn.xpath("string(//title[not(ancestor::svg)])")
        markup.tidy(drawn, base)
        readings.insert(0, _blocks(drawn, platform, base))
    return max(readings, key=prose_words)


def _blocks(page: HtmlElement, platform: platforms.Platform, base: str) -> list[Block]:
    if (body := page.find("body")) is None:
        return []
    limits.CHARACTERS.enforce(len(text_of(body)))
    for clutter in platforms.select(platform.clutter, page):
        drop(clutter)
    article = platforms.find_body(platform, page)
    if article is None or not platform.is_exact:
        from reread.sources.page.locating import locate

        article = locate(page, body, article, base)
    return markup.to_blocks(article)
