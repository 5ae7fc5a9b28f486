"""Jupyter notebooks: the prose, the code, and what the code printed."""

import json
import re
from html import escape
from typing import Any

from reread.graphs.values import RereadError
from reread.sources import limits, markup
from reread.sources.charsets import COLOUR, decode
from reread.sources.extraction import Extraction
from reread.sources.markdown import read_markdown
from reread.sources.markdown.rendering import render

# What stands in for a plot or a widget, as in "<Figure size 640x480 with 1 Axes>".
_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?\s*")


def read_notebook(text: str, url: str = "") -> Extraction:
    try:
        notebook = json.loads(text)
        cells, about = notebook["cells"], notebook.get("metadata", {})
        limits.PARTS.enforce(len(cells))
        sources = [_text(cell.get("source", "")) for cell in cells]
        limits.CHARACTERS.enforce(sum(map(len, sources)))
        limits.LINES.enforce(sum(source.count("\n") for source in sources))
        language = about.get("language_info", {}).get("name") or about.get("kernelspec", {}).get("language")
        # Quarto and others keep front matter in the first cell.
        has_opening = bool(cells) and cells[0]["cell_type"] != "code"
        html = [_cell(cell, _text(language or "")) for cell in cells[has_opening:]]
        title = _text(about.get("title", ""))
        authors = [_text(each["name"] if isinstance(each, dict) else each) for each in _authors(about)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise RereadError(
            "The source is a damaged or very old notebook. Open it in Jupyter and save it again."
        ) from None
    extraction = read_markdown(sources[0], url) if has_opening else Extraction([])
    extraction.blocks += markup.all_blocks("".join(html), url)
    extraction.title = extraction.title or title
    extraction.author = extraction.author or ", ".join(authors)
    return extraction


def _authors(about: dict[str, Any]) -> list[Any]:
    authors = about.get("authors") or []
    return authors if isinstance(authors, list) else [authors]


def _cell(cell: dict[str, Any], language: str) -> str:
    source = _text(cell.get("source", ""))
    if cell["cell_type"] == "markdown":
        return render(source)
    if cell["cell_type"] != "code":
        return _listing(source)
    return _listing(source, language) + "".join(map(_output, cell.get("outputs", [])))


def _output(output: dict[str, Any]) -> str:
    if output.get("output_type") == "error":
        return _listing(_text(f"{output.get('ename')}: {output.get('evalue')}"))
    forms = output.get("data", {})
    if "<table" in (html := _text(forms.get("text/html", ""))):
        return html
    if written := forms.get("text/markdown") or forms.get("text/latex"):
        return render(_text(written))
    printed = _text(output.get("text") or forms.get("text/plain", ""))
    return "" if forms and _PLACEHOLDER.fullmatch(printed) else _listing(printed)


def _listing(code: str, language: str = "") -> str:
    return f'<pre lang="{escape(language[:24])}">{escape(COLOUR.sub("", code))}</pre>'


def _text(value: str | list[str]) -> str:
    """Text is stored whole or as a list of lines, and JSON can spell half a character."""
    return decode("".join(value).encode(errors="replace"))
