"""A summary as Markdown that reads well both raw and rendered."""

import re

from reread.graphs.text.addresses import site_of
from reread.graphs.values import Article, Claim, Element, Section, Summary
from reread.render.citations import Citations
from reread.render.text import escape, heading, link
from reread.render.wording import closing_line, focus_line, labels, partial_lines


def render_summary(summary: Summary, citations: bool = True) -> str:
    article, say = summary.article, labels(summary.language)
    cited = Citations(summary.language, citations)
    is_written = bool(summary.writers)

    def sentences(claims: list[Claim]) -> list[str]:
        return [cited.sentence(claim, article, quotation_marks=is_written) for claim in claims]

    def table(element: Element, rows: list[Claim]) -> str:
        header = [[cell(escape(name)) for name in element.header], ["---"] * len(element.header)]
        lines = [*header, *([*map(cell, cited.cells(row, article))] for row in rows)]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def laid_out(section: Section) -> str:
        text, indents, last = "", [""], None
        for element in summary.layout_of(section):
            claims = [] if element.kind == "material" else section.claims_in(element)
            follows_item = last and last.kind == element.kind == "item"
            text, last = text + ("\n" if follows_item else "\n\n"), element
            if element.kind == "item":
                indents = indents[: element.depth + 1]
                marker = indents[-1] + (f"{element.number}. " if element.number else "- ")
                indents.append(" " * len(marker))
                text += marker + " ".join(sentences(claims))
            elif element.kind == "table":
                text += table(element, claims)
            else:
                text += " ".join(sentences(claims)) or element.material_in(article).markdown
        return text.lstrip("\n")

    def section_blocks(section: Section) -> list[str]:
        return [
            heading(2, section.heading) if section.heading else "",
            f"*{say['quotes' if section.claims else 'gap']}*" if section.fell_back else "",
            laid_out(section),
        ]

    blocks = [
        heading(1, article.title),
        byline(article),
        *partial_notices(article.warnings, summary.language),
    ]
    if summary.focus:
        blocks.append(f"*{escape(focus_line(summary))}*")
    if summary.tldr:
        blocks.append(f"> **{say['tldr']}:** " + " ".join(sentences(summary.tldr)))
    blocks += [block for section in summary.sections for block in section_blocks(section)]
    if summary.background:
        found = (f"- {link(one.title or one.url, one.url)}: {escape(one.text)}" for one in summary.background)
        blocks += [f"## {say['background']}", "\n".join(found)]
    blocks += ["---", f"*{escape(closing_line(summary))}*", cited.definitions()]
    return "\n\n".join(filter(None, blocks)) + "\n"


def cell(markdown: str) -> str:
    """A bar ends a cell even inside code, unless it is escaped."""
    return re.sub(r"\\?\|", r"\\|", markdown)


def partial_notices(warnings: list[str], language: str) -> list[str]:
    """A result outlives the terminal, so it says itself that it rests on part of a post."""
    return [f"*{escape(line)}*" for line in partial_lines(warnings, language).values()]


def byline(article: Article) -> str:
    source = link(site_of(article.url), article.url) if article.url else escape(article.file)
    return " · ".join(filter(None, [source, escape(article.author), escape(article.date)]))
