"""A post as its site's feed has it. Sites that turn programs away from their pages let feed readers in."""

import re
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urljoin, urlsplit

from reread.environment import Environment
from reread.graphs.values import Article, Block, RereadError, prose_words
from reread.graphs.values.errors import Remediable
from reread.sources import markup
from reread.sources.addresses import absolute, page_key
from reread.sources.errors import SAVE_THE_PAGE, Throttled, TurnedAway
from reread.sources.extraction import Extraction
from reread.sources.feeds.entries import entries_at
from reread.sources.fetch import DEADLINE
from reread.sources.formats.plain import plain_blocks

_USUAL_PLACES = ("/", "/feed", "/rss", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml", "/feed.json")
_LEAST_CONTENT, _LEAST_DESCRIPTION = 100, 200
"""Words. A description holds the whole post on some platforms, and a teaser on most."""
_LEADS_ON = re.compile(
    r"(?i)\W*(?:(?:continue|keep) reading|(?:read|view) (?:more|the rest|(?:the )?(?:full|whole))\b"
    r"|(?:subscribe|upgrade|sign (?:in|up)|log ?in) to (?:read|keep|continue)|this post is for\b"
    r"|계속 읽기|(?:전체 글|이어서|본문) (?:더\s?)?(?:보기|읽기))"
)


def feed_copy(
    refusal: TurnedAway, urls: Sequence[str], feed: str | None, environment: Environment, origin: str | None
) -> Article:
    """The post that `urls` lead to, the last being the one refused. `feed` listed it, if any did."""
    wanted, deadline = set(map(page_key, urls)), time.monotonic() + DEADLINE
    outcome = "no feed of the site was found"
    for place in dict.fromkeys(filter(None, [feed, *_places(urls[-1])])):
        if time.monotonic() > deadline:
            break
        try:
            entries = entries_at(place, environment, origin) or {}
        except Throttled:
            break
        except RereadError:
            continue
        outcome = "its feed does not list the post" if entries else outcome
        if entry := next((each for link, each in entries.items() if wanted & _pages(link, each)), None):
            extraction = _read(entry, urls[-1])
            if _is_excerpt(extraction.blocks, _LEAST_CONTENT if entry.get("content") else _LEAST_DESCRIPTION):
                outcome = "its feed seems to have only the start of the post"
                break
            extraction.warnings.append(f"{refusal.cause}, so the post was read from the site's feed.")
            return extraction.finish(url=urls[-1])
    raise Remediable(
        f"{refusal.cause}, and {outcome}",
        f"{SAVE_THE_PAGE} (--url keeps the links), try --via tavily, or set REREAD_USER_AGENT.",
    )


def _places(url: str) -> list[str]:
    """A site with many blogs has a feed for each: Medium at /feed/@name, others under /name/."""
    blog, slash, _ = urlsplit(url).path.strip("/").partition("/")
    own = [f"/feed/{blog}", f"/{blog}/feed", f"/{blog}/"] if slash else []
    return [urljoin(url, place) for place in (*own, *_USUAL_PLACES)]


def _pages(link: str, entry: Any) -> set[str]:
    if "comment" in link.partition("#")[2].lower():  # a feed of comments links to the post too
        return set()
    others = (entry.get(name, "") for name in ("id", "feedburner_origlink"))
    return {page_key(url) for each in (link, *others) if "://" in each and (url := absolute(each, ""))}


def _read(entry: Any, url: str) -> Extraction:
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    body = max(filter(None, bodies), key=lambda each: len(each["value"]), default=None)
    date = entry.get("published_parsed")
    return Extraction(
        _blocks(body, url),
        title=" ".join(block.text for block in _blocks(entry.get("title_detail"), url)),
        author=entry.get("author", ""),
        date=time.strftime("%Y-%m-%d", date) if date else "",
        tags=[tag["term"] for tag in entry.get("tags", []) if tag["term"]],
    )


def _blocks(field: Any, url: str) -> list[Block]:
    if not (field and field["value"].strip()):
        return []
    if "html" not in field["type"]:
        return plain_blocks(field["value"])
    return markup.all_blocks(f"<div>{field['value']}</div>", url)


def _is_excerpt(blocks: list[Block], least_words: int) -> bool:
    """The last block may be a platform's own footer, so the one before it counts too."""
    words, ending = prose_words(blocks), blocks[-2:]
    ellipsis = ("[…]", "[...]", *(("…", "...") if words < 3 * least_words else ()))
    phrases = [block.text for block in ending if len(block.text) < 200]
    phrases += [link.text for block in ending for link in block.links[-1:]]
    is_cut = any(block.text.endswith(ellipsis) for block in ending) or any(map(_LEADS_ON.match, phrases))
    return words < least_words or is_cut
