"""Opening a PDF with pdfminer, which sets no limits of its own."""

import io
import logging
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Self

from pdfminer import pdftypes
from pdfminer.ascii85 import ascii85decode, asciihexdecode
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager, PDFStackT
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, list_value, resolve1, stream_value
from pdfminer.psparser import PSKeyword
from pdfminer.runlength import rldecode

from reread.sources import limits
from reread.sources.pdf.glyphs import Typesetter, text_string
from reread.sources.pdf.lines import Line

# pdfminer reports every flaw that it works around, in the file's own words.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


_STRING = re.compile(rb"\([^()]*\)|<[^<>]*>")
_RANGE = re.compile(rb"<(\w+)>\s*<(\w+)>\s*(?:<\w*>|\[[^\[\]]*\])")
_MOST_GLYPHS = 2**21


class PdfFile:
    def __init__(self, data: bytes) -> None:
        # Offsets count from the header, whatever a server or a mail program put before it.
        self._document = PDFDocument(_Parser(io.BytesIO(data[max(0, data.find(b"%PDF-")) :])))
        self._fonts = _Fonts()

    def field(self, name: str) -> str:
        return next((text_string(resolve1(info[name])) for info in self._document.info if name in info), "")

    def pages(self) -> Iterator[list[Line]]:
        pages = list(islice(PDFPage.create_pages(self._document), limits.PAGES.most + 1))
        limits.PAGES.enforce(len(pages))
        if not pages:
            raise ValueError("no pages")
        self._measure(pages)
        typesetter, meter = Typesetter(self._fonts), _Meter()
        for page in pages:
            _Interpreter(typesetter, meter.next_page()).process_page(page)
            yield typesetter.lines()

    def _measure(self, pages: list[PDFPage]) -> None:
        """Setting type is slow, so a file that is over a limit is refused before any is set."""
        meter, in_strings = _Meter(), 0
        for page in pages:
            meter.next_page().add(page.contents)
            in_strings += sum(len(each) for part in page.contents for each in _STRING.findall(_data(part)))
        if in_strings > limits.CHARACTERS.most:
            counter, meter = _CharacterCounter(self._fonts), _Meter()
            for page in pages:
                _Interpreter(counter, meter.next_page()).process_page(page)


def _data(stream: object) -> bytes:
    return stream_value(stream).get_data()


class _Meter:
    """Of drawing instructions."""

    _in_all = _on_page = 0

    def next_page(self) -> Self:
        self._on_page = 0
        return self

    def add(self, streams: Sequence[object]) -> None:
        for size in map(len, map(_data, streams)):
            self._on_page += size
            self._in_all += size
            limits.PAGE_BYTES.enforce(self._on_page)
            limits.BYTES.enforce(self._in_all)


class _CharacterCounter(PDFDevice):
    _count = 0

    def render_string(self, textstate: Any, seq: Any, *_: Any, **__: Any) -> None:
        self._count += sum(len(list(textstate.font.decode(each))) for each in seq if isinstance(each, bytes))
        limits.CHARACTERS.enforce(self._count)


class _Interpreter(PDFPageInterpreter):
    """A page may call on other drawings, and they count each time."""

    def __init__(self, device: PDFDevice, meter: _Meter) -> None:
        super().__init__(device.rsrcmgr, device)
        self._meter = meter

    def dup(self) -> "_Interpreter":
        return _Interpreter(self.device, self._meter)

    def execute(self, streams: Sequence[object]) -> None:
        self._meter.add(streams)
        super().execute(streams)

    def do_Do(self, xobjid_arg: PDFStackT) -> None:
        super().do_Do(xobjid_arg)
        self.device.set_ctm(self.ctm)  # pdfminer would go on in the drawing's coordinates


class _Fonts(PDFResourceManager):
    def get_font(self, objid: object, spec: Mapping[str, object]) -> PDFFont:
        """pdfminer makes an entry for every glyph in a range, however many that is."""
        if objid not in self._cached_fonts:
            widths = [resolve1(each) for key in ("W", "W2") for each in list_value(spec.get(key, []))]
            sections = _data(spec.get("ToUnicode")).split(b"beginbfrange")[1:]
            ranges = [
                each for section in sections for each in _RANGE.findall(section.partition(b"endbfrange")[0])
            ]
            named = sum(max(0, int(last, 16) - int(first, 16)) for first, last in ranges)
            if any(isinstance(each, int) and abs(each) > _MOST_GLYPHS for each in [*widths, named]):
                raise ValueError("too many glyphs")
        return super().get_font(objid, spec)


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
