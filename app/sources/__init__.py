"""From an address, a file or LangChain documents to an `Article`.

Each kind of source imports its libraries when it is first read, so a Markdown file pays for no HTTP client.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from reread.graphs.values import RereadError
from reread.sources.addresses import web_address

if TYPE_CHECKING:
    from langchain_core.documents import Document

    from reread.environment import Environment
    from reread.graphs.runtime import Options
    from reread.graphs.values import Article

__all__ = ["FeedEntry", "SourceLike", "read_source"]

SourceLike: TypeAlias = "str | os.PathLike[str] | FeedEntry | Article | Document | Iterable[Document]"

# trafilatura looks for an optional part of urllib3 as it is imported, and urllib3 complains.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


@dataclass(frozen=True)
class FeedEntry:
    """An address that a feed supplied, and that is therefore not the user's own."""

    url: str
    feed: str

    def __str__(self) -> str:
        return self.url


def read_source(source: SourceLike, options: Options, environment: Environment, *, trusted: bool) -> Article:
    """Read a URL, a path, `-` for standard input, or LangChain documents.

    `trusted` says that the user named the source in their own shell or script. Any other source may only be
    a public web address, a bundled example, or a feed's entry on that feed's own origin.
    """
    from reread.graphs.values import Article
    from reread.sources import documents, files, formats

    origin = None
    if isinstance(source, FeedEntry):
        origin, source, trusted = source.feed, source.url, False
    if isinstance(source, Article):
        return source
    if not isinstance(source, str | os.PathLike):
        return documents.read_documents(source)
    name = os.fspath(source)
    if not name.strip():
        raise RereadError("No source was given. Give a web address or a file.")
    if "\n" in name.strip():
        raise RereadError(
            "A source is a web address or a file, not the text itself. Pipe text to the source -, "
            "or in Python pass a LangChain Document."
        )
    may_be_local = trusted or environment.allow_local
    url = None if may_be_local and files.exists(name) else web_address(name)
    if environment.loader and name != "-" and (may_be_local or not files.is_example(name)):
        if not may_be_local:
            raise RereadError(
                f"The loader {environment.loader} could reach private addresses, so it only reads sources "
                "that you name yourself. Unset REREAD_LOADER, or set REREAD_ALLOW_LOCAL=1."
            )
        return documents.load(environment.loader, url or name)
    if url is None:
        data, file = files.read_file(name, may_be_local=may_be_local)
        return formats.read_bytes(data, file=file)
    if options.via == "tavily":
        from reread.sources.tavily import Tavily

        return Tavily(environment).extract(url)
    from reread.sources.web import read_url

    if trusted:
        return read_url(url, environment, origin=url)
    # A request can make up the page that an address came from.
    return read_url(
        url, environment, origin=web_address(origin) if origin and not environment.served else None
    )
