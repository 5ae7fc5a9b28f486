"""From an address, a file or LangChain documents to an `Article`.

Each kind of source imports its libraries when it is first read, so a Markdown file pays for no HTTP client.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from reread.graphs.text import one_line
from reread.graphs.values import RereadError, SettingError
from reread.sources.addresses import route_of, web_address, without_login

if TYPE_CHECKING:
    from langchain_core.documents import Document

    from reread.environment import Environment
    from reread.graphs.runtime import Options
    from reread.graphs.values import Article

__all__ = ["FeedEntry", "Label", "Prefetched", "SourceLike", "Upload", "read_source"]

SourceLike: TypeAlias = (
    "str | os.PathLike[str] | FeedEntry | Prefetched | Upload | Article | Document | Iterable[Document]"
)

# trafilatura looks for an optional part of urllib3 as it is imported, and urllib3 complains.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


@dataclass(frozen=True)
class FeedEntry:
    """An address that a feed supplied, and that is therefore not the user's own."""

    url: str
    feed: str

    def __str__(self) -> str:
        return self.url


@dataclass(frozen=True)
class Prefetched:
    """A source that was fetched while it was listed. A failure waits here for the run to report it."""

    name: str
    outcome: Article | RereadError

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Upload:
    """A file, a page or some text that was handed over, so that there is nothing to open or fetch."""

    data: bytes
    file: str = ""
    url: str = ""


@dataclass(frozen=True)
class Label:
    """What the user knows of a post, and a pasted or saved copy does not say."""

    title: str = ""
    url: str = ""

    @classmethod
    def of(cls, title: str | None, url: str | None) -> Label:
        route = route_of(url or "")
        if url is not None and not (url := web_address(url)):
            raise SettingError("--url must be the post's web address, such as https://blog.example/post.")
        return cls(one_line(title or "")[:300], without_login(one_line((url or "") + route)))

    def on(self, article: Article) -> Article:
        return article.but(**{name: value for name, value in vars(self).items() if value})


def read_source(
    source: SourceLike,
    options: Options,
    environment: Environment,
    *,
    trusted: bool,
    label: Label | None = None,
) -> Article:
    """Read a URL, a path, `-` for standard input, or LangChain documents.

    `trusted` says that the user named the source in their own shell or script. Any other source may only be
    a public web address, a bundled example, or a feed's entry on that feed's own origin.
    """
    label = label or Label()
    article = _read(source, options, environment, trusted, label)
    return article if label == Label() else label.on(article)


def _read(
    source: SourceLike, options: Options, environment: Environment, trusted: bool, label: Label
) -> Article:
    from reread.graphs.values import Article
    from reread.sources import documents, files, formats

    origin = None
    if isinstance(source, FeedEntry):
        origin, source, trusted = source.feed, source.url, False
    if isinstance(source, Prefetched):
        if isinstance(source.outcome, RereadError):
            raise source.outcome
        return source.outcome
    if isinstance(source, Upload):
        return formats.read_bytes(source.data, file=source.file, url=source.url)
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
    if url and label.url:
        raise SettingError("--url is for a file or pasted text. This source has an address of its own.")
    if environment.loader and name != "-" and (may_be_local or not files.is_example(name)):
        if not may_be_local:
            raise RereadError(
                f"The loader {environment.loader} could reach private addresses, so it only reads sources "
                "that you name yourself. Unset REREAD_LOADER, or set REREAD_ALLOW_LOCAL=1."
            )
        return documents.load(environment.loader, url or name)
    if url is None:
        data, file = files.read_file(name, may_be_local=may_be_local)
        return formats.read_bytes(data, file=file, url=label.url, title=label.title)
    if options.via == "tavily":
        from reread.sources.tavily import Tavily

        return Tavily(environment).extract(url)
    from reread.sources.web import read_url

    if trusted:
        return read_url(url, environment, origin=url)
    # A request can make up the page that an address came from.
    feed = web_address(origin) if origin and not environment.served else None
    return read_url(url, environment, origin=feed, feed=feed)
