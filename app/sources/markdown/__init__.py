"""Markdown and its front matter. It is rendered and read as HTML, so any HTML in it is cleaned too."""

from functools import partial

from reread.sources import limits, markup
from reread.sources.extraction import Extraction
from reread.sources.markdown import templates
from reread.sources.markdown.front_matter import field, split_front_matter
from reread.sources.markdown.rendering import indented_code, render


def read_markdown(text: str, url: str = "", *, is_mdx: bool = False) -> Extraction:
    limits.enforce_on_text(text)
    fields, text = split_front_matter(text)
    values = partial(field, fields) if fields else None
    is_mdx = is_mdx or templates.uses_components(text)
    text = templates.without_mdx(text, values) if is_mdx else text
    text = templates.without_tags(text, values, set() if is_mdx else indented_code(text))
    return Extraction(
        markup.all_blocks(render(text, is_mdx=is_mdx), url),
        title=field(fields, "title"),
        author=field(fields, "author", "authors"),
        date=field(fields, "date", "published", "pubdate", "created"),
        language=field(fields, "lang", "language"),
        tags=[field(fields, "tags")],
    )
