"""What some bytes are, judged by their content first, since names and headers mislead."""

import re
import zlib
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from reread.graphs.text import printable
from reread.graphs.values import Article, RereadError
from reread.sources import limits
from reread.sources.charsets import decode
from reread.sources.errors import IsFeed
from reread.sources.extraction import Extraction

_PROLOGUE = r"\s*+(?:<\?[^>]*+>\s*+|<!--(?>.*?-->)\s*+)*+"
_FEED = re.compile(rf"{_PROLOGUE}(?:<!doctype[^>]*>\s*)?<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]", re.I | re.S)
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body|meta|title|frameset)[\s>]", re.I | re.S)
_TAG = re.compile(r"</(?:p|div|h[1-6]|li|td|article|section|pre|body|script)>|<(?:p|br) ?/?>", re.IGNORECASE)
_MARKDOWN = re.compile(
    r"\A(?:---|\+\+\+)[ \t]*\n|^(?:#{1,6} \S|```|~~~|={3,}$|\|? ?:?-{3,}:? ?\|)"
    r"|\]\([^\s()]+\)|\*\*\w[^*\n]*\*\*|`[^`\n]+`",
    re.MULTILINE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".qmd", ".rmd")


def read_bytes(
    data: bytes, *, url: str = "", file: str = "", content_type: str = "", title: str = ""
) -> Article:
    """The article in HTML, Markdown, text or a PDF that came from `url` or `file`. Nothing is fetched."""
    limits.BYTES.enforce(len(data))
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(data)
    if re.search(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?\s*%PDF-\d", data[:1024]) and b"endobj" in data:
        from reread.sources.pdf import read_pdf

        extraction = read_pdf(data)
    else:
        name = file or unquote(urlsplit(url).path)
        extraction = read_text(decode(data, content_type), url=url, name=name, content_type=content_type)
    extraction.title = title or extraction.title
    return extraction.finish(url=url, file=file)


def read_text(text: str, *, url: str = "", name: str = "", content_type: str = "") -> Extraction:
    start = text[:20_000].replace("\xa0", " ")
    if not text.strip():
        raise RereadError("The source is empty. Check that it was saved or sent in full.")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]", start)) > max(2, len(start) / 25):
        raise RereadError("The source is not HTML, Markdown, text or PDF. Export it as one of those.")
    if _FEED.match(start):
        raise IsFeed
    suffix = PurePosixPath(name).suffix.lower()
    is_called_html = "html" in content_type or suffix.endswith((".html", ".htm", ".xhtml"))
    is_called_markdown = "markdown" in content_type or suffix in _MARKDOWN_SUFFIXES
    tags, marks = len(_TAG.findall(text)), len(_MARKDOWN.findall(start))
    opens_with_tag = start.lstrip().startswith("<")
    is_fragment = tags > marks if is_called_html else opens_with_tag and tags and not marks
    if _PAGE.match(start) or is_fragment or (is_called_html and opens_with_tag and tags):
        from reread.sources.page import read_page

        return read_page(text, url)
    # Text copied from a terminal or an editor brings colour codes and no-break spaces along.
    text = printable(_COLOUR.sub("", text)).replace("\xa0", " ")
    # One stray `#` line does not make a text file Markdown.
    if is_called_markdown or marks > (suffix == ".txt") or start.lstrip().startswith("# "):
        from reread.sources.markdown import read_markdown

        return read_markdown(text, url)
    from reread.sources.plain import read_plain

    return read_plain(text)


def _gunzip(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        data = stream.decompress(data, limits.BYTES.most + 1)
    except zlib.error:
        data = b""
    limits.BYTES.enforce(len(data))
    if not stream.eof:
        raise RereadError("The source is a damaged gzip file. Download it again.")
    return data
