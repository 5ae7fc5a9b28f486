"""The report: a summary beside its article, in one HTML file that runs no code but its own."""

import base64
import hashlib
import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from reread.graphs.text import destination, printable
from reread.graphs.values import Article, Change, Element, Report, Summary
from reread.render.html.markup import block_html, sentence_html
from reread.render.wording import closing_line, focus_line, how_checked, labels, mark_of, partial_lines


def render_html(result: Summary | Report) -> str:
    """A whole page for a summary, or for the check of someone else's."""
    summary = result if isinstance(result, Summary) else None
    places = partial(_places, result.article)
    cited = {block for claim in result.claims for block in places(claim.evidence)}
    shown = {block for section in summary.sections for block in section.materials} if summary else set()
    style, script = _asset("report.css"), _asset("report.js")
    page = _template().render(
        result=result,
        summary=summary,
        article=result.article,
        say=labels(result.language, "html"),
        closing=closing_line(summary) if summary else how_checked(result.claims, result.language),
        focus=focus_line(summary) if summary and summary.focus else "",
        partial=partial_lines(result.article.warnings, result.language),
        grouped=_grouped,
        mark_of=mark_of,
        verdicts=Counter(map(mark_of, result.claims)),
        places=places,
        passages=lambda claim: [(*places([one.block]), result.article.text_of(one)) for one in claim.spans],
        cited=cited,
        covered=_with_headings(result.article, cited | shown),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; img-src * data:; style-src {_digest(style)}; "
        f"script-src {_digest(script)}; base-uri 'none'; form-action 'none'",
    )
    return printable(page)


def _grouped(layout: list[Element]) -> list[list[tuple[Element, list[Element]]]]:
    """Each element with the items under it. The items of one list are a group; all else stands alone."""
    groups: list[list[tuple[Element, list[Element]]]] = []
    for element in layout:
        last, nested = groups[-1][-1] if groups else (None, [])
        is_listed = last and last.kind == element.kind == "item"
        if last and is_listed and element.depth > last.depth:
            nested.append(element)
        elif last and is_listed and bool(element.number) == bool(last.number):
            groups[-1].append((element, []))
        else:
            groups.append([(element, [])])
    return groups


def _places(article: Article, ids: list[str]) -> list[str]:
    """Where to show `ids`. A stored summary may have a block in pieces (`b7`, `b7-2`), all shown in one."""
    return list(dict.fromkeys(id_.partition("-")[0] for id_ in ids if id_ in article.by_id))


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


def _difference(change: Change) -> Markup:
    """The sentence, with the words that went struck out and those that came underlined."""
    old, new = (re.findall(r"\S+\s*", f"{text} ") for text in (change.before, change.after))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    # A rewritten sentence reads better whole than in scraps.
    edits = matcher.get_opcodes() if matcher.ratio() > 0.5 else [("replace", 0, len(old), 0, len(new))]
    pieces = []
    for edit, old_start, old_end, new_start, new_end in edits:
        gone, come = "".join(old[old_start:old_end]).strip(), "".join(new[new_start:new_end]).strip()
        tagged = [("span", come)] if edit == "equal" else [("del", gone), ("ins", come)]
        pieces += [Markup("<{0}>{1}</{0}>").format(tag, sentence_html(text)) for tag, text in tagged if text]
    return Markup(" ").join(pieces)


@cache
def _template() -> Template:
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters.update(block=block_html, sentence=sentence_html, difference=_difference, href=destination)
    return jinja.from_string(_asset("report.html"))


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
