"""Any value in any format. To add a format, give it a module here and a case below."""

import re

from reread.graphs.values import Article, Digest, Record, Report, Result, SettingError, Solution, Summary
from reread.render.thoughts import render_mermaid, render_tree


def render(value: Record, format: str) -> str:
    match format, value:
        case "md", Result() | Article():
            return value.markdown
        case "json" | "jsonl", _:
            text = value.model_dump_json(indent=2 if format == "json" else None)
            # JSON escapes only the oldest control characters; a terminal obeys the others too.
            return (
                re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda c: f"\\u{ord(c[0]):04x}", text) + "\n"
            )
        case "html", Summary() | Report():
            from reread.render.html import render_html

            return render_html(value)
        case "mermaid" | "tree", Solution() | Digest():
            return (render_tree if format == "tree" else render_mermaid)(value.thoughts, value.best)
    raise SettingError(f"{type(value).__name__} has no format {format!r}.")
