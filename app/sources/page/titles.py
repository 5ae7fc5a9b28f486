"""The post's title and the heading that shows it, told from the site's name."""

import re
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from reread.sources.addresses import absolute
from reread.sources.markup.trees import names
from reread.sources.page.declarations import Declarations

_SEPARATOR = re.compile(r"( (?:[-–—－·•»«›‹>/~:@]|::|--|//) | ?[|｜] ?|: | ?_(?=[一-鿿])| (?=\[))")
_TEMPLATE = re.compile(
    r"\{\{[^{]*\}\}|\{%[^{]*%\}|[$#%]\{[^{]*\}|<[%?][^<]*[%?]>|%%?[a-z_]{4,}%%?|\[##_\w+_##\]|\[object Object\]"
)
_UNFILLED = re.compile(
    r"(?i)\{[\w. ]*\}|%s|[#$_\[]+(?:\w+[._ ])?(?:title|name|author)[_\]]*|(?:page|post|site)[._](?:title|author)"
    r"|undefined|null|none|unknown|untitled(?: document| page)?|제목 ?없음|react app"
)
_MASTHEAD = re.compile(r"logo|(?<![\w-])(?:navbar-|site-)?brand|(?:site|blog)[-_]*name|site[-_]*title")
_POST_TITLE = re.compile(r"(?:entry|post|article)[-_]*title|headline|p-name")
_COPYRIGHT = re.compile(r"©[\d\s,–-]*([^.,|·©]{1,60})")
_MOST_HEADINGS = 50
"""Of each level."""


@dataclass(frozen=True)
class _Heading:
    element: HtmlElement
    text: str

    @property
    def standing(self) -> int:
        """2 in the post, 0 in the site's own parts, and 1 where the markup does not say."""
        around = {each.tag for each in self.element.iterancestors()}
        if around & {"aside", "nav", "footer"}:
            return 0
        if around & {"article", "main", "d-title"} or _POST_TITLE.search(names(self.element)):
            return 2
        return 0 if "header" in around else 1


def find_title(page: HtmlElement, declared: Declarations, url: str) -> tuple[str, HtmlElement | None]:
    """A declared title is believed as far as a heading repeats it."""
    every = _headings(page)
    mastheads = {_key(each.text) for each in every if _is_masthead(each.element, url)}
    site = _site_names(page, declared, url) | mastheads
    headings = [each for each in every if _key(each.text) not in site]
    titles = [_SEPARATOR.split(title, maxsplit=8) for title in dict.fromkeys(declared.titles[:10])]
    if repeated := _repeated(titles, headings):
        return _without_site(_SEPARATOR.split(repeated.text), site, is_sure=True), repeated.element
    top = max(filter(_opens_post, headings), key=lambda each: each.standing, default=None)
    filled = (
        parts
        for parts in titles
        if not _TEMPLATE.search("".join(parts)) and not any(map(is_placeholder, parts))
    )
    title = next(filter(None, (_without_site(parts, site, is_sure=False) for parts in filled)), "")
    if top and (not title or _is_brand(title, top)):
        return top.text, top.element
    if title:
        return title, top.element if top and top.element.tag == "h1" else _showing(title, page)
    # A site of one page is named after it.
    return next(
        (
            (each.text, each.element)
            for each in every
            if each.element.tag == "h1" and _key(each.text) not in mastheads
        ),
        ("", None),
    )


def is_placeholder(text: str) -> bool:
    """Whether a template was left unfilled. A title that only mentions one has words of its own."""
    rest, templates = _TEMPLATE.subn("", text)
    return not _key(rest) if templates else bool(_UNFILLED.fullmatch(text))


def _repeated(titles: list[list[str]], headings: list[_Heading]) -> _Heading | None:
    """The heading that shows some parts of a title in a row, with the title's own spelling."""
    shown = {_key(each.text): each for each in sorted(reversed(headings), key=lambda each: each.standing)}
    found = []
    for parts in titles:
        longest = max(parts, key=len)
        for run in sorted(_runs(parts), key=len, reverse=True):
            if heading := shown.get(_key(run)):
                # A short part may be the name of a section, which a lesser heading shows too.
                is_sure = _key(longest) in shown or (heading.element.tag == "h1" and heading.standing == 2)
                if is_sure or 2 * len(run) >= len(longest):
                    found.append(_Heading(heading.element, run))
    best = max(found, key=lambda each: (each.standing, each.element.tag == "h1"), default=None)
    if best and best.standing < 2 and best.element.tag == "h1":
        # A masthead, if the post opens with a headline of its own.
        own = [each for each in headings if each.standing == 2 and _is_headline(each)]
        return own[0] if len(own) == 1 and _is_brand(best.text, own[0]) else best
    return best


def _is_brand(title: str, heading: _Heading) -> bool:
    """Whether a short title has nothing to do with the post's own headline."""
    words = set(re.findall(r"\w+", title.casefold()))
    is_short = len(words) <= 4 and len(title) < len(heading.text)
    is_shared = any(word in heading.text.casefold() for word in words if len(word) > 3 or not word.isascii())
    return heading.standing == 2 and _is_headline(heading) and is_short and not is_shared


def _is_headline(heading: _Heading) -> bool:
    return heading.element.tag == "h1" or bool(_POST_TITLE.search(names(heading.element)))


def _headings(page: HtmlElement) -> list[_Heading]:
    """The highest first."""
    found = (each for tag in ("h1", "h2", "h3") for each in islice(page.iter(tag), _MOST_HEADINGS))
    headings = (_Heading(each, _text(each).removesuffix(" #").strip("¶ ")) for each in found)
    # One without letters may be a count of votes.
    return [
        each
        for each in headings
        if len(each.text) <= 300 and re.search(r"[^\W\d]", each.text) and not is_placeholder(each.text)
    ]


def _text(element: HtmlElement) -> str:
    texts = (
        element.xpath(
            ".//text()[not(ancestor::script or ancestor::style or ancestor::svg or ancestor::rt)] | .//br"
        )
        if len(element)
        else [element.text or ""]
    )
    return " ".join("".join(each if isinstance(each, str) else " " for each in texts).split())


def _opens_post(heading: _Heading) -> bool:
    element = heading.element
    if _is_headline(heading):
        return heading.standing > 0 or element.tag == "h1"
    post = next(element.iterancestors("article", "main"), None)
    return post is not None and next(post.iter("p", "h2", "h3")) is element


def _showing(title: str, page: HtmlElement) -> HtmlElement | None:
    """The element that stands in for a heading."""
    found = page.xpath("(//body//text()[normalize-space() = $title])[1]/..", title=title)
    return found[0] if found else None


def _is_masthead(heading: HtmlElement, url: str) -> bool:
    if heading.tag != "h1" or next(heading.iterancestors("article"), None) is not None:
        return False
    links = [
        link
        for link in (*heading.iterancestors("a"), *heading.iter("a"))
        if len(_text(link)) >= len(_text(heading))
    ]
    is_named = any(_MASTHEAD.search(names(each)) for each in (heading, *links, *heading.xpath("parent::div")))
    return is_named or any(link.get("rel") == "home" or _is_home(link.get("href", ""), url) for link in links)


def _is_home(link: str, url: str) -> bool:
    """Whether it leads up from the post, on the same site."""
    here = urlsplit(absolute(url, "") or "https://saved/blog/post")
    target = urlsplit(absolute(link, here.geturl()))
    folder = target.path.removesuffix("index.html").rstrip("/") + "/"
    is_above = here.path.startswith(folder) and (
        bool(here.query) or here.path.removesuffix("index.html") != folder
    )
    return (
        is_above
        and not target.query
        and bool(target.netloc)
        and (not url or target.hostname == here.hostname)
    )


def _site_names(page: HtmlElement, declared: Declarations, url: str) -> set[str]:
    host = (urlsplit(absolute(url, "")).hostname or "").removeprefix("www.")
    notices = [
        name
        for footer in islice(page.iter("footer"), 5)
        for name in _COPYRIGHT.findall(footer.text_content())[:2]
    ]
    # What stands beside an unfilled title is the part that every page shares.
    split = (_SEPARATOR.split(title) for title in declared.titles[:10])
    shared = [parts[-1] for parts in split if is_placeholder(parts[0])]
    return {_key(name) for name in [*declared.site_names, *notices, *shared, host, *host.split(".")[:-1]]} - {
        ""
    }


def _without_site(parts: list[str], site: set[str], *, is_sure: bool) -> str:
    """`parts` has the separators too. Of a title that a heading shows, only what follows a bar may go."""
    if _key("".join(parts)) in site:
        return ""
    while (
        len(parts) > 1
        and ("|" in parts[-2] or (not is_sure and parts[-2] != ": "))
        and _names_site(parts[-1], site)
    ):
        parts = parts[:-2]
    while len(parts) > 1 and not is_sure and _key(parts[0]) in site:
        parts = parts[2:]
    title = "".join(parts)
    return title if is_sure or _key(title) not in site | {"", "home", "blog"} else ""


def _names_site(part: str, site: set[str]) -> bool:
    """Also with a word more or less, as "The Acme Blog" for Acme."""
    key = _key(part)
    similar = (name for name in site if min(len(key), len(name)) > 3 and len(key) - len(name) <= 12)
    return not key or key in site or any(key in name or name in key for name in similar)


def _runs(parts: list[str]) -> list[str]:
    ends = range(0, len(parts), 2)
    return ["".join(parts[first : last + 1]) for first in ends for last in ends if first <= last]


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
