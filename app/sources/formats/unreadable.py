"""Formats that have no reader. Each is refused by name, since as text it would give a summary of nonsense."""

import json
import re
from collections import Counter

from reread.graphs.values import RereadError
from reread.sources.line_breaks import ends_sentence

_ZIP, _COMPOUND = rb"PK\x03\x04", rb"\xd0\xcf\x11\xe0"


def _stream(name: str) -> bytes:
    """The start of one of Microsoft's compound files that has this stream."""
    return _COMPOUND + b".*?" + name.encode("utf-16-le")


_BINARY = {
    "an EPUB book": _ZIP + rb".*?(?:application/epub\+zip|META-INF/container\.xml)",
    "an OpenDocument file (.odt, .ods, .odp)": _ZIP + rb".*?(?:oasis\.opendocument|content\.xml)",
    "a Hangul document (.hwpx)": _ZIP + rb".*?application/hwp\+zip",
    "a PowerPoint presentation (.pptx)": _ZIP + rb".*?ppt/presentation",
    "an Excel workbook (.xlsx)": _ZIP + rb".*?xl/workbook",
    "a Pages, Keynote or Numbers document": _ZIP + rb".*?Index/Document\.iwa",
    "a ZIP archive, or a damaged document packed in one": rb"PK\x03\x04|PK\x05\x06",
    "an Office document with a password": _stream("EncryptedPackage"),
    "an Outlook message (.msg)": _stream("__substg1"),
    "a Hangul document (.hwp)": rb"(?:\xd0\xcf\x11\xe0.*?)?HWP Document File(?! [a-z])",
    "an old Word document (.doc)": _stream("WordDocument"),
    "an old PowerPoint presentation (.ppt)": _stream("PowerPoint"),
    "an old Excel workbook (.xls)": _stream("Workbook"),
    "an old Office document (.doc, .xls, .ppt)": _COMPOUND,
    "a Safari web archive (.webarchive)": rb"bplist0\d[^ ]",
    "a Kindle book": rb".{60}BOOKMOBI",
    "a PNG image": rb"\x89PNG",
    "a JPEG image": rb"\xff\xd8\xff",
    "a GIF image": rb"GIF8[79]a[^ ]",
    "a WebP image": rb"RIFF....WEBP",
    "a TIFF image": rb"II\*\x00|MM\x00\*",
    "a BMP image": rb"BM....\x00{4}",
    "a HEIC or AVIF image": rb"\x00...ftyp(?:hei|mif|avi)",
    "audio or video": rb"\x00...ftyp|RIFF....(?:WAVE|AVI)|ID3[\x02-\x04]|OggS\x00|fLaC\x00|\x1aE\xdf\xa3",
    "a tar archive": rb".{257}ustar(?:\x00|  \x00)",
    "a 7z archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a bzip2 archive": rb"BZh\d1AY",
    "an xz archive": rb"\xfd7zXZ",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "an SQLite database": rb"SQLite format 3\x00",
}
_XML = r"(?:<\?xml[^>]*+>\s*+)?(?:<[!?][^>]*+>\s*+)*+"
_TEXT = {
    "an RTF document": r"\{\\rtf",
    "a PostScript document": r"%!PS(?! [a-z])",
    "a LaTeX document": r"(?:%[^\n]*+\s*+)*+\\documentclass",
    "a calendar or a contact (.ics, .vcf)": r"BEGIN:V(?:CALENDAR|CARD)(?! [a-z])",
    "a subtitle file other than .srt or .vtt": r"\[Script Info\]\n|<(?i:sami)>|(?:[\d:]++\.\d{3}[,\n]){2}",
    "a Safari web archive (.webarchive)": rf"{_XML}<plist.*?WebMainResource",
    "an SVG image": rf"{_XML}<svg\b.*</svg>\s*+\Z",
    "an XML file": r"<\?xml(?!.*?</(?:p|div|body)>)",
}
_DATA = {
    **dict.fromkeys((".yaml", ".yml"), "a YAML file"),
    **dict.fromkeys((".toml", ".ini"), "a file of settings"),
    **dict.fromkeys((".py", ".js", ".ts", ".css", ".sh", ".sql", ".java", ".go", ".rs"), "source code"),
    ".tex": "a LaTeX document",
    ".emlx": "an Apple Mail message (.emlx)",
}


def refusal(what: str) -> RereadError:
    return RereadError(
        f"The source is {what}, not HTML, Markdown, text or PDF. Export it as one of those, or as .docx."
    )


def refuse_binary(data: bytes) -> None:
    for what, start in _BINARY.items():
        if re.match(start, data, re.DOTALL):
            raise refusal(what)


def refuse_text(text: str) -> None:
    text = text.lstrip()
    for what, start in _TEXT.items():
        if re.match(start, text, re.DOTALL):
            raise refusal(what)
    if _is_json(text):
        raise refusal("a JSON file")


def refuse_data(text: str, suffix: str) -> None:
    """These have no signature, so they are looked for last, and most are known only by their suffix."""
    # A post may be named "Intro to Next.js". LaTeX and mail are mostly prose themselves.
    if suffix in _DATA and (suffix in (".tex", ".emlx") or not _is_prose(text)):
        raise refusal(_DATA[suffix])
    if _is_table(text, least_rows=2 if suffix in (".csv", ".tsv") else 5):
        raise refusal("a table (CSV or TSV)")


def _is_prose(text: str) -> bool:
    """Whether most of it is paragraphs that start with a word and end as a sentence does."""
    paragraphs = [each.rstrip() for each in text[:20_000].split("\n\n")]
    prose = [
        each for each in paragraphs if re.match(r"\n*+\w(?![\w-]*+(?::| ?=))", each) and ends_sentence(each)
    ]
    return 2 * sum(map(len, prose)) > sum(map(len, paragraphs))


def _is_json(text: str) -> bool:
    if not text.startswith(("{", "[")):
        return False
    try:
        end = json.JSONDecoder().raw_decode(text)[1]
    except (ValueError, RecursionError):
        return bool(re.match(r'[\[\s]*+\{\s*"[^"\n]*"\s*:', text))  # one that was cut short
    return bool(re.match(r"\s*+(?:\Z|\{)", text[end:]))


def _is_table(text: str, least_rows: int) -> bool:
    """Whether the first lines all have as many fields. In prose a comma has a space after it."""
    rows = re.sub(r'"[^"]*"', "", text[:20_000]).strip("\n").split("\n")[:20]
    for separator in (r"(?<=\D),(?! )|,(?! |\d{3}\b)", r";(?! |$)", r"(?<=\S)\t"):
        counts = Counter(len(re.findall(separator, row)) for row in rows)
        if len(rows) >= least_rows and len(counts) == 1 and 0 not in counts:
            return True
    return False
