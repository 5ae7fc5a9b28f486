"""The text layer of a PDF, with the page of each block."""

import io
import logging
import re
from collections import Counter

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from reread.graphs.values import Block, RereadError
from reread.sources import limits
from reread.sources.extraction import Extraction
from reread.sources.lines import ends_sentence
from reread.sources.plain import plain_blocks

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_CONTENTS_LINE = re.compile(r"(?:\. ?){6}\d+$")
_JUNK_TITLE = re.compile(r"(?i)untitled|\.(?:docx?|pdf|dvi|hwpx?|tex|indd)$|^microsoft word")

# pypdf reports every flaw that it works around, in the file's own words.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_pdf(data: bytes) -> Extraction:
    try:
        reader = PdfReader(io.BytesIO(data))
        pages = _page_texts(reader)
        fields = reader.metadata
        title, author = (str(fields.title or ""), str(fields.author or "")) if fields else ("", "")
    except RereadError:
        raise
    except (FileNotDecryptedError, DependencyError):
        raise RereadError("The PDF is encrypted. Save a copy without protection, and read that.") from None
    except LimitReachedError:
        raise RereadError(
            "The PDF unpacks to more than the limit. Print the pages you want to a new one."
        ) from None
    except Exception as error:  # on a damaged file, pypdf raises errors of every kind
        raise RereadError("The PDF is damaged. Download or export it again.") from error
    blank = [number for number, page in enumerate(pages, 1) if not re.search(r"[^\W\d]{2}", page)]
    if len(blank) == len(pages):
        raise RereadError("The PDF has no text layer, so it is probably a scan. Run OCR on it first.")
    extraction = Extraction(
        _blocks(_without_running_lines(pages)), "" if _JUNK_TITLE.search(title) else title, author
    )
    if not extraction.title and extraction.blocks and extraction.blocks[0].kind == "heading":
        extraction.title = extraction.blocks[0].text
    if blank:
        listed = ", ".join(map(str, blank[:10])) + (", …" if blank[10:] else "")
        extraction.warnings.append(
            f"Pages with no text layer were not read: {listed}. Run OCR to include them."
        )
    return extraction


def _page_texts(reader: PdfReader) -> list[str]:
    limits.PAGES.enforce(len(reader.pages))
    texts, size, characters = [], 0, 0
    for page in reader.pages:
        contents = page.get_contents()
        drawing = len(contents.get_data()) if contents is not None else 0
        limits.PAGE_BYTES.enforce(drawing)
        limits.BYTES.enforce(size := size + drawing)
        texts.append(page.extract_text().translate(_LIGATURES))
        limits.CHARACTERS.enforce(characters := characters + len(texts[-1]))
    return texts


def _without_running_lines(pages: list[str]) -> list[str]:
    """Without page numbers, and the headers and footers that most pages repeat."""
    split = [page.strip().splitlines() for page in pages]
    edges = Counter(shape for lines in split for shape in set(map(_shape, lines[:1] + lines[-1:])))
    running = {shape for shape, count in edges.items() if count >= max(3, len(pages) * 0.4)}
    for lines in split:
        for edge in (0, -1):
            if lines and (
                _shape(lines[edge]) in running or re.fullmatch(r"\W*\d+(?: ?/ ?\d+)?\W*", lines[edge])
            ):
                del lines[edge]
    return ["\n".join(lines) for lines in split]


def _shape(line: str) -> str:
    """The same for lines that differ only in a page number."""
    return re.sub(r"(?i)^\d+|\d+$|(?<=page )\d+", "", line.strip()) if len(line) < 100 else line


def _blocks(pages: list[str]) -> list[Block]:
    # Only the rest of a hyphenated word moves up, because the lengths of lines show where paragraphs end.
    pages = [re.sub(r"(?<=[a-z])-\n([a-z]\S*) ?", r"\1\n", page) for page in pages]
    pages = [
        "\n".join(line for line in page.split("\n") if not _CONTENTS_LINE.search(line)) for page in pages
    ]
    for at in range(len(pages) - 1):
        # A sentence that runs over the page break is cited by the page it starts on.
        rest = re.match(r"[a-z][^.!?]{0,400}[.!?](?=\s|$)", pages[at + 1])
        if rest and pages[at] and not ends_sentence(pages[at]):
            pages[at] += " " + " ".join(rest[0].split())
            pages[at + 1] = pages[at + 1][rest.end() :].strip()
    return [
        block.but(page=number)
        for number, page in enumerate(pages, 1)
        for block in plain_blocks(page, wrapped=True)
    ]
