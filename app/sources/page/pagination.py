"""The other pages of a post that is split over several.

Blogs also mark the next post with `rel=next`, and number the pages of comments and indexes. So a link counts
only if it leads to the post's own address with another page number, or stands beside "Page 1 of 3".
Failing those, a `rel=next` that is called "Next page" is a guess, which that page's title can settle.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from reread.graphs.values.article import MISSING_PAGES
from reread.sources.addresses import absolute, page_key
from reread.sources.markup.trees import HEADINGS, drop, names, text_of
from reread.sources.page.declarations import OWN_ADDRESS
from reread.sources.page.scripted_pagers import PAGE_OF, SAYS_PAGE, scripted_pagers

_PAGE = r"(?:page[_-]?(?:no|num|number|index)?|paged|pg|pagina|seite)"
_NUMBERING = re.compile(
    rf"(?i)(?<=[?&])(?:{_PAGE}|p)=\d{{1,3}}(?:&|$)|[/_,.-](?:{_PAGE}[/_-]?|p)?\d{{1,3}}(?=\?)"
)
_LABEL = re.compile(r"(?i)\W{0,3}(?:page )?(\d{1,3})(?: ?(?:페이지|쪽))?\W{0,3}")
_FORWARD = re.compile(r"(?i)\W{0,3}(?:next|continue|다음|次|下一)|[›»>→]{1,2}$")
_NEXT_PAGE = re.compile(r"(?i)\W{0,3}(?:next page|다음 ?페이지)\W{0,3}")
_NO_POST = re.compile(
    r"(?i)/(?:categor(?:y|ies)|tags?|author)/|/(?:search|\d{4}/\d\d)\?|\b(?:part|chapter|episode|day)\?"
)
_COMMENTS = re.compile(r"(?i)comment(?!ary)|repl(?:y|ies)|responses|discussion|\bcmt")
_COMMENTS_HEADING = re.compile(r"(?i)[\W\d]{0,8}(?:comments?|replies|responses|댓글)(?:[\W\d개]*$| on| to)")
_NOWHERE = "https://saved.invalid/"
"""What the links of a saved page that has no address are resolved against."""
_MOST_LINKS = 2000


class Pages(NamedTuple):
    number: int
    """Of the page in hand."""
    others: dict[int, str]
    """The addresses of those that it links to, empty where only a script knows the way."""
    is_guess: bool = False
    """Whether the next may be another post."""


class _Place(NamedTuple):
    """An address without its site, read as a post and a page of it."""

    post: str
    numbering: str = ""
    """As in `/2` or `page=2`."""

    @property
    def number(self) -> int:
        return int(re.sub(r"\D", "", self.numbering) or 1)


class _Turn(NamedTuple):
    link: HtmlElement
    address: str
    start: int
    end: int


def take_pages(page: HtmlElement, url: str, number: int = 0) -> Pages:
    """The pages that it links to, whose links are removed. Give its `number` if that is known."""
    base = url or _NOWHERE
    linked = _take_linked(page, url, base, number)
    return linked if linked.others else _take_unnumbered(page, base, number) or linked


def _take_unnumbered(page: HtmlElement, base: str, number: int) -> Pages | None:
    """The pages that no address gives a number to."""
    pagers, links = scripted_pagers(page), _next_page_links(page, base)
    if not (pagers or links):
        return None
    comments, is_index = _survey(page, base)
    if is_index and not number:
        return None
    pagers = [pager for pager in pagers if pager.box not in comments]
    links = [link for link in links if link not in comments]
    number = number or (pagers[0].number if pagers else 1)
    others = {at: "" for pager in pagers for at in range(1, pager.last + 1) if at != number}
    if links:
        others[number + 1] = absolute(links[0].get("href", ""), base)
    for control in [*links[:2], *(pager.box for pager in pagers)]:
        drop(control)
    return Pages(number, others, is_guess=not pagers)


def _next_page_links(page: HtmlElement, base: str) -> list[HtmlElement]:
    """Those that say just "Next page", and that the page marks as `rel=next` without naming another title."""
    marked = [each for each in page.iter("a", "link") if "next" in each.get("rel", "") and each.get("href")][
        :5
    ]
    titles = filter(None, (each.get("title") for each in marked))
    if not marked or not all(map(SAYS_PAGE.search, titles)):
        return []
    targets = {absolute(each.get("href", ""), base) for each in marked} - {"", base}
    return [
        link
        for link in page.xpath("descendant::a[@href][string-length(normalize-space()) < 20]")[:_MOST_LINKS]
        if _NEXT_PAGE.fullmatch(text_of(link))
        and (address := absolute(link.get("href"), base)) in targets
        and not re.search(r"(?i)#|comment", address)
    ]


def _take_linked(page: HtmlElement, url: str, base: str, number: int) -> Pages:
    stated = (absolute(each, base) for each in page.xpath(OWN_ADDRESS)[:2])
    own = [place for address in filter(None, [url, *stated]) for place in _places(address)]
    if not (turns := list(_turns(page, base, own, is_paged=bool(number)))):
        return Pages(number or 1, {})
    comments, is_index = _survey(page, base)
    theirs = {turn.address for turn in turns if turn.link in comments}
    if (is_index and not number) or all(turn.address in theirs for turn in turns):
        return Pages(number or 1, {})
    # One sure link vouches for the rest.
    turns = [turn for turn in _turns(page, base, own, is_paged=True) if turn.address not in theirs]
    number = number or turns[0].start
    # Of two addresses for a page, the one on this site comes last and stays.
    turns.sort(key=lambda turn: turn.address.startswith(absolute("/", base)))
    others = {_label(turn.link) or number + turn.end - turn.start: turn.address for turn in turns}
    for pager in {turn.link.getparent() for turn in turns[:100] if turn.link.tag == "a"}:
        if pager is not None and len(text := text_of(pager)) < 60 and not text.endswith("."):
            drop(pager)
    return Pages(number, {at: address for at, address in others.items() if 0 < at != number})


def missing_pages(read: range, known: Iterable[int]) -> list[str]:
    """The warning, if one is due, when the pages in `read` were read and those `known` were linked to."""
    runs = filter(None, [range(1, read.start), range(read.stop, max(known, default=0) + 1)])
    numbers = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return [f"{MISSING_PAGES}{numbers}."] if numbers else []


def _turns(page: HtmlElement, base: str, own: list[_Place], *, is_paged: bool) -> Iterator[_Turn]:
    links = page.xpath("//*[self::a or self::link][@href][@rel or string-length(normalize-space()) < 30]")
    for link in links[:_MOST_LINKS]:
        relations, href, text = link.get("rel", "").lower().split(), link.get("href"), text_of(link)
        is_forward = "next" in relations or bool(_FORWARD.match(text))
        if not (is_forward or "prev" in relations or _LABEL.fullmatch(text)) or href.startswith("#"):
            continue
        address = absolute(href, base).partition("#")[0]
        if not address or re.search(r"(?i)comment-page|[?&#][\w-]*comment", href):
            continue
        if numbers := _numbers(link, address, own, is_paged):
            yield _Turn(link, address, *numbers)
        elif is_forward and (said := PAGE_OF.search(_beside(link))):
            here, last = map(int, filter(None, said.groups()))
            yield from [_Turn(link, address, here, here + 1)] * (here < last)


def _numbers(link: HtmlElement, address: str, own: list[_Place], is_paged: bool) -> tuple[int, int] | None:
    """Of this page and of the one that `link` leads to, if their addresses are those of one post."""
    label = _label(link)
    # Themes call the links to other posts "pagination" too, but do not number those.
    says_page = SAYS_PAGE.search(f"{names(link)} {_beside(link)}" if label else text_of(link))
    for there in _places(address):
        # A page with no address is taken for the first of whatever its links number.
        for here in own or [_Place(there.post)]:
            if here.post != there.post or here == there or _NO_POST.search(here.post):
                continue
            # A bare number may be that of a post, or of a part in a series, unless it is added to a post's.
            numberings = sorted([here.numbering, there.numbering])
            is_added = own and not numberings[0] and numberings[1].startswith("/") and here.post != "?"
            is_sure = is_paged or is_added or says_page or SAYS_PAGE.search(" ".join(numberings))
            # Drupal counts from 0, so its first page has no number and its second has 1.
            start, end = here.number, there.number + (not here.numbering and there.number == 1 != label)
            if is_sure and (label - there.number in (0, 1) if label else abs(end - start) == 1):
                return start, end
    return None


def _places(address: str) -> list[_Place]:
    """The ways to read an address: as a whole post, and as a numbered page of one."""
    try:
        key = re.sub(r"^[^/?]*|(?:/index)?\.[a-z]{3,5}(?=\?)", "", page_key(address[:2000]))
    except ValueError:
        return []
    numbered = (
        _Place((key[: found.start()] + key[found.end() :]).rstrip("&"), found[0].rstrip("&"))
        for found in _NUMBERING.finditer(key)
    )
    return [_Place(key), *numbered][:4]


def _label(link: HtmlElement) -> int:
    return int(found[1]) if (found := _LABEL.fullmatch(text_of(link))) else 0


def _beside(link: HtmlElement) -> str:
    """The names and the first words of the pager that it may be in."""
    boxes = [box for box in islice(link.iterancestors(), 3) if box.tag not in ("body", "html")]
    texts = [text for box in boxes[:1] for text in islice(box.itertext(), 8)]
    return " ".join(" ".join([*map(names, boxes), *(text[:40] for text in texts)]).split())


def _survey(page: HtmlElement, url: str) -> tuple[set[HtmlElement], bool]:
    """The links among the comments, and whether most of the text is about other posts, as in an index."""
    around_title = {each for title in page.xpath("(//h1)[position() < 4]") for each in title.iterancestors()}
    comments, box, under_comments, under_link = set(), None, False, False
    teasers = listed = own = 0
    for event, element in etree.iterwalk(page, events=("start", "end")):
        if event == "end":
            box = None if element is box else box
        elif element.tag in HEADINGS:
            targets = (absolute(each, url) for each in element.xpath(".//a/@href | parent::a/@href"))
            under_link = any(
                each.startswith(absolute("/", url)) and each.partition("#")[0] != url for each in targets
            )
            under_comments = bool(_COMMENTS_HEADING.match(text_of(element)))
            teasers += under_link
        elif box is None and element not in around_title and _COMMENTS.search(names(element)):
            box = element
        size = len(((element.text if event == "start" else element.tail) or "").strip())
        if box is not None or under_comments:
            comments.add(element)
        elif size > 40 and element.tag not in ("script", "style", "title"):
            listed, own = (listed + size, own) if under_link or element.tag == "a" else (listed, own + size)
    return comments, (teasers > 1 or not own) and listed >= own
