"""From what a user gave to sources and requests."""

import os
import re
from collections.abc import Iterable, Sequence

from reread.environment import Environment
from reread.graphs.parent.mentions import is_source, split_sources
from reread.graphs.parent.request import Request
from reread.graphs.parent.routing import decide
from reread.graphs.parent.thread import Thread
from reread.graphs.values import Block, RereadError
from reread.service.services import Services
from reread.service.unseen import unseen
from reread.sources import FeedEntry, Prefetched, SourceLike
from reread.sources.feeds import feed_posts, file_text
from reread.sources.files import exists
from reread.sources.formats import extract, identify, unpacked

_STRUCK = re.compile(r"(?P<kept>\\.|(?P<ticks>`++).*?(?P=ticks))|~~(?:\\.|[^~\\\n])++~~")


def named(sources: Iterable[SourceLike]) -> dict[str, SourceLike]:
    """A state is JSON, so it holds a name for each source. Of two with one name, the first stands."""
    by_name: dict[str, SourceLike] = {}
    for number, source in enumerate(sources, 1):
        has_name = isinstance(source, str | os.PathLike | FeedEntry | Prefetched)
        by_name.setdefault(str(source) if has_name else f"source {number}", source)
    return by_name


def sources_in(listing: str, limit: int | None, new: bool, services: Services) -> list[SourceLike]:
    """The first `limit` posts of a list, or the newest of feeds. With `new`, saved posts do not count."""
    by_name = named(_all_in(listing, limit is not None, services.environment))
    if new:
        return unseen([*by_name.values()], limit, services)
    if not by_name:
        raise RereadError(f"{listing!r} links to no posts. Check that it is the right feed or list.")
    failed_feeds = sum(isinstance(source, Prefetched) for source in by_name.values())
    return [*by_name.values()][: limit and limit + failed_feeds]


def _all_in(listing: str, newest_first: bool, environment: Environment) -> Sequence[SourceLike]:
    """The lines of a list file, which are the user's own, or the entries of feeds."""
    text = file_text(listing) if listing == "-" or os.path.isfile(listing) else None
    if text is None or text.lstrip().startswith(("<", "{")):
        return feed_posts(listing, environment, newest_first=newest_first, text=text)
    lines = [_uncommented(line) for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    sentences = sum(len(line.split()) > 3 and not exists(line) for line in lines)
    if "\0" not in text and 2 * sentences < len(lines):
        return lines
    raise RereadError(
        f"{listing} is not a list of sources, one URL or path a line. For a post, leave out --from."
    )


def _uncommented(line: str) -> str:
    """A comment's `#` has a space before it, as a fragment's has not. But so may one in a file's name."""
    readings = [line, *(re.split(mark, line, maxsplit=1)[0].rstrip() for mark in (r"\s#\s", r"\s#"))]
    return next(filter(exists, readings), readings[-1])


def summary_text(summary: str | bytes) -> str:
    """A summary to check, as Markdown or plain text. All of a page is read, so no sentence goes unchecked."""
    if not summary.strip():
        return ""
    try:
        data = unpacked(summary.encode(errors="replace") if isinstance(summary, str) else summary)
        format, text = identify(data)
        if format in ("markdown", "pasted", "plain"):
            return text
        if format == "html":
            from reread.render.reverse import trim_report
            from reread.sources import markup

            trim_report(page := markup.parse(text))
            markup.tidy(page, "")
            blocks = markup.to_blocks(page)
        else:
            blocks = extract(format, data, text).blocks
    except RereadError as error:
        raise RereadError(f"Cannot read the summary. {error}".replace("The source", "It", 1)) from None
    return "\n\n".join(map(_without_struck, blocks)) + "\n"


def _without_struck(block: Block) -> str:
    """What its writer took back is no claim. A table or a listing stays whole, to be known as the post's."""
    return block.markdown if block.is_material else _STRUCK.sub(r"\g<kept>", block.markdown)


def sources_and_text(words: Sequence[str]) -> tuple[list[str], str]:
    # In a question typed without quotes, "Node.js" is a word like the others.
    is_unquoted = not all(map(is_source, words)) and not any(" " in word for word in words)
    sources = [w for w in words if w == "-" or os.path.isfile(w) or (is_source(w) and not is_unquoted)]
    return sources, " ".join(word for word in words if word not in sources)


def foreseen(words: Sequence[str]) -> Request:
    sources, text = sources_and_text(words)
    more, rest = split_sources(text)
    return decide(Request(sources=list(dict.fromkeys(sources + more)), text=rest), Thread())
