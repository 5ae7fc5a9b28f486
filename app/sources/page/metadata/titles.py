"""The post's title and the heading that shows it, told from the site's name."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from reread.graphs.text.addresses import site_of
from reread.sources.addresses import absolute
from reread.sources.markup.trees import is_inside, names
from reread.sources.page.declarations import Declarations

_SEPARATOR = re.compile(r"( (?:[-–—－·•»«›‹>/~:@]|::|--|//) | ?[|｜] ?|: | ?_(?=[一-鿿])| (?=\[))")
_TEMPLATE = re.compile(
    r"\{\{[^{]*\}\}|\{%[^{]*%\}|[$#%]\{[^{]*\}|<[%?][^<]*[%?]>|%%?[a-z_]{4,}%%?"
    r"|\[##_\w+_##\]|\[object Object\]"
)
_UNFILLED = re.compile(
    r"(?i)\{[\w. ]*\}|%s|[#$_\[]+(?:\w+[._ ])?(?:title|name|author)[_\]]*"
    r"|(?:page|post|site)[._](?:title|author)"
    r"|undefined|null|none|unknown|untitled(?: document| page)?|제목 ?없음|react app"
)
_MASTHEAD = re.compile(
    r"(?<![a-z])logo|(?<![\w-])(?:navbar-|site-)?brand|(?:site|blog)[-_]*name|site[-_]*title"
)
_POST_TITLE = re.compile(r"(?:entry|post|article)[-_]*title|headline|p-name")
_COPYRIGHT = re.compile(r"©[\d\s,–-]*([^.,|·©]{1,60})")
_SEEN_TEXT = ".//text()[not(parent::script or parent::style or parent::rt or ancestor::svg)] | .//br"
_MOST_HEADINGS = 50
"""Of each level."""


@dataclass(frozen=True)
class _Heading:
    element: HtmlElement
    text: str

    @property
    def is_headline(self) -> bool:
        return self.element.tag == "h1" or bool(_POST_TITLE.search(names(self.element)))

    @cached_property
    def standing(self) -> int:
        """2 in the post, 0 in the site's own parts, and 1 where the markup does not say."""
        around = {
            name
            for each in self.element.iterancestors()
            for name in (each.tag, each.get("id"), each.get("role"))
        }
        if around & {"aside", "nav", "footer", "sidebar"}:
            return 0
        if around & {"article", "main", "d-title"} or _POST_TITLE.search(names(self.element)):
            return 2
        return 0 if around & {"header", "masthead", "banner"} else 1


def find_title(page: HtmlElement, declared: Declarations, url: str) -> tuple[str, HtmlElement | None]:
    """A declared title is believed as far as a heading repeats it."""
    headings = _headings(page)
    mastheads = {_key(each.text) for each in headings if _is_masthead(each.element, url)}
    site = _site_names(page, declared, url) | mastheads
    own = [each for each in headings if _key(each.text) not in site]
    titles = [_SEPARATOR.split(title, maxsplit=8) for title in dict.fromkeys(declared.titles[:10])]
    if shown := _repeated(titles, own):
        title = _without_site(_SEPARATOR.split(shown.text), site, is_shown=True)
    else:
        shown = max(filter(_opens_post, own), key=lambda each: each.standing, default=None)
        trimmed = (_without_site(parts, site, is_shown=False) for parts in titles if _is_filled(parts))
        title = next(filter(None, trimmed), "")
    headlines = [each for each in own if each.standing == 2 and each.is_headline]
    if len(headlines) == 1 and _is_brand(title, headlines[0].text):
        return headlines[0].text, headlines[0].element
    if title:
        return title, shown.element if shown else _showing(title, page)
    # A site of one page is named after it.
    h1s = (each for each in headings if each.element.tag == "h1" and _key(each.text) not in mastheads)
    shown = shown or next(h1s, None)
    return (shown.text, shown.element) if shown else ("", None)


def is_placeholder(text: str) -> bool:
    """Whether a template was left unfilled. A title that only mentions one has words of its own."""
    rest, templates = _TEMPLATE.subn("", text)
    return not _key(rest) if templates else bool(_UNFILLED.fullmatch(text))


def _is_filled(parts: list[str]) -> bool:
    return not _TEMPLATE.search("".join(parts)) and not any(map(is_placeholder, parts))


def _repeated(titles: list[list[str]], headings: list[_Heading]) -> _Heading | None:
    """The heading that shows some parts of a title in a row, with the title's own spelling."""
    shown = dict[str, _Heading]()
    for heading in sorted(headings, key=lambda each: -each.standing):
        shown.setdefault(_key(heading.text), heading)
    found = []
    for parts in titles:
        longest = max(parts, key=len)
        for run in filter(lambda run: _key(run) in shown, _runs(parts)):
            heading = shown[_key(run)]
            # A short part may name a section of the site, which a lesser heading shows too.
            is_sure = _key(longest) in shown or (heading.is_headline and heading.standing == 2)
            if is_sure or 2 * len(run) >= len(longest):
                found.append(_Heading(heading.element, run))
        if any(each.standing and each.is_headline for each in found):
            break
    return max(found, key=lambda each: (each.standing, len(each.text) * (1 + each.is_headline)), default=None)


def _is_brand(title: str, headline: str) -> bool:
    """Whether a short title has nothing to do with the post's only headline."""
    words = re.findall(r"\w+", title.casefold())
    is_shared = any(word in headline.casefold() for word in words if len(word) > 3 or not word.isascii())
    return len(words) <= 4 and len(title) < len(headline) and " " in headline and not is_shared


def _headings(page: HtmlElement) -> list[_Heading]:
    """The highest first."""
    found = (each for tag in ("h1", "h2", "h3") for each in islice(page.iter(tag), _MOST_HEADINGS))
    texts = ((each, _text(each)) for each in found)
    # One without letters may be a count of votes.
    return [
        _Heading(each, text)
        for each, text in texts
        if re.search(r"[^\W\d]", text) and not is_placeholder(text)
    ]


def _text(element: HtmlElement) -> str:
    """Without a permalink's sign. Empty for an element that was never closed, and so holds the page."""
    if len(list(islice(element.iter(), 200))) == 200:
        return ""
    pieces = (each if isinstance(each, str) else " " for each in element.xpath(_SEEN_TEXT))
    text = " ".join("".join(pieces).split()).removesuffix(" #").strip("¶ ")
    return text if len(text) <= 300 else ""


def _opens_post(heading: _Heading) -> bool:
    if heading.is_headline:
        return heading.standing > 0 or heading.element.tag == "h1"
    post = next(heading.element.iterancestors("article", "main"), None)
    return post is not None and next(post.iter("p", "h2", "h3")) is heading.element


def _showing(title: str, page: HtmlElement) -> HtmlElement | None:
    """The element that stands in for a heading."""
    found = page.xpath("(//body//text()[normalize-space() = $title])[1]/..", title=title)
    return found[0] if found else None


def _is_masthead(heading: HtmlElement, url: str) -> bool:
    if heading.tag != "h1" or is_inside(heading, "article"):
        return False
    links = [link for link in heading.xpath("ancestor::a | .//a") if _text(heading) in _text(link)]
    is_named = any(_MASTHEAD.search(names(each)) for each in (heading, *links, *heading.xpath("parent::div")))
    return is_named or any(link.get("rel") == "home" or _is_home(link.get("href", ""), url) for link in links)


def _is_home(link: str, url: str) -> bool:
    """Whether it leads up from the post, on the same site."""
    here = urlsplit(absolute(url, "") or "https://saved/blog/post")
    target = urlsplit(absolute(link, here.geturl()))
    if not target.netloc or target.query or (url and target.hostname != here.hostname):
        return False
    folder, path = (each.path.removesuffix("index.html").rstrip("/") + "/" for each in (target, here))
    return path.startswith(folder) and (path != folder or bool(here.query))


def _site_names(page: HtmlElement, declared: Declarations, url: str) -> set[str]:
    host = site_of(absolute(url, ""))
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


def _without_site(parts: list[str], site: set[str], *, is_shown: bool) -> str:
    """`parts` has the separators too. Of a title that a heading shows, only what follows a bar may go."""
    if _key("".join(parts)) in site:
        return ""
    while (
        len(parts) > 1
        and ("|" in parts[-2] or (not is_shown and parts[-2] != ": "))
        and _names_site(parts[-1], site)
    ):
        parts = parts[:-2]
    while len(parts) > 1 and not is_shown and _key(parts[0]) in site:
        parts = parts[2:]
    title = "".join(parts)
    return title if is_shown or _key(title) not in site | {"", "home", "blog"} else ""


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
