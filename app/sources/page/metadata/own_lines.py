"""A page as lines of text, without those of its menus, its comments and the posts that it suggests."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.dates import DATE, iso_date
from reread.sources.markup.trees import BLOCKS, HEADINGS, text_of
from reread.sources.page.metadata.authors import LABEL
from reread.sources.page.metadata.datelines import PUBLISHED, UPDATED

_BREAKS = BLOCKS - {"img"} | {"br"}
_OTHER_TAGS = frozenset(
    {"nav", "script", "style", "template", "noscript", "svg", "select", "head", "dialog", "blockquote"}
    | {"figcaption", "pre", "code", "d-bibliography", "d-citation-list"}
)
_OTHER_MARKS = re.compile(
    r"(?<![a-z])(?<!has-)(?<!no-)(?<!with-)(?:comment(?!ary)|related|recommend|suggest|popular|trending|recent"
    r"|latest|read-?next|sidebar|prev\b|previous|next\b|testimonial"
    r"|(?:web)?mentions|h-cite|caption|credit|footnotes|site-footer)"
)
_MORE_POSTS = re.compile(
    r"(?i)\W*(?:related(?! work)|recommended|more (?:from|posts|stories|articles|to read)"
    r"|keep reading|read (?:next|more)|up next"
    r"|you (?:may|might)|(?:recent|latest|popular|other) (?:posts|articles|stories|news)"
    r"|(?:\d+ )?(?:comments|replies|responses)|(?:관련|추천|인기|최근|최신|다른) ?(?:글|기사|포스트)|댓글"
    r"|(?:함께|같이) (?:읽|보)|이런 글)"
)
_OTHER_CREDIT = re.compile(
    r"(?i)\s*(?:(?:medically )?reviewed|edited|researched|translated|fact.checked"
    r"|photos?|images?|illustrations?) by\s*:?\s*$"
)
_AUTHOR = re.compile(r"author(?!i[tz])|by-?line|(?<!type)writer|nickname|posted-?by")
_DATE_MARK = re.compile(r"date|publish|modif|lastmod|edited")
_UPDATE_MARK = re.compile(r"updated|modified|lastmod|date-?update|update-?date|edited")


@dataclass(frozen=True)
class OwnLine:
    text: str
    """With a tab wherever an element starts or ends."""
    elements: list[HtmlElement]
    """Those that opened since the line before."""

    @property
    def is_prose(self) -> bool:
        """In a sentence, a date or a name is something that the post tells of."""
        if len(self.text) > 400 or "。" in self.text:
            return True
        if self.text.count(" ") < 2:
            return False
        runs = (run.split() for run in re.split(r"[\t|·•]", self.text))
        small = [sum(word.rstrip(".,").isalpha() and not word[0].isupper() for word in run) for run in runs]
        is_credit = LABEL.match(self.text) or PUBLISHED.match(self.text) or UPDATED.search(self.text[:15])
        return max(small) > 6 or (
            sum(small) > 1 and not is_credit and bool(re.search(r"\D[.!?:]$|\d{4}\.$", self.text))
        )


class OwnLines:
    """Whatever holds the post's heading is the post's own, whatever it is called."""

    def __init__(self, heading: HtmlElement | None) -> None:
        self._around_heading = set() if heading is None else set(heading.iterancestors())

    def within(self, element: HtmlElement) -> Iterator[OwnLine]:
        return _lines(self._walk(element))

    def after(self, heading: HtmlElement) -> Iterator[OwnLine]:
        return _lines(self._walk_on(heading))

    def _walk_on(self, heading: HtmlElement) -> Iterator[HtmlElement | str]:
        for element in (heading, *heading.iterancestors()):
            yield from ("\n", _spaced(element.tail))
            for sibling in element.itersiblings():
                if _announces_more(sibling):
                    return
                yield from self._walk(sibling)
                yield _spaced(sibling.tail)

    def _walk(self, root: HtmlElement) -> Iterator[HtmlElement | str]:
        walk, finished = etree.iterwalk(root, events=("start", "end")), set[HtmlElement | None]()
        for event, element in walk:
            yield "\n" if element.tag in _BREAKS else "\t"
            if event == "end":
                if element.tail and element is not root:
                    yield _spaced(element.tail)
                continue
            if _announces_more(element):
                finished.add(element.getparent())
            its_marks = marks(element)
            is_others = element.getparent() in finished or self._is_others(element, its_marks)
            if is_others and element not in self._around_heading:
                walk.skip_subtree()
            else:
                # What a wrapper of the whole post is called says nothing of its first line.
                yield from () if element in self._around_heading else (element,)
                yield _opening(element, its_marks)

    def _is_others(self, element: HtmlElement, its_marks: str) -> bool:
        if element.tag in _OTHER_TAGS or _OTHER_MARKS.search(its_marks):
            return True
        if not (children := element[:7]):
            return False
        if element.tag == "table":  # one of a single row may lay out the byline
            return len(list(islice(element.iter("tr"), 2))) > 1
        if element.tag == "aside" and not (_AUTHOR.search(its_marks) or "meta" in its_marks):
            # A short one beside the heading holds the post's own details.
            is_beside = not self._around_heading.isdisjoint(element.xpath("parent::article | parent::header"))
            return not is_beside or children[0].tag in ("a", "ul", *HEADINGS) or len(text_of(element)) > 200
        if _OTHER_CREDIT.match((element.text or "").strip() or children[0].text or ""):
            return True
        is_card = element.tag in ("a", "li", "article", "div", "section") and len(children) < 7
        return (
            is_card and any(_is_linked_title(each, element) for each in children) and not is_author(element)
        )


def marks(element: HtmlElement) -> str:
    """What the page calls it."""
    return " ".join(filter(None, map(element.get, ("class", "id", "itemprop", "rel", "data-testid")))).lower()


def is_author(element: HtmlElement) -> bool:
    if element.tag in ("html", "body", "article", "main"):  # these take a class from the post's author
        return False
    return bool(_AUTHOR.search(marks(element)) or re.search(r"/authors?/", element.get("href", "")))


def _announces_more(element: HtmlElement) -> bool:
    return element.tag in HEADINGS and bool(_MORE_POSTS.match(element.text or ""))


def _is_linked_title(child: HtmlElement, card: HtmlElement) -> bool:
    """Whether `child` makes `card` the teaser of another post."""
    if card.tag == "a":
        return child.tag in HEADINGS or (child.tag == "time" and _words(card) > 1)
    if child.tag in HEADINGS:
        return any(_leads_away(link) and _words(link) > 1 for link in child.iterchildren("a"))
    return (card.tag, child.tag) == ("li", "a") and _leads_away(child) and _words(child) > 3


def _leads_away(link: HtmlElement) -> bool:
    return not link.get("href", "#").startswith("#") and not is_author(link)


def _words(element: HtmlElement) -> int:
    """How many it has besides a date and its label."""
    return sum(word.isalpha() and not PUBLISHED.match(word) for word in DATE.sub("", _start(element)).split())


def _start(element: HtmlElement) -> str:
    return " ".join(" ".join(text[:200] for text in islice(element.itertext(), 8)).split())


def _opening(element: HtmlElement, its_marks: str) -> str:
    """Its first text, and in words what its markup says of a date."""
    text = _spaced(element.text)
    if element.tag == "time" or (its_marks and _DATE_MARK.search(its_marks)):
        stamp = iso_date(next(filter(None, map(element.get, ("datetime", "content", "title"))), "")[:100])
        shown = DATE.findall(_start(element))
        if stamp and not (shown and iso_date(shown[0])):
            text = f"{DATE.sub('', text[:200])} {stamp}"
        if _UPDATE_MARK.search(its_marks) and "publish" not in its_marks and (stamp or len(shown) == 1):
            text = f"updated {text}"
    return text


def _lines(pieces: Iterable[HtmlElement | str]) -> Iterator[OwnLine]:
    texts, elements = list[str](), list[HtmlElement]()
    for piece in chain(pieces, "\n"):
        if not isinstance(piece, str):
            elements.append(piece)
        elif piece != "\n":
            texts.append(piece)
        elif texts:
            if text := "".join(texts).strip():
                runs = (" ".join(run.split()) for run in text.split("\t"))
                yield OwnLine("\t".join(filter(None, runs)), elements)
                elements = []
            texts = []


def _spaced(text: str | None) -> str:
    return text.replace("\n", " ").replace("\t", " ") if text else ""
