"""What a page declares for machines: meta tags, JSON-LD and Distill's front matter."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from html import unescape
from textwrap import dedent
from typing import Any

from lxml.html import HtmlElement

from reread.graphs.text import storable

OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
_POST_TYPE = re.compile(r"Article|Posting|Report\b|Recipe|\bReview\b")
_PUBLICATION = re.compile(r"pub(?:lish(?:ed)?|lication)?[-_.:]?(?:date|time|on|at)$|^dc\.(?:date\.)?created$")
_LONGEST = 1000
"""Characters. No title, byline or date is longer."""
_MOST = 100
"""Values under one name."""


@dataclass(frozen=True)
class Declarations:
    """The most trusted come first. Any of them may be wrong."""

    titles: list[str]
    site_names: list[str]
    authors: list[list[str]]
    """Each list names all of the authors."""
    dates: list[str]
    some_date: str
    """One that does not say whether it is the day of publication."""


def declarations(page: HtmlElement) -> Declarations:
    tags = defaultdict[str, list[str]](list)
    for tag in page.iter("meta"):
        # Microdata in the body may describe a comment or another post.
        item = tag.get("itemprop") if next(tag.iterancestors()).tag == "head" else None
        for name in filter(None, {tag.get("name"), tag.get("property"), item}):
            tags[name.lower().replace("dcterms", "dc").replace("dc:", "dc.")].append(tag.get("content", ""))

    def meta(names: str) -> list[str]:
        return [text for name in names.split() for text in _texts(tags[name])]

    things = _things(page)
    known = {key: thing for thing in things if "name" in thing for key in _texts(thing.get("@id"))}
    title = _texts(next((each.text for each in page.iter("title") if not each.xpath("ancestor::svg")), None))
    post, web_page = _own(things, "".join(title)), _first(things, "WebPage")
    front = _front_matter(page)

    def named(value: Any) -> list[str]:
        """A person may be written out, or referred to by an id."""
        people = (
            each if isinstance(each, dict) else {"@id": each, "name": each} for each in _list(value)[:_MOST]
        )
        return _texts([_name(known.get("".join(_texts(each.get("@id"))), each)) for each in people])

    return Declarations(
        titles=[
            *_texts(front.get("title")),
            *meta("citation_title og:title"),
            *_texts(post.get("headline") or post.get("name")),
            *meta("twitter:title dc.title headline title"),
            *title,
        ],
        site_names=[
            *meta("og:site_name application-name twitter:site"),
            *named(post.get("publisher")),
            *named(_first(things, "WebSite")),
        ],
        authors=[
            named(front.get("authors")),
            [_given_name_first(name) for name in meta("citation_author")],
            named(post.get("author") or post.get("creator")),
            *map(meta, ["author", "article:author", "og:article:author", "parsely-author"]),
            [_given_name_first(name) for name in meta("dc.creator")],
            named(web_page.get("author")),
            *map(meta, ["sailthru.author", "byl"]),
        ],
        dates=[
            *_texts(front.get("published") or front.get("publishedDate")),
            *_texts(post.get("datePublished")),
            *meta("article:published_time og:article:published_time og:published_time article:published"),
            *meta("datepublished citation_publication_date citation_date dc.issued dc.date.issued"),
            *_texts(web_page.get("datePublished") or post.get("dateCreated")),
            *_texts([text for name, texts in tags.items() if _PUBLICATION.search(name) for text in texts]),
        ],
        some_date="".join(meta("dc.date date sailthru.date")[:1]),
    )


def _things(page: HtmlElement) -> list[dict[str, Any]]:
    """What the JSON-LD describes, without the comments and related posts that lie deeper in it."""
    scripts = (each for each in page.iter("script") if "ld+json" in each.get("type", "").lower())
    things = [thing for script in scripts for thing in _objects(_json(script.text or ""))]
    for key in ("@graph", "mainEntity"):
        things += [inner for thing in things for inner in _objects(thing.get(key))]
    return things


def _own(things: list[dict[str, Any]], title: str) -> dict[str, Any]:
    """The post that the page shows, where it also describes those that it suggests."""
    posts = [thing for thing in things if any(map(_POST_TYPE.search, _texts(thing.get("@type"))))]
    titled = (post for post in posts if any(each in title for each in _texts(post.get("headline"))))
    days = {date[:10] for post in posts for date in _texts(post.get("datePublished"))}
    return next(titled, posts[0] if posts and len(days) < 2 else {})


def _first(things: list[dict[str, Any]], kind: str) -> dict[str, Any]:
    return next((thing for thing in things if kind in _list(thing.get("@type"))), {})


def _front_matter(page: HtmlElement) -> dict[str, Any]:
    """Distill's, which is JSON, or YAML in its first version."""
    for script in page.iter("script"):
        if script.get("type") == "text/front-matter":
            return _yaml_front_matter(script.text or "")
        if script.get("id") == "distill-front-matter" or next(script.iterancestors()).tag == "d-front-matter":
            return next(iter(_objects(_json(script.text or ""))), {})
    return {}


def _yaml_front_matter(text: str) -> dict[str, Any]:
    import yaml

    try:
        front = dict(yaml.load(dedent(text[:20_000]), yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError):
        return {}
    # An author is written as `name: address`.
    authors = _list(front.get("authors"))
    return front | {"authors": [next(iter(each), "") if isinstance(each, dict) else each for each in authors]}


def _json(script: str) -> Any:
    """Templates escape it, wrap it in comments and leave commas hanging."""
    text = re.sub(r",(?=\s*[\]}])", "", unescape(script) if '"' not in script else script)
    start = re.search(r"\{|\[(?=\s*\{)", text)
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start.start())[0] if start else None
    except (ValueError, RecursionError):
        return None


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in _list(value) if isinstance(each, dict)]


def _texts(value: Any) -> list[str]:
    texts = (each for each in _list(value)[:_MOST] if isinstance(each, str) and len(each) <= _LONGEST)
    # JSON can spell half a character, and sites escape their text twice.
    return [text for each in texts if (text := " ".join(unescape(storable(each)).split()))]


def _name(person: dict[str, Any]) -> str:
    parts = person.get("name") or person.get("author") or [person.get("givenName"), person.get("familyName")]
    return " ".join(_texts(parts))


def _given_name_first(name: str) -> str:
    """Catalogues write "Varga, Ines", which would read as two authors."""
    family, *rest = name.split(", ")
    is_inverted = len(rest) == 1 and (" " not in family or " " not in rest[0])
    if is_inverted and re.fullmatch("[가-힣]{1,2}", family):
        return family + rest[0]
    return f"{rest[0]} {family}" if is_inverted else name
