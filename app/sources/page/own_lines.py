"""A page as lines of text, without those of its menus, its comments and the posts that it suggests."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from lxml import etree
from lxml.html import HtmlElement

from reread.sources.markup.trees import BLOCKS, HEADINGS, text_of
from reread.sources.page.authors import LABEL
from reread.sources.page.dates import DATE, PUBLISHED, UPDATED, iso_date

_OTHER_TAGS = frozenset(
    {"nav", "script", "style", "template", "noscript", "svg", "select", "head", "dialog", "blockquote"}
    | {"figcaption", "pre", "code", "table", "d-bibliography", "d-citation-list"}
)
_OTHER_MARKS = re.compile(
    r"(?<![a-z])(?<!has-)(?<!no-)(?<!with-)(?:comment(?!ary)|related|recommend|suggest|popular|trending|recent"
    r"|latest|read-?next|sidebar|prev\b|previous|next\b|testimonial|(?:web)?mentions|h-cite|caption|credit|footnotes|site-footer)"
)
_MORE_POSTS = re.compile(
    r"(?i)\W*(?:related(?! work)|recommended|more (?:from|posts|stories|articles|to read)|keep reading|read (?:next|more)"
    r"|up next|you (?:may|might)|(?:recent|latest|popular|other) (?:posts|articles|stories|news)"
    r"|(?:\d+ )?(?:comments|replies|responses)|(?:관련|추천|인기|최근|최신|다른) ?(?:글|기사|포스트)|댓글"
    r"|(?:함께|같이) (?:읽|보)|이런 글)"
)
_OTHER_CREDIT = re.compile(
    r"(?i)\s*(?:(?:medically )?reviewed|edited|researched|translated|fact.checked|photos?|images?|illustrations?) by\s*:?\s*$"
)
_AUTHOR = re.compile(r"author(?!i[tz])|by-?line|writer|nickname|posted-?by")
_DATE_MARK = re.compile(r"date|publish|modif|lastmod|edited")
_UPDATE_MARK = re.compile(r"updated|modified|lastmod|date-?update|update-?date|edited")


@dataclass(frozen=True)
class Line:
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
    def __init__(self, heading: HtmlElement | None) -> None:
        self._around_heading = set() if heading is None else set(heading.iterancestors())

    def within(self, element: HtmlElement) -> Iterator[Line]:
        return _lines(self._walk(element))

    def after(self, heading: HtmlElement) -> Iterator[Line]:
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
            yield "\n" if element.tag in BLOCKS and element.tag != "img" or element.tag == "br" else "\t"
            if event == "end":
                if element.tail and element is not root:
                    yield _spaced(element.tail)
                continue
            if _announces_more(element):
                finished.add(element.getparent())
            its_marks = marks(element)
            if element not in self._around_heading and (
                element.getparent() in finished or self._is_others(element, its_marks)
            ):
                walk.skip_subtree()
            else:
                yield from (element, _opening(element, its_marks))

    def _is_others(self, element: HtmlElement, its_marks: str) -> bool:
        if element.tag in _OTHER_TAGS or _OTHER_MARKS.search(its_marks):
            return True
        if element.tag == "aside" and not (_AUTHOR.search(its_marks) or "meta" in its_marks):
            # A short one beside the heading holds the post's own details.
            parent = element.getparent()
            is_beside = parent in self._around_heading and parent.tag in ("article", "header")
            return (
                not is_beside
                or any(first.tag in ("a", "ul", *HEADINGS) for first in element[:1])
                or len(text_of(element)) > 200
            )
        if element.tag not in ("a", "p", "span", "li", "article", "div", "section") or not (
            children := element[:7]
        ):
            return False
        if _OTHER_CREDIT.match((element.text or "").strip() or children[0].text or ""):
            return True
        return (
            len(children) < 7
            and any(_is_linked_title(child, element) for child in children)
            and not is_author(element)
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
        return child.tag in HEADINGS or (child.tag == "time" and len(_undated(card)) > 1)
    link = (
        child.find("a") if child.tag in HEADINGS else child if (card.tag, child.tag) == ("li", "a") else None
    )
    if link is None or link.get("href", "#").startswith("#") or is_author(link):
        return False
    return len(_undated(link)) > (1 if child.tag in HEADINGS else 3)


def _undated(element: HtmlElement) -> list[str]:
    return [
        word
        for word in DATE.sub("", text_of(element)[:200]).split()
        if word.isalpha() and not PUBLISHED.match(word)
    ]


def _opening(element: HtmlElement, its_marks: str) -> str:
    """Its first text, and in words what its markup says of a date."""
    text = _spaced(element.text)
    if element.tag == "time" or (its_marks and _DATE_MARK.search(its_marks)):
        stamp = iso_date(
            (element.get("datetime") or element.get("content") or element.get("title") or "")[:100]
        )
        shown = DATE.findall("".join(islice(element.itertext(), 8))[:200])
        if stamp and not (shown and iso_date(shown[0])):
            text = f"{DATE.sub('', text[:200])} {stamp}"
        if _UPDATE_MARK.search(its_marks) and "publish" not in its_marks and (stamp or len(shown) == 1):
            text = f"updated {text}"
    return text


def _lines(pieces: Iterable[HtmlElement | str]) -> Iterator[Line]:
    texts, elements = list[str](), list[HtmlElement]()
    for piece in chain(pieces, "\n"):
        if not isinstance(piece, str):
            elements.append(piece)
        elif piece != "\n":
            texts.append(piece)
        elif texts:
            if text := "".join(texts).strip():
                runs = (" ".join(run.split()) for run in text.split("\t"))
                yield Line("\t".join(filter(None, runs)), elements)
                elements = []
            texts = []


def _spaced(text: str | None) -> str:
    return text.replace("\n", " ").replace("\t", " ") if text else ""
