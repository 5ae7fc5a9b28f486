"""A JSON Feed's entries, in the shape that feedparser gives those of RSS and Atom."""

import contextlib
import json
import time
from datetime import datetime
from typing import Any

from reread.graphs.text import storable
from reread.graphs.values import RereadError
from reread.sources import limits
from reread.sources.addresses import absolute


def json_entries(text: str, base: str) -> dict[str, Any]:
    limits.ELEMENTS.enforce(text.count("{"))
    try:
        feed = json.loads(text, strict=False)
        base = base or _string(feed, "feed_url")
        entries = [_entry(item, feed) for item in feed["items"] if isinstance(item, dict)]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise RereadError(
            "The JSON Feed is damaged. Download it again, or use the site's RSS feed."
        ) from None
    return {link: entry for entry in entries if entry["link"] and (link := absolute(entry["link"], base))}


def _entry(item: dict[str, Any], feed: dict[str, Any]) -> dict[str, Any]:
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
