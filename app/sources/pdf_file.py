"""Opening a PDF with pdfminer, which sets no limits of its own."""

import io
import logging
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from pdfminer import pdftypes
from pdfminer.ascii85 import ascii85decode, asciihexdecode
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager, PDFStackT
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1, stream_value
from pdfminer.psparser import PSKeyword
from pdfminer.runlength import rldecode

from reread.sources import limits
from reread.sources.pdf_lines import Line, Typesetter, text_string

# pdfminer reports every flaw that it works around, in the file's own words.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


class PdfFile:
    def __init__(self, data: bytes) -> None:
        # Offsets count from the header, whatever a server or a mail program put before it.
        self._document = PDFDocument(_Parser(io.BytesIO(data[max(0, data.find(b"%PDF-")) :])))
        self._drawn = self._drawn_on_page = 0

    def field(self, name: str) -> str:
        return next((text_string(resolve1(info[name])) for info in self._document.info if name in info), "")

    def pages(self) -> Iterator[list[Line]]:
        pages = list(islice(PDFPage.create_pages(self._document), limits.PAGES.most + 1))
        limits.PAGES.enforce(len(pages))
        if not pages:
            raise ValueError("no pages")
        # Measuring is much quicker than drawing, so every page is measured first.
        for page in pages:
            self._drawn_on_page = 0
            self._count(page.contents)
        typesetter = Typesetter(PDFResourceManager())
        interpreter = _interpreter(typesetter, self._count)
        self._drawn = 0
        for page in pages:
            self._drawn_on_page = 0
            interpreter.process_page(page)
            yield typesetter.lines()

    def _count(self, streams: Sequence[object]) -> None:
        for stream in streams:
            size = len(stream_value(stream).get_data())
            self._drawn += size
            self._drawn_on_page += size
            limits.PAGE_BYTES.enforce(self._drawn_on_page)
            limits.BYTES.enforce(self._drawn)


def _interpreter(typesetter: Typesetter, count: Callable[[Sequence[object]], None]) -> PDFPageInterpreter:
    class Counting(PDFPageInterpreter):
        """A page may call on other drawings, and they count each time."""

        def execute(self, streams: Sequence[object]) -> None:
            count(streams)
            super().execute(streams)
            
        def do_Do(self, xobjid_arg: PDFStackT) -> None:
            super().do_Do(xobjid_arg)
            typesetter.set_ctm(self.ctm)  # pdfminer leaves that of the drawing in force

    return Counting(typesetter.rsrcmgr, typesetter)


class _Parser(PDFParser):
    def do_keyword(self, pos: int, token: PSKeyword) -> None:
        super().do_keyword(pos, token)
        if token is self.KEYWORD_STREAM and self.curstack and isinstance(self.curstack[-1][1], PDFStream):
            self.curstack[-1][1].__class__ = _Stream


class _Stream(PDFStream):
    def decode(self) -> None:
        """A trial first: pdfminer would unpack any amount, and take a damaged stream for an empty one."""
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, _ in self.get_filters():
            limits.BYTES.enforce(len(data := _unpacked(data, name)))
        super().decode()


def _unpacked(data: bytes, name: object) -> bytes:
    if name in pdftypes.LITERALS_FLATE_DECODE:
        return zlib.decompressobj().decompress(data, limits.BYTES.most + 1)
    if name in pdftypes.LITERALS_LZW_DECODE:
        unpacked = bytearray()
        for piece in LZWDecoder(io.BytesIO(data)).run():
            unpacked += piece
            limits.BYTES.enforce(len(unpacked))
        return bytes(unpacked)
    if name in pdftypes.LITERALS_ASCII85_DECODE:
        return ascii85decode(data)
    if name in pdftypes.LITERALS_ASCIIHEX_DECODE:
        return asciihexdecode(data)
    return rldecode(data) if name in pdftypes.LITERALS_RUNLENGTH_DECODE else data
