"""Math as TeX, from MathJax, KaTeX, MathML, formula images and raw delimiters."""

import contextlib
import html
import json
import re
from itertools import takewhile
from urllib.parse import unquote

from lxml.html import HtmlElement

from reread.sources.markup.trees import (
    FORMULA,
    drop,
    holds,
    make,
    names,
    replace,
    text_of,
    unwrap,
    with_class,
)

_WRAPPER = re.compile(r"katex|mwe-math|mjx|mathjax")
_TYPESET = re.compile(r"(?:^| )mathjax(?:_(?:preview|display|svg|svg_display|chtml))?(?: |$)|mjxc-display")
_SOURCES = ("data-math", "data-tex", "data-latex", "data-expr", "data-formula", "data-equation")
_FORMULA_IMAGE = re.compile(r"latex\.php\?latex=|latex\.codecogs\.com/[^?]*\?")
_DISPLAY = re.compile(
    r"\$\$(?P<dollars>[^$]*+(?:\$[^$]++)*+)\$\$|\\\[(?P<brackets>(?:(?!\\\[ ).){1,5000}?)\\\]"
    r"|(?P<named>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}.{1,5000}?\\end\{(?P=name)\})",
    re.DOTALL,
)
_INLINE = re.compile(r"\\\((.{1,1000}?)\\\)", re.DOTALL)
_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msub": "{0}_{{{1}}}",
    "msup": "{0}^{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
}


def tidy_formulas(tree: HtmlElement) -> None:
    """Inline math becomes `$…$` in the text, and display math a `formula` element."""
    scripts = tree.xpath("//script[starts-with(@type, 'math/tex')]")
    for script in scripts:
        # MathJax 2 puts what it typeset just before the source.
        before = script.itersiblings(preceding=True)
        for typeset in list(takewhile(lambda element: _TYPESET.search(names(element)), before)):
            drop(typeset)
        tex = re.sub(r"%\s*<!\[CDATA\[|%\s*\]\]>", "", script.text or "")
        _put(script, tex, "display" in script.get("type"))
    for math in list(tree.iter("math")):
        whole = math
        while (parent := whole.getparent()) is not None and _wraps_one_formula(parent):
            whole = parent
        is_display = math.get("display") == "block" or "display" in names(whole)
        source = math.xpath("string(.//annotation[contains(@encoding, 'tex') or contains(@encoding, 'TeX')])")
        _put(whole, source or math.get("alttext") or math.get("data-latex") or _tex(math), is_display)
    for element in with_class(tree, "math", "katex", "latex", "equation"):
        if tex := next(filter(None, map(element.get, _SOURCES)), ""):
            _put(element, tex, element.tag == "div" or bool(re.search("display|block", names(element))))
    for typeset in with_class(tree, "katex-html"):
        source = typeset.xpath(
            f"ancestor::*[position() <= 3][{' or '.join(f'@{name}' for name in _SOURCES)}]"
        )
        tex = next(filter(None, map(source[-1].get, _SOURCES)), "") if source else ""
        is_display = typeset.xpath("boolean(../parent::*[contains(@class, 'katex-display')])")
        _put(typeset, tex or _typeset_tex(typeset), is_display)
    for script in tree.xpath("//script[contains(@data-module, 'mq-selectable')]"):
        # Naver's editor keeps MathQuill's HTML, which starts with the TeX, in JSON.
        if found := re.search(r"mq-selectable[^$]*\$((?:[^$\"\\]|\\.)*)\$", script.get("data-module")):
            with contextlib.suppress(ValueError):
                _put(script, html.unescape(json.loads(f'"{found[1]}"')), True)
    for element in list(tree.iter("d-math")):
        _put(element, element.text_content(), element.get("block") is not None)
    for image in list(tree.iter("img")):
        if found := _FORMULA_IMAGE.search(source := image.get("src", "")):
            is_wordpress = "latex=" in found[0]
            tex = source[found.end() :].replace("&space;", " ").partition("&")[0]
            tex = unquote(tex.replace("+", " ") if is_wordpress else tex)
            _put(image, "".join(filter(str.isprintable, tex)), False)


def split_raw_formulas(paragraph: HtmlElement) -> list[HtmlElement]:
    """A paragraph and the display formulas in it, where the page left them as TeX for a script to typeset."""
    text = paragraph.text_content()
    if "\\" not in text and "$$" not in text:
        return [paragraph]
    if not holds(paragraph, "code") and (whole := _DISPLAY.fullmatch(text.strip())):
        return [make(FORMULA, _source(whole))]
    pieces = [make("p")]
    for part in (paragraph.text, *(each for child in paragraph for each in (child, child.tail))):
        if not isinstance(part, str | None):
            part.tail = None
            if not len(part) and part.tag != "code":
                part.text = part.text and inline_formulas(part.text)
            pieces[-1].append(part)
            continue
        end = 0
        for found in _DISPLAY.finditer(part := part or ""):
            # Even between display delimiters, a short formula inside a line is part of its sentence.
            if "\n" in found[0] or "\\\\" in found[0] or found["named"]:
                pieces[-1].append(make("span", inline_formulas(part[end : found.start()])))
                pieces += [make(FORMULA, _source(found)), make("p")]
                end = found.end()
        pieces[-1].append(make("span", inline_formulas(part[end:])))
    for piece in pieces:
        unwrap(piece, "span")
    return pieces


def inline_formulas(text: str) -> str:
    """`text` with its formulas between single dollar signs, whichever delimiters they had."""
    text = _DISPLAY.sub(lambda found: _inline(_source(found)) if _is_tex(found) else found[0], text)
    return _INLINE.sub(lambda found: _inline(found[1]), text)


def _is_tex(found: re.Match[str]) -> bool:
    """`\\[1\\]` is a citation that was escaped once too often, and `$$ or $$$` are price ranges."""
    return bool(re.search(r"[\\^_=]|^\s*\S+\s*$", _source(found))) and not (found["brackets"] or "").isdigit()


def _source(found: re.Match[str]) -> str:
    return found["dollars"] or found["brackets"] or found["named"] or ""


def _inline(tex: str) -> str:
    return f"${' '.join(tex.split())}$" if tex.strip() else ""


def _put(element: HtmlElement, tex: str, is_display: bool) -> None:
    tex = re.sub(r"(?s)\A\{\\displaystyle (.*)\}\Z", r"\1", tex.strip())  # MediaWiki wraps every formula so
    replace(element, make(FORMULA, tex) if is_display else _inline(tex))


def _wraps_one_formula(element: HtmlElement) -> bool:
    is_wrapper = _WRAPPER.match(str(element.tag)) or _WRAPPER.match(names(element))
    return bool(is_wrapper) and len(element) <= 2 and not (element.text or "").strip() and element.tag != "p"


def _typeset_tex(element: HtmlElement) -> str:
    """KaTeX's HTML, which stacks the parts of a fraction or a pair of scripts from the bottom up."""
    classes = element.get("class", "").split()
    if "mfrac" in classes or "msupsub" in classes:
        stack = element.xpath("(.//*[@class='vlist'])[1]/*")
        parts = [tex for part in stack if (tex := _typeset_tex(part))]
        if "mfrac" in classes and len(parts) == 2:
            return _LAYOUTS["mfrac"].format(*reversed(parts))
        signs = "_^" if element.xpath("*[contains(@class, 'vlist-t2')]") else "^"
        if 0 < len(parts) <= len(signs):
            return "".join(f"{sign}{{{part}}}" for sign, part in zip(signs, parts, strict=False))
    tex = (element.text or "").replace("\u200b", "").strip() + "".join(map(_typeset_tex, element))
    return rf"\sqrt{{{tex}}}" if "sqrt" in classes else tex


def _tex(element: HtmlElement) -> str:
    """Presentation MathML that carries no TeX of its own."""
    tag = str(element.tag)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if not len(element):
        text = re.sub(r"[{}%#&$_]", r"\\\g<0>", re.sub("[\u2061-\u2064]", "", text_of(element)))
        return rf"\text{{{text}}}" if tag == "mtext" or (tag == "mi" and text[1:].isalpha()) else text
    parts = [_tex(child) for child in element]
    if tag in _LAYOUTS:
        return _LAYOUTS[tag].format(*parts, "", "")
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    if tag == "mfenced":
        return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
    joined = (" & " if tag == "mtr" else "").join(parts)
    return rf"\sqrt{{{joined}}}" if tag == "msqrt" else joined
