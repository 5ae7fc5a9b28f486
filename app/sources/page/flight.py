"""The page that a Next.js App Router payload describes: React's "Flight" rows, pushed by scripts.

A row is `id:JSON` and a line break, or `id:Tlength,text`. An element is `["$", tag, key, props]`, and a
string such as `"$L1f"` stands for the row of that id.
"""

import contextlib
import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from lxml.html import HtmlElement

from reread.sources import limits

_PUSH = re.compile(r'__next_f\.push\(\[\s*1\s*,\s*(?=")')
_ROW = re.compile(rb"([\da-f]*+):(?:T([\da-f]{1,8}),|(.*+)\n?)|.*+\n?")
_REFERENCE = re.compile(r"\$[L@]?([\da-f]+)")
_NAME = re.compile(r"[a-zA-Z][\w-]*")
_HOLDS_A_LINE = re.compile(r"p|li|h\d|t[dh]|a|span|em|strong|code|pre")
# What the router would show in other circumstances, and the page's frame, which the document has already.
_UNSHOWN = re.compile(r"(?i)not.?found|forbidden|unauthorized|error|fallback|loading")
_FRAME = ("html", "head", "body")


def flight_rows(page: HtmlElement) -> dict[str, Any]:
    """The data rows by id. A text row is a string as JSON would have it, with a leading `$` doubled."""
    stream = "".join(chunk for script in page.iter("script") for chunk in _chunks(script.text or ""))
    # A chunk may end in the middle of a character, and lengths count bytes.
    data = stream.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
    rows, at = dict[str, Any](), 0
    while at < len(data) and (row := _ROW.match(data, at)):
        at = row.end()
        if row[2]:
            text = data[at : (at := at + int(row[2], 16))].decode(errors="ignore")
            rows[row[1].decode()] = "$" * text.startswith("$") + text
        elif row[1]:
            with contextlib.suppress(ValueError, RecursionError):  # other rows name modules and fonts
                rows[row[1].decode()] = json.loads(row[3], strict=False)
    return rows


def _chunks(script: str) -> Iterator[str]:
    decoder, at = json.JSONDecoder(strict=False), 0
    with contextlib.suppress(ValueError):
        while push := _PUSH.search(script, at):
            chunk, at = decoder.raw_decode(script, push.end())
            yield chunk


def flight_html(rows: dict[str, Any]) -> str:
    referred = set(re.findall(f'"{_REFERENCE.pattern}"', json.dumps(rows)))
    roots = [f"${id_}" for id_ in rows if id_ not in referred]
    pieces: list[str] = []
    try:
        _draw(roots, dict(rows), "", pieces)
    except RecursionError:
        raise limits.DEPTH.error from None
    return "".join(pieces)


def take(value: Any, rows: dict[str, Any]) -> Any:
    """What `value` stands for. A row is used up, so rows that name each other cannot multiply the text."""
    while isinstance(value, str) and (reference := _REFERENCE.fullmatch(value)):
        value = rows.pop(reference[1], None)
    if isinstance(value, str) and value.startswith("$"):
        return value[1:] if value.startswith("$$") else None
    return value


def _draw(value: Any, rows: dict[str, Any], parent: str, pieces: list[str]) -> None:
    """Strings are text only among the children of a `parent`. Elsewhere they are settings."""
    match take(value, rows):
        case ["$", str(kind), _, dict(props), *_]:
            tag = _tag(kind, props, parent)
            pieces.append(f"<{tag}{_attributes(props)}>")
            if isinstance(inner := props.get("dangerouslySetInnerHTML"), dict):
                pieces.append(str(take(inner.get("__html"), rows) or ""))
            _draw(props.get("children"), rows, tag, pieces)
            _draw({name: each for name, each in props.items() if name != "children"}, rows, "", pieces)
            pieces.append("" if tag == "br" else f"</{tag}>")
        case list(values):
            for each in values:
                _draw(each, rows, parent, pieces)
        case dict(fields):
            for name, each in fields.items():
                if not _UNSHOWN.search(name):
                    _draw(each, rows, "", pieces)
        case str() | int() | float() as text if parent and not isinstance(text, bool):
            pieces.append(escape(str(text)))


def _tag(kind: str, props: dict[str, Any], parent: str) -> str:
    """A component's code is not in the payload, so its props have to say what it draws."""
    if _NAME.fullmatch(kind) and kind not in _FRAME:
        return kind
    if "strategy" in props or ("dangerouslySetInnerHTML" in props and props.keys() & {"id", "type"}):
        return "script"
    if "href" in props:
        return "a"
    if "src" in props and "alt" in props:
        return "img"
    return "span" if _HOLDS_A_LINE.fullmatch(parent) else "div"


def _attributes(props: dict[str, Any]) -> str:
    named = props | {"class": props.get("className")}
    if isinstance(style := props.get("style"), dict):
        named["style"] = ";".join(f"{name}:{value}" for name, value in style.items())
    return "".join(
        f' {name}="{escape(str(value))}"'
        for name, value in named.items()
        if value and isinstance(value, str | int) and not str(value).startswith("$")
        if name != "children" and _NAME.fullmatch(name)
    )
