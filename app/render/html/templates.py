"""The templates that the report and the page share, and what they are given."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from reread.graphs.text import destination, printable
from reread.graphs.values import Change, Claim, Element, Result
from reread.graphs.values.summary import UNSUPPORTED
from reread.render.html.markup import block_html, sentence_html
from reread.render.html.passages import places_of
from reread.render.wording import closing_line, focus_line, how_checked, mark_of, partial_lines


def fill(template: str, **values: object) -> str:
    """A template is named by its package and its file, as in `render.html/report.html`."""
    return printable(_jinja().get_template(template).render(values))


def asset(name: str) -> str:
    package, _, file = name.partition("/")
    return files(f"reread.{package}").joinpath(file).read_text(encoding="utf-8")


@cache
def _jinja() -> Environment:
    jinja = Environment(
        loader=FunctionLoader(asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(block=block_html, sentence=sentence_html, difference=_difference, href=destination)
    functions = (
        closing_line,
        focus_line,
        grouped,
        how_checked,
        mark_of,
        partial_lines,
        places_of,
        shortfalls_of,
        tally_of,
    )
    jinja.globals.update({function.__name__: function for function in functions})
    return jinja


def tally_of(claims: Iterable[Claim]) -> Counter[str]:
    return Counter(map(mark_of, claims))


def shortfalls_of(result: Result) -> list[str]:
    """A check that finds unsupported sentences is not incomplete, and its tally counts them."""
    return [shortfall for shortfall in result.shortfalls if not shortfall.startswith(UNSUPPORTED)]


def grouped(layout: list[Element]) -> list[list[tuple[Element, list[Element]]]]:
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
