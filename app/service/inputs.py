"""From what a user gave to sources and requests."""

import os
from collections.abc import Iterable, Sequence

from reread.environment import Environment
from reread.graphs.parent.routing import Request, decide, is_source, split_sources
from reread.graphs.values import RereadError
from reread.sources import FeedEntry, SourceLike
from reread.sources.charsets import decode
from reread.sources.feeds import feed_links
from reread.sources.files import exists, read_file


def named(sources: Iterable[SourceLike]) -> dict[str, SourceLike]:
    """A state is JSON, so it holds a name for each source. Of two with one name, the first stands."""
    by_name: dict[str, SourceLike] = {}
    for number, source in enumerate(sources, 1):
        has_name = isinstance(source, str | os.PathLike | FeedEntry)
        by_name.setdefault(str(source) if has_name else f"source {number}", source)
    return by_name


def sources_in(listing: str, limit: int | None, environment: Environment) -> list[SourceLike]:
    """The lines of a list file, which are the user's own, or the entries of a feed."""
    if listing == "-" or os.path.isfile(listing):
        text = decode(read_file(listing, may_be_local=True)[0])
        if not text.lstrip().startswith("<"):
            lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
            if 2 * sum(len(line.split()) > 3 and not exists(line) for line in lines) < len(lines):
                return [*lines[:limit]]
            raise RereadError(
                f"{listing} is not a list of sources, one URL or path a line. For a post, leave out --from."
            )
    return [FeedEntry(url, listing) for url in feed_links(listing, environment, limit=limit)]


def sources_and_text(words: Sequence[str]) -> tuple[list[str], str]:
    # In a question typed without quotes, "Node.js" is a word like the others.
    is_unquoted = not all(map(is_source, words)) and not any(" " in word for word in words)
    sources = [w for w in words if w == "-" or os.path.isfile(w) or (is_source(w) and not is_unquoted)]
    return sources, " ".join(word for word in words if word not in sources)


def foreseen(words: Sequence[str]) -> Request:
    sources, text = sources_and_text(words)
    more, rest = split_sources(text)
    return decide(Request(sources=list(dict.fromkeys(sources + more)), text=rest), has_post=False)
