"""A post's title, author and date: what the page declares, or else what it shows beside the heading."""

import re
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from reread.sources.addresses import absolute
from reread.sources.dates import iso_date
from reread.sources.extraction import Extraction
from reread.sources.markup.trees import text_of
from reread.sources.page.declarations import OWN_ADDRESS, Declarations, declarations
from reread.sources.page.metadata.authors import names_in
from reread.sources.page.metadata.byline import Byline
from reread.sources.page.metadata.titles import find_title
from reread.sources.page.platforms import Platform, select


def describe(page: HtmlElement, platform: Platform, url: str) -> tuple[Extraction, str]:
    """An extraction with no blocks yet, and the address that its links are relative to."""
    base = url or next(filter(None, (absolute(each, "") for each in page.xpath(OWN_ADDRESS))), "")
    declared = declarations(page)
    title, heading = find_title(page, declared, base)
    byline = Byline(page, heading)
    extraction = Extraction(
        [],
        title=title,
        author=", ".join(names_in(_value(platform.author, page)) or _authors(declared, byline)),
        date=iso_date(_value(platform.date, page)) or _date(declared, byline, base),
        language=page.get("lang", ""),
        tags=[tag.get("content", "") for tag in page.iter("meta") if tag.get("property") == "article:tag"],
    )
    return extraction, base


def _authors(declared: Declarations, byline: Byline) -> list[str]:
    credits = [
        names for texts in declared.authors if (names := [name for text in texts for name in names_in(text)])
    ]
    # A site often declares itself the author of a post that a person signed.
    people = [names for names in credits if names[0] not in declared.site_names]
    names = list(dict.fromkeys(people[0] if people else byline.authors() or next(iter(credits), [])))
    # A handle beside a name is the same person's.
    return [name for name in names if not name.startswith("@")] or names


def _date(declared: Declarations, byline: Byline, url: str) -> str:
    in_path = re.findall(r"/\d{4}[-/]\d\d[-/]\d\d(?=[-/])", urlsplit(absolute(url, "")).path)
    return (
        next(filter(None, map(iso_date, declared.dates)), "")
        or byline.near_date()
        or iso_date("".join(in_path))
        or byline.far_date()
        or iso_date(declared.some_date)
    )


def _value(css: str, page: HtmlElement) -> str:
    return next((element.get("content") or text_of(element) for element in select(css, page)), "")
