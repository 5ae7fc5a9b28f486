"""The report: a summary beside its article, in one HTML file that runs no code but its own."""

import base64
import hashlib

from markupsafe import Markup

from reread.graphs.values import Article, Report, Summary
from reread.render.html.passages import Pane
from reread.render.html.templates import asset, fill
from reread.render.wording import labels


def render_html(result: Summary | Report) -> str:
    """A whole page for a summary, or for the check of someone else's."""
    summary, pane = result if isinstance(result, Summary) else None, Pane(has_keys=False)
    cited = {passage.place for claim in result.claims for passage in pane.passages(claim, result)}
    shown = {block for section in summary.sections for block in section.materials} if summary else set()
    style, script = asset("render.html/report.css"), asset("render.html/report.js")
    return fill(
        "render.html/report.html",
        result=result,
        is_summary=bool(summary),
        is_served=False,
        is_draft=False,
        pane=pane,
        say=labels(result.language, "html"),
        cited=cited,
        covered=_with_headings(result.article, cited | shown),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; img-src * data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'",
    )


def _with_headings(article: Article, ids: set[str]) -> set[str]:
    """`ids`, and the headings that those blocks stand under."""
    covered = set(ids)
    above: dict[int, str] = {}
    for block in article.blocks:
        if block.kind == "heading":
            above = {level: id_ for level, id_ in above.items() if level < block.level}
            above[block.level] = block.id
        if block.id in ids:
            covered.update(above.values())
    return covered


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
