"""A post's title, author and date: what the page declares, or else what it shows beside the heading."""

import re
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from reread.sources.addresses import absolute
from reread.sources.extraction import Extraction
from reread.sources.markup.trees import text_of
from reread.sources.page.authors import names_in
from reread.sources.page.byline import Byline
from reread.sources.page.dates import iso_date
from reread.sources.page.declarations import declarations
from reread.sources.page.platforms import Platform, select
from reread.sources.page.titles import find_title

_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


def describe(page: HtmlElement, platform: Platform, url: str) -> tuple[Extraction, str]:
    """An extraction with no blocks yet, and the address that its links are relative to."""
    base = url or next(filter(None, (absolute(each, "") for each in page.xpath(_OWN_ADDRESS))), "")
    declared = declarations(page)
    title, heading = find_title(page, declared, base)
    byline = Byline(page, heading)
    credits = [[name for text in texts for name in names_in(text)] for texts in declared.authors]
    # A site often declares itself the author of a post that a person signed.
    people = (names for names in credits if names and names[0] not in declared.site_names)
    authors = (
        names_in(_value(platform.author, page))
        or next(people, None)
        or byline.authors()
        or next(filter(None, credits), [])
    )
    dates = map(iso_date, [_value(platform.date, page), *declared.dates])
    extraction = Extraction(
        [],
        title=title,
        author=", ".join(dict.fromkeys(authors)),
        date=next(filter(None, dates), "")
        or byline.near_date()
        or _date_in_path(base)
        or byline.far_date()
        or iso_date(declared.some_date),
        language=page.get("lang", ""),
        tags=[tag.get("content", "") for tag in page.iter("meta") if tag.get("property") == "article:tag"],
    )
    return extraction, base


def _value(css: str, page: HtmlElement) -> str:
    return next((element.get("content") or text_of(element) for element in select(css, page)), "")


def _date_in_path(url: str) -> str:
    found = re.search(r"/\d{4}[-/]\d\d[-/]\d\d(?=[-/])", urlsplit(absolute(url, "")).path)
    return iso_date(found[0]) if found else ""
