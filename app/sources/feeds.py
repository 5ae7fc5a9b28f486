"""The posts that an RSS or Atom feed lists."""

import io
from typing import Any

from reread.environment import Environment
from reread.graphs.values import RereadError
from reread.sources import files, limits
from reread.sources.addresses import absolute, web_address
from reread.sources.charsets import decode


def feed_links(source: str, environment: Environment, *, limit: int | None = None) -> list[str]:
    """The addresses of a feed's posts, in its own order. Read each as a `FeedEntry`.

    `source` is the user's own: a feed's address or file, or the address of a page that announces a feed.
    """
    url = None if files.exists(source) else web_address(source)
    if url is None:
        entries = _entries(decode(files.read_file(source, may_be_local=True)[0]), "")
    else:
        entries = entries_at(url, environment, url)
    if entries is None:
        raise RereadError(f"{source!r} is not an RSS or Atom feed. Give the feed's own address.")
    if not (links := list(entries)):
        raise RereadError(f"The feed {source!r} links to no posts. Check that it is the right one.")
    return links[:limit]


def entries_at(url: str, environment: Environment, origin: str | None) -> dict[str, Any] | None:
    """The entries, by link, of the feed at `url` or of the one announced there. None if there is none."""
    text, base = _download(url, environment, origin)
    entries = _entries(text, base)
    if entries is None and (announced := _announced_feed(text, base)):
        return _entries(*_download(announced, environment, origin))
    return entries


def _download(url: str, environment: Environment, origin: str | None) -> tuple[str, str]:
    from reread.sources.fetch import fetch

    feed = fetch(url, environment, origin=origin)
    return decode(feed.data, feed.content_type), feed.url


def _entries(text: str, base: str) -> dict[str, Any] | None:
    """None if `text` is no feed."""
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

    announced = parse(html).xpath("//link[contains(@type, 'rss+xml') or contains(@type, 'atom+xml')]/@href")
    return absolute(announced[0], base) if announced else ""
