"""The check of someone else's summary, as Markdown."""

from collections import Counter

from reread.graphs.values import Report
from reread.render.fragments import passage_url
from reread.render.summary import byline
from reread.render.text import escape
from reread.render.wording import how_checked

_SIGNS = {"unsupported": "✗", "doubtful": "?", "supported": "✓"}


def render_report(report: Report) -> str:
    article = report.article
    counts = Counter[str](claim.verdict for claim in report.claims)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _SIGNS if counts[verdict])
    blocks = [f"# Checked against “{escape(article.title)}”", byline(article), f"Sentences: {tally}."]
    for number, claim in enumerate(report.claims, 1):
        lines = [f"**{_SIGNS[claim.verdict]} {claim.verdict}:** {escape(claim.text)}"]
        if claim.reason:
            lines.append(f"- {escape(claim.reason)}")
        for span in claim.spans[:1]:
            block, passage = article.by_id[span.block], article.text_of(span)
            place = f"p. {block.page}" if block.page else block.id
            where = f"[{place}]({url})" if (url := passage_url(article, span)) else place
            lines.append(f"- Closest passage ({where}): “{escape(passage)}”")
        marker = f"{number}. "
        blocks.append(marker + f"\n{' ' * len(marker)}".join(lines))
    blocks += ["---", f"*{escape(how_checked(report.claims, 'en'))}*"]
    return "\n\n".join(filter(None, blocks)) + "\n"
