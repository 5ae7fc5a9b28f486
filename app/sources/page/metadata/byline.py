"""The author and date that a page shows with its post."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise, takewhile

from lxml.html import HtmlElement

from reread.sources.dates import DATE
from reread.sources.markup.trees import HEADINGS, text_of
from reread.sources.page.metadata.authors import KOREAN_JOB, LABEL, looks_like_a_name, names_in
from reread.sources.page.metadata.datelines import PUBLISHED, published_date
from reread.sources.page.metadata.own_lines import OwnLine, OwnLines, is_author, marks

_NAME = re.compile(r"(?<!\S)(?:fn|author|p-author)(?!\S)|(?<!tag-)(?<!category-)(?<!site-)(?<!company-)name")
_PUBLICATION_MARK = re.compile(
    r"publish|pubdate|posted|(?:entry|post|article)\S{0,12}(?:meta|info|footer|date|time)"
)
_PLAIN_TAGS = ("p", "ul", "ol", "li", "b", "strong", "em", "a")
_MOST_LINES = 3000


class Byline:
    """Nothing is looked for until it is asked for, since most pages declare both."""

    def __init__(self, page: HtmlElement, heading: HtmlElement | None) -> None:
        self._page, self._heading, self._own = page, heading, OwnLines(heading)

    def authors(self) -> list[str]:
        return next(filter(None, self._credits()), [])

    def near_date(self) -> str:
        return published_date([line.text for line in self._near])

    def far_date(self) -> str:
        """One that is marked as the post's, as in its footer. Several are a list of posts."""
        dates = {
            published_date([DATE.sub("", above.text), line.text])  # the line above may call it an update
            for above, line in pairwise([OwnLine("", []), *self._far])
            if re.search(r"\d{4}", line.text) and self._dates_post(line)
        } - {""}
        return dates.pop() if len(dates) == 1 else ""

    def _dates_post(self, line: OwnLine) -> bool:
        post = _article(self._heading)
        if post is not None and not any(_article(each) is post for each in line.elements[-1:]):
            return False
        if PUBLISHED.match(line.text) or any(_PUBLICATION_MARK.search(marks(each)) for each in line.elements):
            return True
        is_alone = len(DATE.sub("", line.text).split()) < 2
        return post is not None and is_alone and any(each.tag == "time" for each in line.elements)

    def _credits(self) -> Iterator[list[str]]:
        yield from map(self._with_coauthors, _marked(self._near))
        # A section may be headed "By the Numbers".
        texts = [line.text for line in self._near if all(each.tag != "h2" for each in line.elements)]
        for text, following in pairwise([*texts, ""]):
            yield _credited(f"{text} {following}" if LABEL.fullmatch(f"{text} ") else text)
        far = list(filter(None, map(self._with_coauthors, _marked(self._far))))
        # Names that disagree are those of other people.
        if all(set(names) <= set(far[0]) for names in far):
            yield from far

    def _with_coauthors(self, element: HtmlElement) -> list[str]:
        """They are marked alike, beside it or in the next items of its list."""
        others = element.xpath(
            "following-sibling::*[position() < 30] | parent::li/following-sibling::li[position() < 30]/*"
        )
        beside = takewhile(lambda each: len(text_of(each)) < 200, others[:30])
        alike = [each for each in beside if marks(each) == marks(element) and is_author(each)]
        return [name for each in (element, *alike) for name in self._names(each)]

    def _names(self, element: HtmlElement) -> list[str]:
        lines = list(islice(self._own.within(element), 20))
        inner = [
            each for line in lines for each in line.elements[:100] if each is not element and _is_name(each)
        ]
        # The innermost, since a wrapper also holds a job or a biography.
        wrappers = {wrapper for each in inner for wrapper in each.iterancestors()}
        texts = [each.get("content") or text_of(each) for each in inner if each not in wrappers]
        shown = [line.text for line in lines if not line.is_prose]
        return (
            [name for text in texts for name in names_in(text) if looks_like_a_name(name)]
            or next(filter(None, map(_credited, shown)), [])
            or _leading_names(element.get("content") or "".join(shown[:1]))
        )

    @cached_property
    def _near(self) -> list[OwnLine]:
        """From the heading to where the post has begun, and then what is just above the heading."""
        if self._heading is None:
            return []
        lines, sentences = list[OwnLine](), 0
        for line in islice(self._own.after(self._heading), 60):
            # The first sentences may be a subtitle and a caption.
            if sentences > 2 or (sentences and any(each.tag in HEADINGS for each in line.elements)):
                break
            if line.is_prose:
                sentences += 1
            elif not sentences or _is_set_apart(line):
                lines.append(line)
        above = (line for each in _above(self._heading) for line in self._own.within(each))
        return lines + [line for line in above if not line.is_prose]

    @cached_property
    def _far(self) -> list[OwnLine]:
        return [line for line in islice(self._own.within(self._page), _MOST_LINES) if not line.is_prose]


def _above(heading: HtmlElement) -> Iterator[HtmlElement]:
    """Not as far up as the masthead, which may show today's date."""
    for element in islice((heading, *heading.iterancestors()), 4):
        if element.tag in ("article", "main", "body"):
            return
        for sibling in islice(element.itersiblings(preceding=True), 3):
            is_masthead = re.search("^header|masthead|top-?bar", f"{sibling.tag!s} {marks(sibling)}")
            if is_masthead or len(text_of(sibling)) > 200:
                return
            yield sibling


def _is_set_apart(line: OwnLine) -> bool:
    """Whether it is more than a plain paragraph or item of the post's own text."""
    is_marked = any(each.tag not in _PLAIN_TAGS or marks(each) for each in line.elements)
    return is_marked or bool(
        DATE.fullmatch(line.text) or LABEL.match(line.text) or PUBLISHED.match(line.text)
    )


def _article(element: HtmlElement | None) -> HtmlElement | None:
    return None if element is None else next(element.iterancestors("article"), None)


def _marked(lines: Iterable[OwnLine]) -> Iterator[HtmlElement]:
    return islice((each for line in lines for each in line.elements if is_author(each)), 10)


def _is_name(element: HtmlElement) -> bool:
    return bool(_NAME.search(marks(element))) or (element.tag == "a" and is_author(element))


def _credited(line: str) -> list[str]:
    """The names after a "By" that starts the line, or follows a date or a separator."""
    for label in LABEL.finditer(line):
        before = line[: label.start()].rstrip(" ")
        is_others = re.search(r"(?i)(?:edited|reviewed|checked|photos?|images?)\s*$", before)
        if not is_others and (not before or re.search(r"[\t|·•—–/,\d-]$", before)):
            return _leading_names(line[label.end() :])
    return _leading_names(line) if KOREAN_JOB.search(line[:10]) else []


def _leading_names(line: str) -> list[str]:
    """Up to the end of an element, unless a comma or an "and" carries the list on."""
    text = re.sub(r"\s?(,)\s|\s(and|&)\s", lambda joint: ", " if joint[1] else " and ", line.strip())
    found = names_in(text.partition("\t")[0])
    return list(takewhile(looks_like_a_name, found))
