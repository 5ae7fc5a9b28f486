"""Which post a note or a saved summary is of, and what a note's file is called."""

import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePath

from reread.graphs.text import storable
from reread.graphs.text.addresses import site_of
from reread.graphs.values import Article, RereadError
from reread.library.seal import digest
from reread.sources.addresses import page_key, route_of, web_address

_TITLE_BYTES = 120
_SITE_BYTES = 60
# What Windows refuses in a name, and what would break a link to it in Obsidian.
_UNFIT = re.compile(r"[\\/:*<>|#^\[\]]")
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|con(?:in|out)\$|(?:com|lpt)[\d¹²³]) ?\.[ .]*")


def post_id(article: Article, source: str) -> str:
    """By the address that the post was read from. Never by its canonical one, which any page can make up."""
    if article.url:
        return page_id(article.url)
    # People save one post after another under the same name, so the path needs a real title beside it.
    if article.file and os.path.isfile(source) and article.title != PurePath(article.file).stem:
        return digest(f"{Path(source).resolve()}\n{article.title}")
    return text_id(article)


def text_id(article: Article) -> str:
    return digest("\n".join(block.text for block in article.blocks))


def page_id(url: str) -> str:
    return digest(page_key(url))


def address_id(source: str) -> str | None:
    """None for a file."""
    try:
        url = None if os.path.exists(source) else web_address(storable(source))
    except RereadError:
        return None
    return page_id(url + route_of(source)) if url else None


def source_id(source: str) -> str:
    """Of an address, or else of a path, whether or not a file is still there."""
    return address_id(source) or digest(path_of(source, must_exist=False))


def keys_of(article: Article, source: str) -> set[str]:
    """All that the library may know this post by, now or when it has changed."""
    return {post_id(article, source), text_id(article), source_id(source)}


def path_of(source: str, *, must_exist: bool = True) -> str:
    """The same in every working folder. Empty for what is no file."""
    is_path = os.path.isfile(source) if must_exist else source and "\0" not in source
    return storable(os.path.realpath(source)) if is_path else ""


def names_for(article: Article) -> Iterator[str]:
    """Without a suffix, and the best first."""
    title = _fit(article.title, _TITLE_BYTES) or "Untitled"
    site = _fit(site_of(article.url), _SITE_BYTES) or "summary"
    if " " in title or not title.isascii():  # a page must not get to write README.md or index.html
        yield title
    yield f"{title} ({site})"
    yield from (f"{title} ({site} {number})" for number in count(2))


def unsealed_names(article: Article, source: str) -> set[str]:
    """What releases that sealed no notes may have called this one."""
    if article.title == "Untitled" and not article.url:  # every such text had the same name
        return set()
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", article.title).casefold())
    identities = [str(Path(source).resolve()) if article.file else source, article.url or source]
    return {f"{'-'.join(words)[:50].strip('-') or 'post'}-{digest(each)[:8]}" for each in identities}


def _fit(text: str, most_bytes: int) -> str:
    text = "".join(each for each in " ".join(text.split()) if each.isprintable() and each not in '"?')
    text = " ".join(_UNFIT.sub(" ", re.sub(r": | \| ", " - ", text).lstrip(" .-~")).split())
    if len(text.encode()) > most_bytes:
        text = text.encode()[:most_bytes].decode(errors="ignore")
        text = text.rpartition(" ")[0] if " " in text[len(text) // 2 :] else text
    return _DEVICE.sub(r"\1 ", unicodedata.normalize("NFC", text).strip(" .,-~"))
