"""What a page says about itself."""

import contextlib
import re

from lxml.html import HtmlElement
from trafilatura import extract_metadata

from reread.sources.addresses import absolute
from reread.sources.extraction import Extraction
from reread.sources.markup.trees import text_of
from reread.sources.page.platforms import Platform, select

_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


def describe(page: HtmlElement, platform: Platform, url: str) -> tuple[Extraction, str]:
    """An extraction with no blocks yet, and the address that its links are relative to."""
    base = url or next(filter(None, (absolute(each, "") for each in page.xpath(_OWN_ADDRESS))), "")
    extraction = Extraction([], title=page.findtext(".//title") or "", language=page.get("lang", ""))
    extraction.tags = page.xpath("//meta[@property='article:tag']/@content")
    # Odd metadata makes the library raise errors of many kinds, and the post can be read without it.
    with contextlib.suppress(Exception):
        # An extensive search would guess a date from any year on the page.
        found = extract_metadata(page, default_url=base or None, extensive=False)
        if re.search(r"[^\W\d]", found.title or ""):  # the first heading may be a vote count
            extraction.title = found.title or ""
        extraction.date = found.date or ""
        # A guess from the page's text can be a menu; a name is a few words.
        guessed = (found.author or "").split("; ")
        extraction.author = ", ".join(guessed) if all(len(name.split()) <= 5 for name in guessed) else ""
    # trafilatura passes over a name of one word, as Korean names are.
    declared = _value(platform.author, page) or _value("meta[name='author']", page)
    if declared and (platform.author or not extraction.author) and not re.match(r"https?:", declared):
        extraction.author = declared
    extraction.date = _value(platform.date, page) or extraction.date
    return extraction, base


def _value(css: str, page: HtmlElement) -> str:
    return next((element.get("content") or text_of(element) for element in select(css, page)), "")
