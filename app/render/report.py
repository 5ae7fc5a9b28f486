"""The check of someone else's summary, as Markdown."""

from collections import Counter

from reread.graphs.values import Report
from reread.render.fragments import passage_url
from reread.render.summary import byline, partial_notices
from reread.render.text import escape
from reread.render.wording import labels, layers_line, mark_of, unjudged_line

_SIGNS = {"unsupported": "✗", "doubtful": "?", "not_judged": "–", "rules_only": "≈", "supported": "✓"}


def render_report(report: Report) -> str:
    article, say = report.article, labels(report.language, "report")
    counts = Counter(map(mark_of, report.claims))
    tally = ", ".join(say["count"].format(count=counts[m], mark=say[m]) for m in _SIGNS if counts[m])
    title = say["title"].format(title=escape(article.title))
    # Before the first tick, which would otherwise promise too much.
    caveat = unjudged_line(report.claims, report.language)
    blocks = [f"# {title}", byline(article), *partial_notices(article.warnings, report.language)]
    blocks.append(f"{say['tally'].format(counts=tally)} {caveat}".strip())
    for number, claim in enumerate(report.claims, 1):
        mark = mark_of(claim)
        lines = [f"**{_SIGNS[mark]} {say[mark]}:** {escape(claim.text)}"]
        if claim.reason and mark == claim.verdict:  # for the others, the mark is the reason
            lines.append(f"- {escape(claim.reason)}")
        for span in claim.spans[:1]:
            block, passage = article.by_id[span.block], article.text_of(span)
            place = say["page"].format(page=block.page) if block.page else block.id
            where = f"[{place}]({url})" if (url := passage_url(article, span)) else place
            lines.append(f"- {say['passage']} ({where}): “{escape(passage)}”")
        marker = f"{number}. "
        blocks.append(marker + f"\n{' ' * len(marker)}".join(lines))
    blocks += ["---", f"*{escape(layers_line(report.claims, report.language))}*"]
    return "\n\n".join(filter(None, blocks)) + "\n"
