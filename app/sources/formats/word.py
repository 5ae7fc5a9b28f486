"""Word documents (.docx), which mammoth turns into HTML."""

import io
import unicodedata
import zipfile

import mammoth  # type: ignore[import-untyped]
from lxml import etree

from reread.graphs.values import RereadError
from reread.sources import limits, markup
from reread.sources.extraction import Extraction
from reread.sources.formats.unreadable import refusal
from reread.sources.markup.trees import holds

_STYLES = """
p[style-name='Title'] => h1.title:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name^='Code'] => pre:separator('\\n')
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='Preformatted Text'] => pre:separator('\\n')
r[style-name='Verbatim Char'] => code
r[style-name='HTML Code'] => code
"""
_UNREAD = {"oMath": "equations", "chart": "charts", "altChunk": "embedded documents"}


def read_word(data: bytes) -> Extraction:
    try:
        parts = _xml_parts(data)
        html = mammoth.convert_to_html(
            _packed(parts), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        ).value
    except RereadError:
        raise
    except Exception:  # the errors of zipfile, lxml and mammoth share no base class
        raise RereadError("The source is a damaged Word document. Open it and save it again.") from None
    tree = markup.parse(unicodedata.normalize("NFC", html))
    markup.tidy(tree, "")
    title = tree.xpath("string(//h1[@class='title'])")
    # The title among its properties is often a template's, so a heading comes first.
    if not title and not holds(tree, "h1"):
        title = _property(parts, "title")
    warnings = [
        f"The document's {what} were not read."
        for tag, what in _UNREAD.items()
        if any(part.find(f".//{{*}}{tag}") is not None for part in parts.values())
    ]
    author = _property(parts, "creator")
    return Extraction(markup.to_blocks(tree), title=title, author=author, warnings=warnings)


def _xml_parts(data: bytes) -> dict[str, etree._Element]:
    """A small archive can unpack to any size, so mammoth gets only parts that were measured here."""
    limits.PARTS.enforce(data.count(b"PK\x01\x02"))
    archive, contents, size = zipfile.ZipFile(io.BytesIO(data)), {}, 0
    if not any(name.startswith("word/document") for name in archive.namelist()):
        raise refusal("an archive with a Word document inside")
    for entry in archive.infolist():
        if entry.filename.endswith((".xml", ".rels")):
            limits.BYTES.enforce(size := size + entry.file_size)
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile  # other methods unpack more than is asked of them
            with archive.open(entry) as stream:
                contents[entry.filename] = stream.read(entry.file_size)
    limits.ELEMENTS.enforce(sum(xml.count(b"<") - xml.count(b"</") for xml in contents.values()))
    parser = etree.XMLParser(resolve_entities=False)
    parts = {name: etree.fromstring(xml, parser) for name, xml in contents.items() if xml}
    texts = (run.text or "" for part in parts.values() for run in part.iter("{*}t"))
    limits.CHARACTERS.enforce(sum(map(len, texts)))
    return parts


def _packed(parts: dict[str, etree._Element]) -> io.BytesIO:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            _drop_unseen(part)
            _strike_once(part)
            archive.writestr(name, etree.tostring(part, encoding="utf-8"))
    return packed


def _drop_unseen(part: etree._Element) -> None:
    """mammoth would keep hidden text, and write a note out again for each reference to it."""
    for flag in part.findall(".//{*}r/{*}rPr/{*}vanish"):
        if _is_on(flag):
            for run in flag.iterancestors("{*}r"):
                run.clear()
    seen = set()
    for reference in list(part.iter("{*}footnoteReference", "{*}endnoteReference")):
        note = reference.tag, reference.xpath("string(@*[local-name()='id'])")
        if note in seen:
            reference.tag = "repeated"
        seen.add(note)


def _strike_once(part: etree._Element) -> None:
    """mammoth knows only the single line through a text."""
    for style in part.findall(".//{*}rPr"):
        if (double := style.find("{*}dstrike")) is not None and _is_on(double):
            etree.strip_elements(style, "{*}strike")
            double.tag = etree.QName(etree.QName(double).namespace, "strike").text


def _is_on(flag: etree._Element) -> bool:
    return not {"0", "false", "off"} & set(flag.values())


def _property(parts: dict[str, etree._Element], name: str) -> str:
    core = parts.get("docProps/core.xml")
    return "" if core is None else core.findtext(f"{{*}}{name}") or ""
