"""Any value in any format. To add a format, give it a module here and a case below."""

import re

from reread.graphs.values import (
    Answer,
    Article,
    Digest,
    Record,
    Report,
    Result,
    SettingError,
    Solution,
    Summary,
)
from reread.render.answer import render_answer
from reread.render.digest import render_digest
from reread.render.report import render_report
from reread.render.solution import render_solution
from reread.render.summary import render_summary
from reread.render.thoughts import render_mermaid, render_tree

_STEERING = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def render(value: Record, format: str) -> str:
    match format, value:
        case "md", Result() | Article():
            return value.markdown
        case "json" | "jsonl", _:
            text = value.model_dump_json(indent=2 if format == "json" else None)
            # JSON escapes only the oldest control characters; a terminal obeys the others too.
            return _STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"
        case "html", Summary() | Report():
            from reread.render.html import render_html

            return render_html(value)
        case "mermaid" | "tree", Solution() | Digest():
            return (render_tree if format == "tree" else render_mermaid)(value.thoughts, value.best)
    raise SettingError(f"{type(value).__name__} has no format {format!r}.")


def render_markdown(result: Result, citations: bool) -> str:
    """What a run stores as its result's `markdown`."""
    match result:
        case Summary():
            return render_summary(result, citations)
        case Report():
            return render_report(result)
        case Answer():
            return render_answer(result, citations)
        case Solution():
            return render_solution(result)
        case Digest():
            return render_digest(result, citations)
    raise TypeError(f"{type(result).__name__} has no Markdown form")
