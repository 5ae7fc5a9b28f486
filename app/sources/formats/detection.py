"""What some bytes are, judged by their content first, since names and headers mislead."""

import re
from pathlib import PurePosixPath
from typing import Literal

from reread.graphs.text import printable
from reread.graphs.values import RereadError
from reread.sources.charsets import COLOUR, decode
from reread.sources.errors import IsFeed
from reread.sources.formats import unreadable
from reread.sources.formats.unfenced import split_listings

Format = Literal["pdf", "word", "mail", "notebook", "subtitles", "html", "markdown", "pasted", "plain"]
"""`pasted` is text with some marks of Markdown, which nothing declares to be Markdown."""

_PROLOGUE = r"\s*+(?:<\?[^>]*+>\s*+|<!--(?>.*?-->)\s*+)*+"
_FEED = re.compile(rf"{_PROLOGUE}(?:<!doctype[^>]*>\s*)?<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]", re.I | re.S)
_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body|meta|title|frameset)[\s>]", re.I | re.S)
_TAG = re.compile(r"</(?:p|div|h[1-6]|li|td|article|section|pre|body|script)>|<(?:p|br) ?/?>", re.IGNORECASE)
_MARKDOWN = re.compile(
    r"^(?:#{1,6} \S|```|~~~|={3,}$|\|? ?:?-{3,}:? ?\||\{% ?highlight |\{\{[<%])"
    r"|\]\([^\s()]+\)|\*\*\w[^*\n]*\*\*|`[^`\n]+`",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\s*+(?:---|\+\+\+)[ \t]*\n(?:\s*+#.*\n)*+\s*+[\w\"'-]+ *[:=]")
_HEADERS = re.compile(r"\s*+(?:From .*\n)?(?:[!-9;-~]++:.*\n(?:[ \t].*\n)*+)++")
# More words may follow WEBVTT, and then only a cue tells the file from a post about the format.
_VTT_HEAD = r"WEBVTT[ \t].*\n(?:(?!.*-->).+\n)*+\s*+(?:(?:NOTE|STYLE|REGION)\b.*\n(?:.+\n)*+\s*+)*+(?:.+\n)?"
_SUBTITLES = re.compile(rf"\s*+(?:WEBVTT[ \t]*\n|(?:{_VTT_HEAD}|\d+\s+)?[\d:]+[,.]\d+ *--> *\d+:)")
_NOTEBOOK = re.compile(r'\s*\{\s*"(?:cells|nbformat|nbformat_minor|metadata)"')
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".qmd", ".rmd")


def identify(data: bytes, name: str = "", content_type: str = "") -> tuple[Format, str]:
    """The format, and the text if it is a format of text. One that has no reader is refused."""
    if data.startswith(b"PK\x03\x04") and b"word/document" in data and b"[Content_Types].xml" in data:
        return "word", ""
    unreadable.refuse_binary(data)
    if re.search(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?\s*%PDF-\d", data[:1024]) and b"endobj" in data:
        return "pdf", ""
    text = decode(data, content_type)
    format = text_format(text, name, content_type)
    if format in ("pasted", "plain"):
        unreadable.refuse_data(text, suffix_of(name))
    return format, text


def text_format(text: str, name: str, content_type: str = "") -> Format:
    start = text[:20_000].replace("\xa0", " ")
    if not text.strip():
        raise RereadError("The source is empty. Check that it was saved or sent in full.")
    if len(re.findall(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]", start)) > max(2, len(start) / 25):
        raise unreadable.refusal("a binary file")
    if _FEED.match(start) or is_json_feed(text):
        raise IsFeed
    if _NOTEBOOK.match(start) and '"cell_type"' in text:
        return "notebook"
    if _SUBTITLES.match(start):
        return "subtitles"
    if _is_mail(text):
        return "mail"
    suffix = suffix_of(name)
    is_called_html = "html" in content_type or suffix.endswith((".html", ".htm", ".xhtml"))
    is_called_markdown = "markdown" in content_type or suffix in _MARKDOWN_SUFFIXES
    # Markdown may well open with a tag, but goes on to a paragraph that has none.
    is_markdown = is_called_markdown and re.search(r"\n\n[\w#]", start) and "</html>" not in text.lower()
    if _PAGE.match(start) and not is_markdown:
        return "html"
    unreadable.refuse_text(text)
    tags, marks = len(_TAG.findall(text)), len(_MARKDOWN.findall(start))
    if is_markdown or (_FRONT_MATTER.match(start) and not (is_called_html and tags > marks)):
        return "markdown"
    opens_with_tag = start.lstrip().startswith("<")
    is_fragment = tags > marks if is_called_html else opens_with_tag and tags and not marks
    if is_fragment or (is_called_html and opens_with_tag and tags):
        return "html"
    if is_called_markdown:
        return "markdown"
    prose = "\n".join(split_listings(cleaned(start))[::2])
    # One stray `#` line does not make a text file Markdown.
    is_marked = len(_MARKDOWN.findall(prose)) > (suffix == ".txt") or prose.lstrip().startswith("# ")
    return "pasted" if is_marked else "plain"


def is_json_feed(text: str) -> bool:
    version = r'"version"\s*:\s*"https?:[\\/]+jsonfeed\.org'
    return bool(re.match(r'\s*\{\s*"', text) and re.search(version, text))


def _is_mail(text: str) -> bool:
    """A page saved as MHTML is a mail too."""
    headers = _HEADERS.match(text, 0, 200_000)
    names = set(re.findall(r"(?m)^[\w-]+(?=:)", headers[0].lower())) if headers else set()
    is_multipart = headers and re.search(r"(?im)^content-type:\s*multipart/", headers[0])
    return bool(is_multipart) or "mime-version" in names or {"from", "subject"} <= names


def suffix_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def cleaned(text: str) -> str:
    """Text copied from a terminal or an editor brings colour codes and no-break spaces along."""
    return printable(COLOUR.sub("", text)).replace("\xa0", " ")
