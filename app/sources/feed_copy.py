"""A post as its site's feed has it. Sites that turn programs away from their pages let feed readers in."""

import re
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

from reread.environment import Environment
from reread.graphs.values import Article, RereadError, prose_words
from reread.sources import markup
from reread.sources.addresses import absolute, page_key
from reread.sources.errors import NoSuchPage, TurnedAway
from reread.sources.extraction import Extraction
from reread.sources.feeds import entries_at
from reread.sources.fetch import DEADLINE

_USUAL_PLACES = ("/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml")
_TEASER_WORDS = 200
_BREAKS_OFF = re.compile(
    r"(?im)(?:…|\.\.\.)\W*$"
    r"|(?:continue reading|read (?:more|on|the (?:rest|full))|더\s?보기|계속 읽기)[^.]{0,80}\W*$"
)


def feed_copy(refusal: TurnedAway, urls: list[str], environment: Environment, origin: str | None) -> Article:
    """The post that `urls` lead to, the last being the one refused. A mere excerpt is not taken."""
    wanted, deadline = set(map(page_key, urls)), time.monotonic() + DEADLINE
    outcome = "no feed of the site was found"
    for place in _places(urls[-1]):
        try:
            entries = entries_at(place, environment, origin) or {}
        except (NoSuchPage, TurnedAway):
            entries = {}
        except RereadError:  # a site that is failing, or asks to slow down, is not asked on
            break
        for link, entry in entries.items():
            if not wanted.isdisjoint(map(page_key, filter(None, [link, *_other_links(entry)]))):
                if extraction := _whole_post(entry, urls[-1]):
                    extraction.warnings.append(f"{refusal.cause}, so the post was read from the site's feed.")
                    return extraction.finish(url=urls[-1])
                raise _failure(refusal, "its feed has only the start of the post")
            outcome = "its feed does not list the post"
        if time.monotonic() > deadline:
            break
    raise _failure(refusal, outcome)


def _places(url: str) -> Iterator[str]:
    """A site with many blogs has a feed for each: Medium at /feed/@name, others at /name/feed."""
    folders = urlsplit(url).path.strip("/").split("/")[:-1]
    own = [f"/feed/{blog}" for blog in folders[:1]] + [f"/{blog}/feed" for blog in folders[:1]]
    return (urljoin(url, place) for place in (*own, "/", *_USUAL_PLACES))


def _other_links(entry: Any) -> list[str]:
    return [
        absolute(link, "") for name in ("id", "feedburner_origlink") if "://" in (link := entry.get(name, ""))
    ]


def _whole_post(entry: Any, url: str) -> Extraction | None:
    contents = [content.value for content in entry.get("content", [])]
    tree = markup.parse(max([*contents, entry.get("summary", "")], key=len) or "<p></p>")
    markup.tidy(tree, url)
    blocks = markup.to_blocks(tree)
    ending = "\n".join(block.text for block in blocks[-2:] if block.is_prose)
    # A description holds the whole post on some platforms, and a teaser on most.
    if prose_words(blocks) < (20 if contents else _TEASER_WORDS) or _BREAKS_OFF.search(ending):
        return None
    date = entry.get("published_parsed")
    return Extraction(
        blocks,
        title=entry.get("title", ""),
        author=entry.get("author", ""),
        date=time.strftime("%Y-%m-%d", date) if date else "",
        tags=[tag.term for tag in entry.get("tags", []) if tag.term],
    )


def _failure(refusal: TurnedAway, outcome: str) -> RereadError:
    return RereadError(
        f"{refusal.cause}, and {outcome}. Save the page from your browser and read the file (--url keeps "
        "the links), try --via tavily, or set REREAD_USER_AGENT."
    )
