"""The article in a web page."""

from readability import Document

from reread.sources import markup
from reread.sources.drafts import Draft


def read_page(html: str, url: str) -> Draft:
    tree = markup.parse(html)
    title = tree.findtext(".//title") or ""
    markup.tidy(tree, url)
    return Draft(markup.to_blocks(markup.parse(Document(tree).summary(keep_all_images=True))), title=title)
