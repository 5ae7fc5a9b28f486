"""The page's templates, in the reader's language."""

from markupsafe import Markup
from starlette.requests import Request

from reread.render.answer import answer_closing, why_not_found
from reread.render.digest import arranged, digest_closing
from reread.render.html.markup import markdown_html
from reread.render.html.templates import fill
from reread.render.titles import short_names
from reread.render.wording import LANGUAGES, labels
from reread.sources.addresses import site_of

_AROUND = 80  # characters before a search's first match, and twice as many after it


def language_of(request: Request) -> str:
    """The one that was chosen on the page, or else the first of the browser's that has labels."""
    accepted = (entry.strip()[:2].lower() for entry in request.headers.get("accept-language", "").split(","))
    chosen = request.cookies.get("reread_language", "")
    return next(language for language in (chosen, *accepted, "en") if language in LANGUAGES)


def page_labels(language: str) -> dict[str, str]:
    return labels(language, "html") | labels(language, "page")


def view(template: str, language: str, **values: object) -> str:
    functions = (
        answer_closing,
        arranged,
        digest_closing,
        excerpt,
        labels,
        markdown_html,
        short_names,
        site_of,
        why_not_found,
    )
    given = {function.__name__: function for function in functions} | values
    return fill(f"web/{template}", **{"say": page_labels(language), "is_served": True, **given})


def excerpt(passage: str, marks: list[tuple[int, int]]) -> Markup:
    """The part of a passage in which a search's words are, with those marked."""
    start = passage.rfind(" ", 0, max(marks[0][0] - _AROUND, 0)) + 1 if marks else 0
    end = max(start + 3 * _AROUND, marks[0][1] if marks else 0)
    pieces, at = ["…" * bool(start)], start
    for first, last in (mark for mark in marks if mark[1] <= end):
        pieces += [passage[at:first], Markup("<mark>{}</mark>").format(passage[first:last])]
        at = last
    return Markup().join([*pieces, passage[at:end], "…" * (end < len(passage))])
