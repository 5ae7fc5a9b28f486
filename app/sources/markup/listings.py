"""Code listings as a bare `pre` with a language, whichever highlighter dressed them up."""

import re

from lxml.html import HtmlElement

from reread.sources.markup.trees import drop, holds, is_inside, make, names, number, replace, text_of

_GUTTER = re.compile(
    r"(?:^| )(?:(?:rouge-|cm-|codemirror-)?gutters?|line-?nos?|line-?number|line-numbers-(?:rows|wrapper)"
    r"|lnt?|hljs-ln-numbers|blob-num|(?:crayon|urvanov-syntax-highlighter)-nums|[\w-]*-line-number)(?: |$)"
)
_NUMBER_TOKEN = re.compile(r"(?:^| )(?:m[if]?|dv|hljs-number|number)(?: |$)")
_LEADING_NUMBERS = (
    ".//*[not(*)][. = floor(.)][not(contains(., '\n'))]"
    "[not(preceding-sibling::node()[1][not(contains(., '\n'))])]"
)
_CONTROLS = re.compile(r"copy|clipboard|toolbar")
_LISTING = re.compile(
    r"(?:^| )(?:syntaxhighlighter|colorscripter-code(?:-table)?|(?:crayon|urvanov-syntax-highlighter)-main"
    r"|cm-content|codemirror-code|js-file-line-container|__se_code_view|se_code)(?: |$)"
)
_LINE = re.compile(r"(?:^| )(?:line|code-?line|token-line|cm-line|ec-line)(?: |$)")
_LANGUAGE = re.compile(
    r"(?:\b(?:language|lang|highlight-source|highlight)-|brush: ?"
    r"|\b(?:sourcecode|hljs|highlight) (?!highlight))([a-z][\w+#]*)"
)
_NO_LANGUAGE = {"plaintext", "text", "plain", "none", "nohighlight", "fallback", "default", "language"}


def tidy_listings(tree: HtmlElement) -> None:
    for table in list(tree.iter("table")):
        cells = table.xpath("(tr|*/tr)/td")
        if 2 <= len(cells) <= 3 and _counts_lines(cells[0]) and cells[1].xpath(".//pre|.//code"):
            replace(table, _listing(cells[1]))
    for element in list(tree.iter("div", "table", "code")):
        if element.tag == "code" and is_inside(element, "pre"):
            continue
        is_block_code = element.tag == "code" and _is_block(element)
        if is_block_code or _LISTING.search(names(element)):
            for cell in element.xpath(".//tr[count(td) > 1]/td[1]"):
                if text_of(cell).replace(" ", "").isdecimal():
                    drop(cell)
            replace(element, _listing(element))
    for pre in tree.xpath("//pre[not(ancestor::pre)]"):
        gutter = pre.getprevious()
        if gutter is not None and gutter.tag in ("div", "pre") and _numbers(gutter) == _line_numbers(pre):
            drop(gutter)
        replace(pre, _listing(pre))


def _is_block(code: HtmlElement) -> bool:
    """A `code` of several lines that has its parent to itself is a listing that lacks its `pre`."""
    parent = code.getparent()
    if parent is None or code.getprevious() is not None or code.getnext() is not None:
        return False
    is_alone = not f"{parent.text or ''}{code.tail or ''}".strip()
    return is_alone and "\n" in _lines(code).strip()


def _numbers(gutter: HtmlElement) -> list[str]:
    return " ".join(gutter.itertext()).split()


def _line_numbers(listing: HtmlElement) -> list[str]:
    return [str(at) for at, _ in enumerate(_lines(listing).strip("\n").split("\n"), 1)]


def _counts_lines(cell: HtmlElement) -> bool:
    numbers = _numbers(cell)
    if not numbers or not all(each.isdecimal() and len(each) < 6 for each in numbers):
        return False
    is_gutter = len(numbers) > 1 or holds(cell, "pre") or _GUTTER.search(names(cell))
    return bool(is_gutter) and int(numbers[-1]) - int(numbers[0]) == len(numbers) - 1


def _listing(element: HtmlElement) -> HtmlElement:
    language = _language(element)
    for part in element.xpath(".//a[contains(@href, 'colorscripter.com')]"):
        drop(part)
    for part in _unnamed_gutter(element):
        drop(part)
    for part in element.xpath(".//*[@class or @aria-hidden or self::button]"):
        label = names(part)
        is_gutter = (_GUTTER.search(label) or part.get("aria-hidden") == "true") and re.fullmatch(
            r"\s*+(?:\d[\d\s.:|]*)?", part.text_content()
        )
        is_control = part.tag == "button" or (_CONTROLS.search(label) and len(text_of(part)) < 20)
        if is_gutter or (is_control and part.tag != "code" and not holds(part, "code")):
            drop(part)
    code = re.sub(r"\A(?:[ \t]*\n)+", "", _lines(element).replace("\xa0", " ").replace("\u200b", "")).rstrip()
    return make("pre", code, lang=language)


def _unnamed_gutter(listing: HtmlElement) -> list[HtmlElement]:
    """Numbers that count the lines, each in an element that starts its line and is no number token."""
    numbers = [each for each in listing.xpath(_LEADING_NUMBERS) if not _NUMBER_TOKEN.search(names(each))]
    values = [number(each.text) for each in numbers]
    if len(values) < 2 or values != list(range(values[0], values[0] + len(values))):
        return []
    # In a column of data, a space or the end of the line follows each number.
    are_glued = any(each.tail[0].strip() if each.tail else each.getnext() is not None for each in numbers)
    are_unselectable = all("select" in f"{names(each)} {each.get('style')}" for each in numbers)
    return numbers if are_glued or are_unselectable else []


def _lines(listing: HtmlElement) -> str:
    """Its text, with a line for each `br` and for each element that a highlighter shows as one."""
    pieces: list[str] = []

    def end_line() -> None:
        if pieces and not pieces[-1].endswith("\n"):
            pieces.append("\n")

    def add(element: HtmlElement) -> None:
        is_line = element.tag in ("div", "p", "li", "tr") or _is_line(element)
        if is_line:
            end_line()
        start = len(pieces)
        has_rows = any(
            child.tag in ("div", "p", "li", "tr", "td", "tbody", "table", "pre") for child in element
        )
        if element.tag == "br":
            pieces.append("\n")
        for part in (element.text, *(each for child in element for each in (child, child.tail))):
            if not isinstance(part, str | None):
                add(part)
            elif part and not (has_rows and part.isspace()):
                pieces.append(part)
        if is_line and not (element.tag == "span" and (element.tail or "").startswith("\n")):
            if len(pieces) == start and element is not listing:
                pieces.append("\n")
            end_line()

    add(listing)
    return "".join(pieces)


def _is_line(element: HtmlElement) -> bool:
    """Medium writes each paragraph of a listing as a span with an id."""
    is_paragraph = element.get("id") and element.xpath("self::span/parent::pre") and not element.tail
    is_marked = element.get("data-selectable-paragraph") is not None or element.get("data-line") is not None
    return bool(_LINE.search(element.get("class", "")) or is_marked or (is_paragraph and text_of(element)))


def _language(listing: HtmlElement) -> str:
    inner = listing.xpath("(.//code)[last()]|.//pre")
    for element in (*reversed(inner), listing, *listing.xpath("ancestor::*[position() <= 3]")):
        attributes = ("data-lang", "data-language", "data-ke-language", "data-tagsearch-lang")
        declared = [element.get(name) for name in attributes] + [element.tag == "pre" and element.get("lang")]
        for language in (*filter(None, declared), *_LANGUAGE.findall(element.get("class", "").lower())):
            if re.fullmatch(r"[\w+#.-]{1,24}", language) and language.lower() not in _NO_LANGUAGE:
                return str(language).lower()
    return ""
