"""The article in a web page."""

from lxml.html import HtmlElement

from reread.graphs.values import Block, prose_words
from reread.sources import limits, markup
from reread.sources.extraction import Extraction
from reread.sources.markup.trees import drop, text_of
from reread.sources.page import obstacles, platforms
from reread.sources.page.embedded import embedded_article
from reread.sources.page.metadata import describe
from reread.sources.page.text import page_text

_SHORT = 120
"""A page with fewer words may be standing in for the real one."""


def read_page(html: str, url: str) -> Extraction:
    page = markup.parse(html)
    platform = platforms.recognize(html, page)
    extraction, base = describe(page, platform, url)
    extraction.page_text = page_text(page) if url else ""
    platforms.normalize(platform, page)
    markup.tidy(page, base)
    extraction.blocks = _blocks(page, platform, base)
    if (words := prose_words(extraction.blocks)) >= _SHORT:
        return extraction
    # Tidying took the scripts, frames and forms that tell why there is so little.
    page = markup.parse(html)
    if not platform.is_exact:
        obstacles.follow_shell(page, base, words)
    if prose_words(blocks := embedded_article(page, base, extraction.title)) > max(20, 2 * words):
        extraction.blocks, extraction.page_text = blocks, ""
        extraction.warnings.append(
            "The page is drawn by scripts, so it was read from the article data in it."
        )
    elif not (platform.is_exact and extraction.blocks):
        extraction.warnings += obstacles.refuse_walls(page, extraction)
    return extraction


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
