"""The posts that an RSS, Atom or JSON feed lists, or all the feeds of an OPML list."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from reread.environment import Environment
from reread.graphs.values import RereadError
from reread.sources import FeedEntry, Prefetched, files
from reread.sources.addresses import absolute, web_address, without_login
from reread.sources.charsets import decode
from reread.sources.feeds.entries import download, entries_at, entries_in, entries_or_announced
from reread.sources.feeds.opml import feeds_in, is_opml
from reread.sources.formats import unpacked

_FEEDS_AT_ONCE = 8
_Dated = dict[FeedEntry, tuple[int, ...]]


def feed_posts(
    source: str, environment: Environment, *, newest_first: bool = False, text: str | None = None
) -> list[FeedEntry | Prefetched]:
    """The posts of a feed, or of all the feeds of an OPML list. Those of its feeds that failed come first.

    `source` is the user's own: a file, an address, or the address of a page that announces a feed.
    `text` is what the file holds, if it was read already.
    """
    if url := None if files.exists(source) else web_address(source):
        text, base = download(url, environment, url)
    else:
        text, base = file_text(source) if text is None else text, ""
    if is_opml(text):
        dates, failed = _subscribed(feeds_in(text), base, environment, url)
    else:
        entries = entries_or_announced(text, base, environment, url) if url else entries_in(text, "")
        if entries is None:
            raise RereadError(
                f"{source!r} is not an RSS or Atom feed, a JSON Feed or OPML. Give the feed's own address."
            )
        dates, failed = {FeedEntry(link, source): _date(entry) for link, entry in entries.items()}, []
    return [*failed, *(sorted(dates, key=dates.__getitem__, reverse=True) if newest_first else dates)]


def file_text(name: str) -> str:
    return decode(unpacked(files.read_file(name, may_be_local=True)[0]))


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
            return Prefetched(f"the feed {without_login(feed)}", error)
        return {FeedEntry(link, origin or url): _date(entry) for link, entry in entries.items()}

    with ThreadPoolExecutor(_FEEDS_AT_ONCE) as pool:
        outcomes = list(pool.map(listed, feeds))
    failed = [each for each in outcomes if isinstance(each, Prefetched)]
    if len(failed) == len(feeds):
        raise RereadError(f"No feed of the OPML list could be read. Of {failed[0]}: {failed[0].outcome}")
    return {
        entry: date for each in outcomes if isinstance(each, dict) for entry, date in each.items()
    }, failed


def _date(entry: Any) -> tuple[int, ...]:
    """Correcting an old post does not make it new. One with no date is older than any."""
    return tuple(entry.get("published_parsed") or dict(entry).get("updated_parsed") or ())
