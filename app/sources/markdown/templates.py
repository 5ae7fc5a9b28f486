"""What site generators add to Markdown: Liquid's tags, Hugo's shortcodes, and MDX's imports and components.

None is run. A tag goes, and the prose, listing or figure that it holds stays.
"""

import re
from collections.abc import Callable, Container
from html import escape

from reread.graphs.text import TEX, fence_for

Fields = Callable[[str], str]
"""The value of a name in the front matter."""

_CODE = (
    r"^[ \t>]*+(?P<fence>`{3,}+(?!.*`)|~{3,}+)(?s:.*?)(?:^[ \t>]*+(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`{1,3}+)(?!`)(?:[^`\n]|\n(?!\n)|(?!(?P=ticks)(?!`))`++)*+(?P=ticks)"
)
_RAW = r"\{%-? *(?:end)?raw *-?%\}"
_RAW_MARK = re.compile(rf"^{_RAW}\n|{_RAW}", re.MULTILINE)
_VERBATIM = rf"{_CODE}|\{{%-? *raw *-?%\}}(?:(?!{_RAW})(?s:.))*+{_RAW}|{TEX.pattern}"

_OPEN, _CLOSE = r"(?:\{%-?|\{\{[<%])\s*+", r"(?:-?%\}\}?|>\}\})"
_ARGUMENTS = rf"(?:(?!{_OPEN}|{_CLOSE})(?s:.))*+"
_SHIELD = "\0"
"""Put after a bracket in a listing, so that no pattern here takes it for the start of a tag."""
# A section's last line may be indented like a listing.
_OPEN_END = r"(?:\{\0?%-?|\{\0?\{\0?[<%]\0?)\s*+(?:end|/ ?)"
_HTML_LISTING = r"(?i:<(?P<listing>pre|code)\b[^<>]*+>(?:(?!</?(?P=listing)\b)(?s:.))*+</(?P=listing)>)"
_NEEDLESS_RAW = re.compile(rf"\{{%-? *raw *-?%\}}(?!\n)[^{{]*+(?:{_RAW}|\Z)")
_AFTER_WORD = re.compile(
    r"""$|[ ,.:;)?!’”"]|'s|태그|(?:[은는이가을를와과의에로도나]|에서|에는|으로|처럼|부터|까지|입니다)\b"""
)
_SECTION = (
    rf"{_OPEN}(?P<name>highlight|codeblock|code|comment)\b(?P<arguments>{_ARGUMENTS}){_CLOSE}"
    rf"(?P<body>(?:(?!(?:{_OPEN}|{_OPEN_END})(?P=name)\b)(?s:.))*+){_OPEN_END}(?P=name)\s*{_CLOSE}"
)
_TAG = rf"{_OPEN}(?P<name>/? ?[\w#-]++)(?P<arguments>{_ARGUMENTS}){_CLOSE}"
_VALUE = (
    r"\{\{-? *+(?:(?:site|(?P<page>page))\.(?P<name>[\w.]++)"
    r"|[\"'](?P<path>[^\"'{}\n]*+)[\"'] *\| *(?:relative_url|absolute_url|prepend))[^{}\n]*+\}\}"
)
# kramdown's classes, a heading's id, and the colons around a callout.
_DECORATION = r"\{: ?(?:[.#]|toc|\w+=)[^{}\n]*+\}| \{#[\w-]+\}$|^ *:{3,}+(?: ?\{[^{}\n]*+\}|\w*+) *+"


def _braces(depth: int) -> str:
    return rf"\{{(?:[^{{}}]++{f'|{_braces(depth - 1)}' if depth else ''})*+\}}"


_BRACES = _braces(6)
_IMPORT = re.compile(r"^import (?P<names>[\w\s{},*]{1,500}) from [\"']", re.MULTILINE)
_MODULE = rf"(?:\A\s*+|(?<=\n\n))(?:import|export) (?:[^\n{{]++|{_BRACES}|\n(?! *\n))*+"
_EXPRESSION = (
    rf"\{{/\*(?:(?!\*/|\{{/\*)(?s:.))*+\*/\}}|\{{(?P<quote>[\"'])(?P<string>[^{{}}\n]*)(?P=quote)\}}"
    rf"|\{{front[mM]atter\.(?P<field>\w+)\}}|^ *+{_BRACES}(?= *$)"
)
_ELEMENT = (
    r"<(?P<end>/?)(?P<name>[A-Za-z][\w.]*+|(?=>))"
    rf"(?P<arguments>(?:(?=[\s/])(?:[^<>{{}}\"']++|\"[^\"]*+\"|'[^']*+'|{_BRACES}){{1,200}}+)?)>"
)


def without_tags(text: str, fields: Fields | None, indented_code: Container[int]) -> str:
    """`fields` is None where there is no front matter, and so little sign that a generator was meant."""
    # Liquid runs before Markdown does, so its sources have `raw` inside listings too.
    bracket = re.compile(rf"(?!{_RAW})[{{<:]" if fields else "[{<:]")

    def shielded(listing: str) -> str:
        return bracket.sub(rf"\g<0>{_SHIELD}", listing)

    text = _replace(_HTML_LISTING, lambda found: shielded(found[0]), text, outside=_CODE)
    text = "\n".join(
        shielded(each) if n in indented_code else each for n, each in enumerate(text.split("\n"))
    )
    # With no tag between them to protect, these two are only spoken of.
    text = _NEEDLESS_RAW.sub(lambda found: found[0].replace("{", "{" + _SHIELD), text)
    text = _without_liquid(_without_components(text, is_mdx=False), fields).replace(_SHIELD, "")
    # Hugo's way to show a shortcode without running it.
    return re.sub(r"(\{\{[<%])/\*([^{}]*)\*/([>%]\}\})", r"\1\2\3", text)


def _without_liquid(text: str, fields: Fields | None) -> str:
    ended = set(re.findall(rf"{_OPEN}end(\w+)", text))

    def tag(found: re.Match[str]) -> str:
        name, is_shortcode = found["name"], found[0].startswith("{{")
        is_paired = name.removeprefix("end") in ended or (name in ("else", "elsif", "when") and ended)
        is_filled_in = name in ("post_url", "link") or (fields and found["arguments"].strip())
        is_target = found.string.endswith("]: ", 0, found.start())
        is_mentioned = _is_word(found.string, *found.span()) and not (is_target or (is_shortcode and fields))
        if is_mentioned or not (is_shortcode or is_paired or is_filled_in or _is_alone(found)):
            return found[0]  # a post about templates speaks of it
        return "#" if is_target else _shown(found)

    def value(found: re.Match[str]) -> str:
        if not fields and _is_word(found.string, *found.span()):
            return found[0]
        known = found["path"] or (fields(found["name"]) if fields and found["page"] else "")
        if known or "url" in (found["name"] or "url"):
            return known
        return "[…]" if fields else found[0]

    if "{" not in text and ":::" not in text:
        return text
    text = _replace(_SECTION, _section, text, outside=_CODE)
    text = _replace(_VALUE, value, _replace(_TAG, tag, text))
    text = _replace(_DECORATION, lambda _: "", text)
    return _RAW_MARK.sub("", text) if fields else _replace(_RAW, lambda _: "", text, outside=_CODE)


def uses_components(text: str) -> bool:
    """Whether Markdown is MDX, whatever its name: it imports something and writes that as a tag."""
    if not _IMPORT.search(text):
        return False
    prose = re.sub(_CODE, "", text, flags=re.MULTILINE)
    imported = {name for each in _IMPORT.finditer(prose) for name in re.findall(r"\w+", each["names"])}
    return not imported.isdisjoint(re.findall(r"(?:<|=\{)(\w+)", prose))


def without_mdx(text: str, fields: Fields | None) -> str:
    def expression(found: re.Match[str]) -> str:
        return fields(found["field"]) if fields and found["field"] else found["string"] or ""

    text = _replace(_MODULE, lambda _: "", text)
    return _replace(_EXPRESSION, expression, _without_components(text, is_mdx=True))


def _without_components(text: str, *, is_mdx: bool) -> str:
    """Outside MDX only a tag on a line of its own is a component: prose may speak of the <App /> one."""
    closed = set(re.findall(r"</([\w.]*)>", text))

    def element(found: re.Match[str]) -> str:
        name = found["name"]
        if name[:1].islower() or (name.isupper() and not is_mdx):  # HTML
            return re.sub(rf"\s[\w-]++={_BRACES}", "", found[0]) if is_mdx else found[0]
        is_element = name in closed or "=" in found["arguments"] or found["arguments"].endswith("/")
        return _shown(found) if is_element and (is_mdx or _is_alone(found)) else found[0]

    return _replace(_ELEMENT, element, text) if is_mdx or re.search("<[A-Z]", text) else text


def _replace(
    pattern: str, replacement: Callable[[re.Match[str]], str], text: str, *, outside: str = _VERBATIM
) -> str:
    either = re.compile(f"(?P<kept>{outside})|{pattern}", re.MULTILINE)
    return either.sub(lambda found: found["kept"] or replacement(found), text)


def _section(found: re.Match[str]) -> str:
    text, (start, end) = found.string, found.span()
    is_mid_sentence = re.search(r"[\w,] \Z", _line_before(found)) or (
        _is_word(text, found.end("body"), end) and text[end : end + 80].partition("\n")[0].strip()
    )
    if is_mid_sentence and _is_word(text, start, found.start("body")):
        return found[0]
    if found["name"] == "comment":
        return ""
    language = re.search(r"lang(?:uage)?[:=]\"?([\w+#-]+)|\A\s*\"?([\w+#-]+)(?![\w:=])", found["arguments"])
    code = _RAW_MARK.sub("", found["body"].replace(_SHIELD, "")).rstrip().removeprefix("\n")
    fence = fence_for(code)
    opening = fence + ((language[1] or language[2]) if language else "")
    if (before := _line_before(found)).strip():
        opening, before = f"\n{opening}", ""
    return f"{opening}\n{code}\n{before}{fence}\n"


def _shown(tag: re.Match[str]) -> str:
    """What a reader would see of the tag itself: its picture, or the words among its arguments."""
    pairs = re.findall(r"\b(\w++)=(?:\"([^\"]*)\"|'([^']*)')", tag["arguments"])
    given = {name: double or single for name, double, single in pairs}
    words = [given[name] for name in ("title", "label", "caption", "text", "content") if given.get(name)]
    source = given.get("src") or given.get("path") or ""
    if re.search(r"(?i)fig|im(?:a?g)", tag["name"] + tag["arguments"][:30].partition("=")[0]) and source:
        caption = escape(" ".join(words) or given.get("alt", ""))
        return f'<figure><img src="{escape(source)}"><figcaption>{caption}</figcaption></figure>\n'
    if not _is_alone(tag):
        return " ".join(words) + " " * bool(words)
    return "".join(f"\n{_line_before(tag)}{each}\n" for each in words)


def _line_before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]


def _is_word(text: str, start: int, end: int) -> bool:
    """Whether a tag is a word of a sentence. One that is run touches its text, or frames a line."""
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    after = text[end : end + 200].partition("\n")[0]
    line = f"{before}{text[start:end]}{after}".strip()
    if line.startswith("{") and line.endswith("}"):
        return False
    return bool(re.search(r"(?:\A| [(“\"]?)\Z", before[-2:]) and _AFTER_WORD.match(after))


def _is_alone(found: re.Match[str]) -> bool:
    after = found.string[found.end() : found.end() + 80].partition("\n")[0]
    return not (_line_before(found) + after).strip()
