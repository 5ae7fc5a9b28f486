"""The post at a web address."""

from reread.environment import Environment
from reread.graphs.values import Article
from reread.graphs.values.article import MISSING_PAGES
from reread.graphs.values.errors import Remediable
from reread.sources.errors import SAVE_IT, IsShell, TurnedAway, refuse_error_page
from reread.sources.fetch import fetch
from reread.sources.formats import read_bytes
from reread.sources.web.feed_copy import feed_copy

_SHELLS = 3


def read_url(url: str, environment: Environment, *, origin: str | None, feed: str | None = None) -> Article:
    for _ in range(_SHELLS + 1):
        landed = url
        try:
            page = fetch(url, environment, origin=origin)
            landed = page.url
            post = refuse_error_page(read_bytes(page.data, url=page.url, content_type=page.content_type))
            if any(warning.startswith(MISSING_PAGES) for warning in post.warnings):
                from reread.sources.web.further_pages import with_further_pages

                return with_further_pages(post, page, environment, origin)
            return post
        except IsShell as shell:
            url = shell.url
        except TurnedAway as refusal:
            return feed_copy(refusal, [url, refusal.url or landed], feed, environment, origin)
    raise Remediable("The page leads from frame to frame without end", SAVE_IT)
