"""The article that a script-drawn page carries as data: JSON-LD, or the state of its framework."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from reread.graphs.values import Block
from reread.sources import markup
from reread.sources.page.flight import take

_BODY_KEY = re.compile(
    r"(?i)(?:article|post|raw)?_?(?:body|content|html|markdown|text|rendered)_?(?:html|md|markdown)?"
)
_ASSIGNMENT = re.compile(r"(?:\A\s*|(?:__[A-Z_]+__|_preloads)[\"'\]]*\s*=\s*(?:JSON\.parse\()?)(?=[{\[\"])")
_NOT_THE_POST = re.compile(r"(?i)comment|related|recommend|messages|translations|i18n|consent|privacy")


def embedded_article(page: HtmlElement, rows: dict[str, Any], base: str, title: str) -> list[Block]:
    """The blocks of the body that goes with `title`, or else of the longest one. `rows` are Next.js's."""
    data = [each for script in page.iter("script") for each in _data(script.text or "")]
    if not (found := list(_bodies([data, rows], dict(rows)))):
        return []
    _, body = max(found, key=lambda each: (bool(each[0]) and each[0] in title, len(each[1])))
    body = body.encode(errors="ignore").decode()  # JSON can spell half a character
    if not body.lstrip().startswith("<"):
        from reread.sources.markdown.rendering import render

        # Plain text has a paragraph a line, which Markdown would run together.
        body = render(body if "\n\n" in body else body.replace("\n", "\n\n"))
    return markup.all_blocks(body, base)


def _data(script: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    for start in islice(_ASSIGNMENT.finditer(script), 10):
        try:
            data = decoder.raw_decode(script, start.end())[0]
            yield decoder.decode(data) if isinstance(data, str) else data
        except (ValueError, RecursionError):
            continue


def _bodies(data: Any, rows: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each long text under a name such as `articleBody`, with the title beside it."""
    pending = [data]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            title = value.get("headline") or value.get("title")
            for key, inner in value.items():
                if isinstance(inner, str) and _BODY_KEY.fullmatch(key):
                    body = take(inner, rows) if rows else inner
                    if isinstance(body, str) and len(body) > 150 and not body.startswith(("{", "[{")):
                        yield title if isinstance(title, str) else "", body
                elif not _NOT_THE_POST.search(key):
                    pending.append(inner)
