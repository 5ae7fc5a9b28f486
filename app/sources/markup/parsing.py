"""HTML as a tree, within the limits and without characters that could not be printed."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from reread.graphs.text import printable
from reread.sources import limits
from reread.sources.markup.trees import make

_TEXT = "//text()[not(parent::script or parent::style or parent::textarea)]"
_CHARACTER_REFERENCE = re.compile(r"&#(?:x0*([\da-f]{1,6})|0*(\d{1,7}));?", re.IGNORECASE)


def parse(html: str) -> HtmlElement:
    limits.ELEMENTS.enforce(html.count("<") - html.count("</"))
    # Browsers read on after a stray end tag, where libxml2 may stop.
    html = re.sub(r"(?i)</(?:body|html)\s*>", "", html)
    # Last, so that no removal can join the halves of a reference to a control character.
    html = _CHARACTER_REFERENCE.sub(_printable_reference, _writable(html))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # lxml would pick each element's class in Python, for form helpers that nothing here uses.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    tree = etree.fromstring(html.encode(), parser) if html.strip() else None
    if tree is None:
        return make("html")
    check_depth(tree)
    if tree.xpath(f"boolean(//@*[{limits.ATTRIBUTES.most + 1}])"):
        raise limits.ATTRIBUTES.error
    if len(html) > limits.CHARACTERS.most:  # refused before any work is done on it
        limits.CHARACTERS.enforce(sum(len(" ".join(text.split())) for text in tree.xpath(_TEXT)))
    # A page may leave out <body>, and libxml2 does not know that the newer sectioning tags open it.
    if content := tree.xpath("head/*[self::article or self::main or self::section or self::header]"):
        if (body := tree.find("body")) is None:
            tree.append(body := make("body"))
        body[:0] = content
    return tree


def check_depth(tree: HtmlElement) -> None:
    if tree.xpath(f"boolean({'/*' * (limits.DEPTH.most + 1)})"):
        raise limits.DEPTH.error


def _writable(text: str) -> str:
    """Without control characters, and the two others that lxml parses but refuses to have written back."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")


def _printable_reference(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    if 0x80 <= code < 0xA0:  # browsers take these for Windows-1252
        return bytes([code]).decode("cp1252", "replace")
    is_printable = code > 0x10FFFF or _writable(chr(code))
    return reference[0] if is_printable else "\u200b"
