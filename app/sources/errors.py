"""Why a source gives no post."""

import re

from reread.graphs.values import Article, RereadError, prose_words
from reread.graphs.values.errors import Remediable

SAVE_THE_PAGE = "Save the page from your browser and read the file"
SAVE_IT = f"{SAVE_THE_PAGE}, or try --via tavily."
_ERROR_PAGE = re.compile(
    r"(?i)(?:error\W*)?(?:[45]\d\d\W*)?(?:(?:page |file )?not found|forbidden|bad gateway|service unavailable"
    r"|internal server error|error response|404"
    r"|페이지를 찾을 수 없습니다|존재하지 않는 (?:페이지|게시물)입니다)\W*"
)


class Throttled(Remediable):
    """The site asks for fewer requests."""


class PrivateAddress(Remediable):
    """The address rule keeps whoever named the address from it."""


class IsFeed(Remediable):
    """The source lists posts rather than being one."""

    def __init__(self) -> None:
        super().__init__("This is a feed, not a post", "For its posts, run `reread summarize --from FEED`.")


class TurnedAway(Remediable):
    """The site refuses this client the page at `url`, which a browser may well get."""

    def __init__(self, cause: str, url: str = "") -> None:
        super().__init__(cause, SAVE_IT)
        self.url = url


class IsShell(RereadError):
    """The page only frames, or forwards to, the one at `url`."""

    def __init__(self, url: str) -> None:
        super().__init__(f"This page only leads to another. Read that one: {url!r}")
        self.url = url


def refuse_error_page(article: Article) -> Article:
    """Some servers send their error page with HTTP 200, and some loaders never look at the status."""
    notices = [article.title, *(block.text for block in article.blocks[:1])]
    if prose_words(article.blocks) < 50 and any(map(_ERROR_PAGE.fullmatch, notices)):
        raise RereadError("The site answered with an error page instead of the post. Check the address.")
    return article
