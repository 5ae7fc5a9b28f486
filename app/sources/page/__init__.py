"""The article in a web page."""

from lxml.html import HtmlElement

from reread.graphs.article import Block, prose_words
from reread.sources import limits, markup
from reread.sources.drafts import Draft
from reread.sources.markup.trees import drop, text_of
from reread.sources.page import obstacles, platforms
from reread.sources.page.embedded import embedded_article
from reread.sources.page.metadata import describe

_SHORT = 120
"""A page with fewer words may be standing in for the real one."""


def read_page(html: str, url: str) -> Draft:
    page = markup.parse(html)
    platform = platforms.recognize(html, page)
    draft, base = describe(page, platform, url)
    platforms.normalize(platform, page)
    markup.tidy(page, base)
    draft.blocks = _blocks(page, platform)
    if (words := prose_words(draft.blocks)) >= _SHORT:
        return draft
    # Tidying took the scripts, frames and forms that tell why there is so little.
    page = markup.parse(html)
    if not platform.is_exact:
        obstacles.follow_shell(page, base, words)
    if prose_words(blocks := embedded_article(page, base, draft.title)) > max(20, 2 * words):
        draft.blocks = blocks
        draft.warnings.append("The page is drawn by scripts, so it was read from the article data in it.")
    elif not (platform.is_exact and draft.blocks):
        draft.warnings += obstacles.refuse_walls(page, draft)
    return draft


def _blocks(page: HtmlElement, platform: platforms.Platform) -> list[Block]:
    if (body := page.find("body")) is None:
        return []
    limits.CHARACTERS.enforce(len(text_of(body)))
    for clutter in platforms.select(platform.clutter, page):
        drop(clutter)
    article = platforms.find_body(platform, page)
    if article is None or not platform.is_exact:
        from reread.sources.page.locating import locate

        article = locate(page, body, article)
    return markup.to_blocks(article)
