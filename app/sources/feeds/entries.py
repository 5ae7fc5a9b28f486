"""The entries of one feed, by their links. An entry has the shape that feedparser gives it."""

import io
from typing import Any

from reread.environment import Environment
from reread.sources import limits
from reread.sources.addresses import absolute
from reread.sources.charsets import decode
from reread.sources.feeds.json_feed import json_entries
from reread.sources.formats import unpacked
from reread.sources.formats.detection import is_json_feed

_ANNOUNCED = (
    "//link[contains(@type, 'rss+xml') or contains(@type, 'atom+xml') or contains(@type, 'feed+json')]/@href",
    # The first JSON Feeds had this type, under which WordPress announces its API.
    "//link[@rel='alternate'][@type='application/json'][not(contains(@href, 'wp-json'))]/@href",
)


def entries_at(url: str, environment: Environment, origin: str | None) -> dict[str, Any] | None:
    """Of the feed at `url` or of the one announced there. None if there is none."""
    return entries_or_announced(*download(url, environment, origin), environment, origin)


def entries_or_announced(
    text: str, base: str, environment: Environment, origin: str | None
) -> dict[str, Any] | None:
    entries = entries_in(text, base)
    if entries is None and (announced := _announced_feed(text, base)):
        return entries_in(*download(announced, environment, origin))
    return entries


def download(url: str, environment: Environment, origin: str | None) -> tuple[str, str]:
    from reread.sources.fetch import fetch

    feed = fetch(url, environment, origin=origin)
    return decode(unpacked(feed.data), feed.content_type), feed.url


def entries_in(text: str, base: str) -> dict[str, Any] | None:
    """None if `text` is no feed."""
    if is_json_feed(text):
        return json_entries(text, base)
    import feedparser

    data = text.strip().encode()
    limits.BYTES.enforce(len(data))
    limits.ELEMENTS.enforce(data.count(b"</"))
    # As a stream, because feedparser would open anything else as a file or an address.
    feed = feedparser.parse(
        io.BytesIO(data),
        response_headers={"content-type": "application/xml; charset=utf-8", "content-location": base},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version"):
        return None
    return {
        link: entry for entry in feed.entries if entry.get("link") and (link := absolute(entry.link, base))
    }


def _announced_feed(html: str, base: str) -> str:
    from reread.sources.markup import parse

    page = parse(html)
    return next((absolute(href, base) for path in _ANNOUNCED for href in page.xpath(path)), "")
