"""PDFs written by hand, so that a test decides where each line goes and in what order it is drawn."""

import textwrap
import zlib

_LATIN = "/Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont"
_FONTS = (
    f"/regular<<{_LATIN}/Helvetica>>/bold<<{_LATIN}/Helvetica-Bold>>/mono<<{_LATIN}/Courier>>"
    "/korean<</Type/Font/Subtype/Type0/Encoding/UniKS-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0"
    "/BaseFont/HYSMyeongJo/W[1 95 500]/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)>>>>]>>"
)


def line(text, x=72, y=100, size=10, font="regular"):
    """The instructions that draw a line `y` points below the top of a page of 612 by 792."""
    try:
        code = text.encode("cp1252")
    except UnicodeEncodeError:
        font, code = "korean", text.encode("utf-16-be")
    return f"BT /{font} {size} Tf {x} {792 - y} Td <{code.hex()}> Tj ET"


def lines(texts, x=72, y=150, size=10, font="regular"):
    return [line(text, x, y + 1.4 * size * row, size, font) for row, text in enumerate(texts) if text]


def wrapped(paragraphs, width):
    """Their lines, with an empty one after each paragraph."""
    return [text for each in paragraphs for text in [*textwrap.wrap(each, width), ""]]


def stream(data, entries=""):
    return b"<</Length %d%s>>\nstream\n%s\nendstream" % (len(data), entries.encode(), data)


def pdf(*pages, info="", form=""):
    """A page is a list of instructions, or a whole stream. `/form Do` in it carries out those in `form`."""
    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 612 792]"
        f"/Resources<</Font<<{_FONTS}>>/XObject<</form 4 0 R>>>>>>".encode(),
        f"<<{info}>>".encode(),
        stream(form.encode(), "/Subtype/Form/BBox[0 0 612 792]"),
    ]
    for page in pages:
        objects.append(b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (len(objects) + 2))
        is_whole = isinstance(page, bytes)
        objects.append(
            page if is_whole else stream(zlib.compress("\n".join(page).encode()), "/Filter/FlateDecode")
        )
    data, table = (
        bytearray(b"%PDF-1.4\n"),
        bytearray(b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)),
    )
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    trailer = b"trailer\n<</Size %d/Root 1 0 R/Info 3 0 R>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(data + table + trailer % (len(objects) + 1, len(data)))
