"""What posts are called in passing."""

import re
from collections.abc import Sequence

from reread.graphs.text import one_line
from reread.graphs.values import Article, Source

_LONGEST_NAME = 50  # characters
_SUBTITLE = re.compile(r"(?<=.{8})(?:: | [-–—|] ).*")


def short_names(posts: Sequence[Article | Source], numbers: Sequence[str] = ()) -> list[str]:
    """By the start of the title, or by as much as tells them apart, or else by their `numbers` too."""
    titles = [one_line(post.title) for post in posts]
    short = [shortened(_SUBTITLE.sub("", title)) for title in titles]
    return [
        name if name and short.count(name) == 1
        else title if title and titles.count(title) == 1
        else f"{name} ({number})".strip()
        for name, title, number in zip(short, titles, numbers or range(1, len(posts) + 1), strict=True)
    ]  # fmt: skip


def shortened(title: str) -> str:
    return title if len(title) <= _LONGEST_NAME else f"{title[: _LONGEST_NAME - 10].rsplit(' ', 1)[0]}…"
