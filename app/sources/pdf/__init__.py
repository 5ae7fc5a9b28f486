"""The text layer of a PDF, with the page of each block.

A PDF only says where each glyph goes. From that come its lines, less those in the margins, then its
columns, its paragraphs and their kinds, each in a module of its own.
"""

import re
from dataclasses import replace

from pdfminer.pdfdocument import PDFEncryptionError

from reread.graphs.values import Block, RereadError
from reread.sources.extraction import Extraction
from reread.sources.pdf.blocks import to_blocks
from reread.sources.pdf.columns import columns
from reread.sources.pdf.file import PdfFile
from reread.sources.pdf.lines import Line, body_size
from reread.sources.pdf.margins import without_running_lines
from reread.sources.pdf.paragraphs import Column, paragraphs

_JUNK_TITLE = re.compile(
    r"(?i)untitled|\.(?:docx?|pdf|dvi|hwpx?|tex|indd|html?)$|^microsoft word|^about:blank"
)


def read_pdf(data: bytes) -> Extraction:
    try:
        file = PdfFile(data)
        pages = [page if _is_legible(page) else [] for page in file.pages()]
        title, author = file.field("Title"), file.field("Author")
    except RereadError:
        raise
    except PDFEncryptionError:
        raise RereadError("The PDF is encrypted. Save a copy without protection, and read that.") from None
    except Exception as error:  # on a damaged file, pdfminer raises errors of every kind
        raise RereadError("The PDF is damaged. Download or export it again.") from error
    if not any(pages):
        raise RereadError("The PDF has no text layer, so it is probably a scan. Run OCR on it first.")
    extraction = Extraction(_blocks(pages), "" if _JUNK_TITLE.search(title) else title, author)
    for first in extraction.blocks[:1]:
        if not extraction.title and first.kind == "heading" and not re.match(r"1\W", first.text):
            extraction.title = first.text
    if blank := [number for number, page in enumerate(pages, 1) if not page]:
        listed = ", ".join(map(str, blank[:10])) + (", …" if blank[10:] else "")
        extraction.warnings.append(
            f"Pages with no text layer were not read: {listed}. Run OCR to include them."
        )
    return extraction


def _is_legible(page: list[Line]) -> bool:
    """A font need not say which letters its glyphs are."""
    text = "".join(line.text for line in page)
    return bool(re.search(r"[^\W\d]{2}", text)) and text.count("\ufffd") < len(text) / 3


def _blocks(pages: list[list[Line]]) -> list[Block]:
    pages = without_running_lines(pages)
    lines = [line for page in pages for line in page]
    if sum(line.is_monospaced for line in lines) > 0.9 * len(lines):  # typewritten prose, not a listing
        pages = [[replace(line, pitch=0) for line in page] for page in pages]
    size = body_size(lines)
    in_order = [Column(number, column) for number, page in enumerate(pages, 1) for column in columns(page)]
    return to_blocks(paragraphs(in_order, size), size)
