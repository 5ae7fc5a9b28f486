"""The glyphs that pdfminer places on a page, gathered into lines.

pdfminer's own grouping takes quadratic time and joins lines across a narrow gutter, so it is not used.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.psparser import LIT, PSLiteral
from pdfminer.utils import Matrix, PathSegment, apply_matrix_pt, decode_text

from reread.sources import limits
from reread.sources.pdf.lines import WORD_GAP, Line

_BOLD = re.compile(r"(?i)bold|black|heavy|demi(?!light)|-medi(?:ital)?$|cmbx|sfbx")
_MONOSPACED = re.compile(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|(?<!uni)cod(?:e|ing)|nimbusmon|(?:cm|sf)\w?tt"
)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
# Some fonts give their one hyphen this code.
_SHOWN_SOFT_HYPHEN = re.compile(r"\xad(?!$)")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d]+(?:[ .,:/-][A-Za-z\d]+)*")
_COLUMN_GAP = 0.8
"""The narrowest gutter, as a share of the type's size."""


def text_string(value: object) -> str:
    """A string of the file's own structure, such as its title."""
    if not isinstance(value, bytes):
        return ""
    if value.startswith((b"\xef\xbb\xbf", b"\xff\xfe")):
        return value.decode("utf-16" if value[0] == 0xFF else "utf-8-sig", "replace")
    return decode_text(value)


def _as_typed(shown: str) -> str:
    text = _SHOWN_SOFT_HYPHEN.sub("-", shown).translate(_LIGATURES)
    if len(_RIGHT_TO_LEFT.findall(text)) > len(text) / 3:
        return _LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], text[::-1])
    return text


class _Glyph(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float
    font: str


class Typesetter(PDFTextDevice):
    """What pdfminer draws a page on."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self._characters = 0

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        left, bottom, right, top = page.mediabox
        self._height = abs(right - left if page.rotate % 180 else top - bottom)
        self._lines: defaultdict[int, list[Line]] = defaultdict(list)
        self._glyphs: list[_Glyph] = []
        self._angle = 0
        self._is_spaced = False
        self._dot = (math.inf, math.inf)
        self._replacements: list[str | None] = []
        """For each open tag, what stands for the next glyph in it, if not the glyph itself."""

    def lines(self) -> list[Line]:
        """Those of the last page, the right way up. Labels and stamps that run another way are left out."""
        self._end_line()
        lengths = {angle: sum(len(line.text) for line in lines) for angle, lines in self._lines.items()}
        found: list[Line] = []
        for rank, angle in enumerate(sorted(lengths, key=lambda angle: -lengths[angle])):
            if not rank or (angle % 90 == 0 and lengths[angle] > 200):
                found += (replace(line, y=line.y + 4 * rank * self._height) for line in self._lines[angle])
        return found

    def begin_tag(self, tag: PSLiteral, props: Any = None) -> None:
        properties = props if isinstance(props, dict) else {}
        replacement = self._replacements[-1] if self._replacements else None
        if tag is LIT("Artifact") and properties.get("Type") is LIT("Pagination"):
            replacement = ""  # the file itself says that this is a header, a footer or a watermark
        elif replacement is None and "ActualText" in properties:
            replacement = text_string(properties["ActualText"]).replace("\xad", "")
        self._replacements.append(replacement)

    def end_tag(self) -> None:
        del self._replacements[-1:]

    def paint_path(
        self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        """Browsers draw the bullets of a list as small shapes."""
        points = [apply_matrix_pt(self.ctm, step[-2:]) for step in path[:40] if len(step) > 2]  # type: ignore[arg-type]
        if len(points) > 3:
            xs, ys = zip(*points, strict=True)
            width, height = max(xs) - min(xs), max(ys) - min(ys)
            if 1.5 < width < 7 and abs(width - height) < 0.5:
                self._dot = (min(xs), self._height - min(ys))

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        *_: Any,
        **__: Any,
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        text = self._text(font, cid)
        self._characters += len(text) or 1
        limits.CHARACTERS.enforce(self._characters)
        if text.isspace():
            self._is_spaced = True
        elif text and (advance or text != "\xad"):
            a, b, c, d, x, y = matrix
            if font.is_vertical():
                a, b, c, d = c, d, -a, -b
            along = math.atan2(b * (advance or 1), a * (advance or 1))
            x, y = x + c * rise, y + d * rise
            if angle := round(math.degrees(along) / 5) * 5 % 360:
                cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
                x, y = x * cos + y * sin, y * cos - x * sin
            stretch = math.hypot(a, b)
            size = abs(fontsize * (a * d - b * c)) / (stretch or 1)
            glyph = _Glyph(
                text, x, x + abs(advance) * stretch, self._height - y, max(size, 0.1), str(font.fontname)
            )
            self._add(glyph, angle)
        return advance

    def _text(self, font: PDFFont, cid: int) -> str:
        if self._replacements and (replacement := self._replacements[-1]) is not None:
            self._replacements[-1] = ""
            return replacement
        try:
            return font.to_unichr(cid)
        except PDFUnicodeNotDefined:
            return "\ufffd"

    def _add(self, glyph: _Glyph, angle: int) -> None:
        if self._glyphs:
            last = self._glyphs[-1]
            size = max(last.size, glyph.size)
            gap = (glyph.left - last.right) / size
            is_level = angle == self._angle and abs(glyph.y - last.y) < 0.6 * size
            if not (is_level and -1 < gap < _COLUMN_GAP):
                self._end_line()
            elif glyph.text == last.text and abs(glyph.left - last.left) < 0.2 * (last.right - last.left):
                return  # drawn twice, to look bold
            elif gap > WORD_GAP or (self._is_spaced and gap >= 0):
                glyph = glyph._replace(text=" " + glyph.text)
        x, y = self._dot
        if not self._glyphs and 0 < glyph.left - x < 2 * glyph.size and -1 < glyph.y - y < 0.5 * glyph.size:
            self._glyphs.append(glyph._replace(text="• ", left=x, font=""))
        self._glyphs.append(glyph)
        self._angle, self._is_spaced = angle, False

    def _end_line(self) -> None:
        glyphs, self._glyphs = self._glyphs, []
        if not glyphs:
            return
        letters = [glyph for glyph in glyphs if glyph.text[-1].isalpha()] or glyphs
        main = sorted(letters, key=lambda glyph: glyph.size)[len(letters) * 2 // 3]
        text = "".join(
            glyph.text.translate(_RAISED)
            if main.y - glyph.y > 0.2 * main.size and glyph.size < 0.9 * main.size
            else glyph.text
            for glyph in glyphs
        )
        # A listing's Korean comment falls back to another font.
        latin = {glyph.font for glyph in glyphs if glyph.text.isascii()} | {glyphs[0].font}
        fonts = Counter(glyph.font for glyph in letters)
        bold = sum(count for font, count in fonts.items() if _BOLD.search(font))
        left, right = glyphs[0].left, max(glyph.right for glyph in glyphs)
        if not math.isfinite((abs(left) + abs(right) + abs(main.y) + main.size) * 1e9):
            raise ValueError("text at no place")
        lines = self._lines[self._angle]
        limits.LINES.enforce(len(lines))
        lines.append(
            Line(
                text=_as_typed(text) + " " * self._is_spaced,
                left=left,
                right=right,
                y=main.y,
                size=round(main.size, 1),
                is_bold=bold > 0.9 * len(letters),
                pitch=round(glyphs[0].right - left, 2) if all(map(_MONOSPACED.search, latin)) else 0,
                order=len(lines),
                is_in_margin=not 0.15 < main.y / (self._height or 1) < 0.85,
            )
        )
