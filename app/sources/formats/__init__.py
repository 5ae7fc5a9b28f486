"""From bytes to an article, by the reader of their format.

The small readers are in this folder. Those of web pages, Markdown and PDF have folders beside it.
"""

import zlib
from urllib.parse import unquote, urlsplit

from reread.graphs.values import Article, RereadError
from reread.sources import limits
from reread.sources.extraction import Extraction
from reread.sources.formats.detection import Format, cleaned, identify, suffix_of, text_format
from reread.sources.formats.unfenced import fence_listings

__all__ = ["extract", "identify", "read_bytes", "read_text", "unpacked"]


def read_bytes(
    data: bytes, *, url: str = "", file: str = "", content_type: str = "", title: str = ""
) -> Article:
    """The article in a page or a document that came from `url` or `file`. Nothing is fetched."""
    data, name = unpacked(data), file or unquote(urlsplit(url).path)
    format, text = identify(data, name, content_type)
    extraction = extract(format, data, text, url=url, name=name)
    extraction.title = title or extraction.title
    return extraction.finish(url=url, file=file)


def read_text(text: str, *, url: str = "", name: str = "") -> Extraction:
    format = text_format(text, name)
    return extract(format, text.encode(errors="replace"), text, url=url, name=name)


def unpacked(data: bytes) -> bytes:
    limits.BYTES.enforce(len(data))
    if not data.startswith(b"\x1f\x8b"):
        return data
    stream = zlib.decompressobj(wbits=31)
    try:
        data = stream.decompress(data, limits.BYTES.most + 1)
    except zlib.error:
        data = b""
    limits.BYTES.enforce(len(data))
    if not stream.eof:
        raise RereadError("The source is a damaged gzip file. Download it again.")
    return data


def extract(format: Format, data: bytes, text: str, *, url: str = "", name: str = "") -> Extraction:
    match format:
        case "pdf":
            from reread.sources.pdf import read_pdf

            return read_pdf(data)
        case "word":
            from reread.sources.formats.word import read_word

            return read_word(data)
        case "mail":
            from reread.sources.formats.mail import read_mail

            return read_mail(data, url)
        case "notebook":
            from reread.sources.formats.notebook import read_notebook

            return read_notebook(text, url)
        case "subtitles":
            from reread.sources.formats.subtitles import read_subtitles

            return read_subtitles(cleaned(text))
        case "html":
            from reread.sources.page import read_page

            return read_page(text, url)
        case "markdown" | "pasted":
            from reread.sources.markdown import read_markdown

            limits.LINES.enforce(text.count("\n"))
            text = fence_listings(cleaned(text)) if format == "pasted" else cleaned(text)
            return read_markdown(text, url, is_mdx=suffix_of(name) == ".mdx")
        case "plain":
            from reread.sources.formats.plain import read_plain

            return read_plain(cleaned(text))
