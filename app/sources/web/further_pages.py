"""A post that goes on over several pages, read as one."""

import re
import time
from urllib.parse import urlsplit

from reread.environment import Environment
from reread.graphs.values import Article, Block, RereadError
from reread.graphs.values.article import MISSING_PAGES
from reread.sources import limits, markup
from reread.sources.charsets import decode
from reread.sources.errors import refuse_error_page
from reread.sources.fetch import DEADLINE, Fetched, fetch
from reread.sources.formats import read_bytes
from reread.sources.page.pagination import Pages, missing_pages, take_pages

MOST_PAGES = 20


def with_further_pages(
    post: Article, first: Fetched, environment: Environment, origin: str | None
) -> Article:
    """`post`, which was read from `first`, and then its next pages. One that cannot be had is named."""
    start, known, is_guess = _pages(first)
    last, cause, deadline = start, "", time.monotonic() + 2 * DEADLINE
    while address := known.get(last + 1):
        try:
            if last + 1 - start == MOST_PAGES:
                raise RereadError(f"At most {MOST_PAGES} pages are followed. Give its address to read on.")
            if time.monotonic() > deadline:
                raise RereadError("The site is too slow. Give its address to read on.")
            page = _fetch(address, first.url, environment, origin)
            part = refuse_error_page(read_bytes(page.data, url=page.url, content_type=page.content_type))
            if is_guess and _unnumbered(part.title) != _unnumbered(post.title):
                del known[last + 1]  # it is the next post
                break
            if not (blocks := _new_blocks(part, post)):
                if page.url != address:
                    raise RereadError("It leads back to an earlier page. Save it from your browser.")
                # The same text again, so the numbers turn the pages of something else, such as comments.
                known = {number: each for number, each in known.items() if number <= last}
                break
            _, others, is_guess = _pages(page, last + 1)
            is_guess = is_guess and last + 2 not in known
            known = {at: known.get(at) or others.get(at, "") for at in others | known}
        except RereadError as error:
            cause = f"Page {last + 1} ({address}) was not read. {error}"
            break
        last += 1
        post = post.but(
            blocks=[*post.blocks, *blocks],
            warnings=list(dict.fromkeys(post.warnings + part.warnings)),
            repeats=list(dict.fromkeys(post.repeats + part.repeats)),
            seams=list(dict.fromkeys(post.seams + part.seams)),
        )
        limits.CHARACTERS.enforce(sum(len(block.text) for block in post.blocks))
    warnings = [warning for warning in post.warnings if not warning.startswith(MISSING_PAGES)]
    warnings += [*missing_pages(range(start, last + 1), known), *filter(None, [cause])]
    return post.but(warnings=warnings)


def _pages(page: Fetched, number: int = 0) -> Pages:
    return take_pages(markup.parse(decode(page.data, page.content_type)), page.url, number)


def _unnumbered(title: str) -> str:
    return re.sub(r"(?i)page \d{1,3}(?: of \d+)?|\d{1,3} ?페이지|\(\d\d?/\d\d?\)|\W", "", title)


def _fetch(address: str, first: str, environment: Environment, origin: str | None) -> Fetched:
    """The page, unless its address or a redirect leaves the origin of the `first`."""
    home = urlsplit(first)[:2]
    if urlsplit(address)[:2] == home:
        page = fetch(address, environment, origin=origin)
        if urlsplit(page.url)[:2] == home:
            return page
    raise RereadError("It is on another site. Give its address to read it.")


def _new_blocks(part: Article, post: Article) -> list[Block]:
    """Each page may repeat the title, the lead and the author's note. Empty if it adds next to nothing."""
    seen = {post.title, *(block.text for block in post.blocks if block.is_prose)}
    new = [block for block in part.blocks if block.text not in seen]
    earlier = {block.markdown for block in post.blocks}
    if 10 * sum(len(block.markdown) for block in new if block.markdown not in earlier) < len(part.markdown):
        return []
    return [block.but(id=f"b{at}", url=part.url) for at, block in enumerate(new, len(post.blocks) + 1)]
