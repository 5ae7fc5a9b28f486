"""The page's templates, in the reader's language."""

from markupsafe import Markup
from starlette.requests import Request

from reread.library.entries import Hit
from reread.render.answer import answer_closing, why_not_found
from reread.render.digest import arranged, digest_closing
from reread.render.html.markup import markdown_html
from reread.render.html.templates import fill
from reread.render.titles import short_names
from reread.render.wording import LANGUAGES, labels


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
        why_not_found,
    )
    given = {function.__name__: function for function in functions} | values
    return fill(f"web/{template}", **{"say": page_labels(language), "is_served": True, **given})


def excerpt(hit: Hit) -> Markup:
    """With the search's words marked."""
    hit, pieces, at = hit.excerpt(), list[str](), 0
    for start, end in hit.marks:
        pieces += [hit.passage[at:start], Markup("<mark>{}</mark>").format(hit.passage[start:end])]
        at = end
    return Markup().join([*pieces, hit.passage[at:]])
