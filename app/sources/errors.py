"""Sources that are not themselves a post, but lead to one or more."""

from reread.graphs.errors import RereadError

SAVE_IT = "Save the page from your browser and read the file, or try --via tavily."


class IsFeed(RereadError):
    """The source lists posts rather than being one."""

    def __init__(self) -> None:
        super().__init__("This is an RSS or Atom feed, not a post. Pass it to --from to take its posts.")


class IsShell(RereadError):
    """The page only frames, or forwards to, the one at `url`."""

    def __init__(self, url: str) -> None:
        super().__init__(f"This page only leads to another. Read that one: {url!r}")
        self.url = url
