"""The posts that an RSS, Atom or JSON feed lists. An entry has the shape that feedparser gives it."""

import contextlib
import io
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

from reread.environment import Environment
from reread.graphs.text import storable
from reread.graphs.values import RereadError
from reread.sources import FeedEntry, Prefetched, files, limits
from reread.sources.addresses import absolute, web_address
from reread.sources.charsets import decode
from reread.sources.feeds.opml import feeds_in, is_opml
from reread.sources.formats import is_json_feed, unpacked

_FEEDS_AT_ONCE = 8
_ANNOUNCED = (
    "//link[contains(@type, 'rss+xml') or contains(@type, 'atom+xml') or contains(@type, 'feed+json')]/@href",
    # The first JSON Feeds had this type, under which WordPress announces its API.
    "//link[@rel='alternate'][@type='application/json'][not(contains(@href, 'wp-json'))]/@href",
)
_Dated = dict[FeedEntry, tuple[int, ...]]


def feed_posts(
    source: str, environment: Environment, *, newest_first: bool = False, text: str | None = None
) -> list[FeedEntry | Prefetched]:
    """The posts of a feed, or of all the feeds of an OPML list. Those of its feeds that failed come first.

    `source` is the user's own: a file, an address, or the address of a page that announces a feed.
    `text` is what the file holds, if it was read already.
    """
    if url := None if files.exists(source) else web_address(source):
        text, base = _download(url, environment, url)
    else:
        text, base = file_text(source) if text is None else text, ""
    if is_opml(text):
        dates, failed = _subscribed(feeds_in(text), base, environment, url)
    elif (
        entries := _entries_or_announced(text, base, environment, url) if url else _entries(text, "")
    ) is None:
        raise RereadError(
            f"{source!r} is not an RSS or Atom feed, a JSON Feed or OPML. Give the feed's own address."
        )
    else:
        dates, failed = {FeedEntry(link, source): _date(entry) for link, entry in entries.items()}, []
    return [*failed, *(sorted(dates, key=dates.__getitem__, reverse=True) if newest_first else dates)]


def file_text(name: str) -> str:
    return decode(unpacked(files.read_file(name, may_be_local=True)[0]))


def entries_at(url: str, environment: Environment, origin: str | None) -> dict[str, Any] | None:
    """The entries, by link, of the feed at `url` or of the one announced there. None if there is none."""
    return _entries_or_announced(*_download(url, environment, origin), environment, origin)


def _entries_or_announced(
    text: str, base: str, environment: Environment, origin: str | None
) -> dict[str, Any] | None:
    entries = _entries(text, base)
    if entries is None and (announced := _announced_feed(text, base)):
        return _entries(*_download(announced, environment, origin))
    return entries


def _subscribed(
    feeds: list[str], base: str, environment: Environment, origin: str | None
) -> tuple[_Dated, list[Prefetched]]:
    """The feeds in a file are the user's own. Those of a fetched list reach only what its `origin` may."""

    def listed(feed: str) -> _Dated | Prefetched:
        try:
            if not (url := absolute(feed, base) if origin else web_address(feed)):
                raise RereadError("It is no web address.")
            if (entries := entries_at(url, environment, origin or url)) is None:
                raise RereadError("No feed is there any more. Take it off the list.")
        except RereadError as error:
            return Prefetched(f"the feed {re.sub(r'(?<=//)[^/]*@', '', feed)}", error)
        return {FeedEntry(link, origin or url): _date(entry) for link, entry in entries.items()}

    with ThreadPoolExecutor(_FEEDS_AT_ONCE) as pool:
        outcomes = list(pool.map(listed, feeds))
    failed = [each for each in outcomes if isinstance(each, Prefetched)]
    if len(failed) == len(feeds):
        raise RereadError(f"No feed of the OPML list could be read. Of {failed[0]}: {failed[0].outcome}")
    return {
        entry: date for each in outcomes if isinstance(each, dict) for entry, date in each.items()
    }, failed


def _download(url: str, environment: Environment, origin: str | None) -> tuple[str, str]:
    from reread.sources.fetch import fetch

    feed = fetch(url, environment, origin=origin)
    return decode(unpacked(feed.data), feed.content_type), feed.url


def _entries(text: str, base: str) -> dict[str, Any] | None:
    """None if `text` is no feed."""
    if is_json_feed(text):
        return _json_entries(text, base)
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


def _json_entries(text: str, base: str) -> dict[str, Any]:
    limits.ELEMENTS.enforce(text.count("{"))
    try:
        feed = json.loads(text, strict=False)
        base = base or _string(feed, "feed_url")
        entries = [_json_entry(item, feed) for item in feed["items"] if isinstance(item, dict)]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise RereadError(
            "The JSON Feed is damaged. Download it again, or use the site's RSS feed."
        ) from None
    return {link: entry for entry in entries if entry["link"] and (link := absolute(entry["link"], base))}


def _json_entry(item: dict[str, Any], feed: dict[str, Any]) -> dict[str, Any]:
    id, html = _string(item, "id"), _string(item, "content_html")
    body = {"type": "text/html" if html else "text/plain", "value": html or _string(item, "content_text")}
    authors = item.get("authors") or [item.get("author")] * ("author" in item)
    authors = authors or feed.get("authors") or [feed.get("author")]
    return {
        "id": id,
        "link": _string(item, "url") or (id if "://" in id else _string(item, "external_url")),
        "title_detail": {"type": "text/plain", "value": _string(item, "title")},
        "content": [body],
        "author": ", ".join(filter(None, (_string(author, "name") for author in authors))),
        "tags": [{"term": storable(tag)} for tag in item.get("tags") or [] if isinstance(tag, str)],
        "published_parsed": _time(_string(item, "date_published")),
        "updated_parsed": _time(_string(item, "date_modified")),
    }


def _string(record: object, name: str) -> str:
    value = record.get(name) if isinstance(record, dict) else None
    return storable(value) if isinstance(value, str) else ""


def _time(text: str) -> time.struct_time | None:
    with contextlib.suppress(ValueError, OverflowError):
        return datetime.fromisoformat(text.upper()).utctimetuple()
    return None


def _date(entry: Any) -> tuple[int, ...]:
    """Correcting an old post does not make it new. One with no date is older than any."""
    return tuple(entry.get("published_parsed") or dict(entry).get("updated_parsed") or ())


def _announced_feed(html: str, base: str) -> str:
    from reread.sources.markup import parse

    page = parse(html)
    return next((absolute(href, base) for path in _ANNOUNCED for href in page.xpath(path)), "")
