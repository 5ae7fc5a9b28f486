"""What a thread remembers from one request to the next."""

from collections.abc import Callable
from typing import Literal

from reread.graphs.parent.request import Request
from reread.graphs.values import Article, Exchange, Record

_MOST_POSTS = 30
_MOST_TURNS = 100


class Turn(Record):
    """A request that was met."""

    said: str = ""
    request: Request
    text: str
    """The result's sentences, one a line. A dash opens each list item, for "explain the third point"."""
    language: str = ""
    markdown: str = ""


class Thread(Record):
    format_version: Literal[1] = 1
    posts: dict[str, Article] = {}
    """By source."""
    turns: list[Turn] = []

    @property
    def sources(self) -> list[str]:
        """In the order in which they came, by which a message may count them."""
        named = [source for turn in self.turns for source in turn.request.sources]
        return [source for source in dict.fromkeys([*named, *self.posts]) if source in self.posts]

    @property
    def document(self) -> Turn | None:
        """The latest summary or digest."""
        return next((turn for turn in reversed(self.turns) if turn.request.writes), None)

    @property
    def current(self) -> list[str]:
        """What "it" stands for: the latest document's posts, unless a question has brought up another."""
        current: list[str] = []
        known: set[str] = set()
        for request in (turn.request for turn in self.turns):
            if request.writes or not known.issuperset(request.sources):
                current = request.sources
            known.update(request.sources)
        return current or self.sources[-1:]

    @property
    def history(self) -> list[Exchange]:
        """For the agent, since a question may be about an earlier answer or a point of the summary."""
        exchanges, document = [], self.document
        for turn in self.turns:
            if turn is document:
                posts = (self.posts[name] for name in turn.request.sources if name in self.posts)
                titles = ", ".join(f"“{post.title}”" for post in posts)
                exchanges.append(Exchange(question=f"Summarize {titles}.", answer=turn.text))
            elif turn.request.mode == "ask":
                exchanges.append(Exchange(question=turn.request.text, answer=turn.text))
        return exchanges

    def as_known(self, sources: list[str], identify: Callable[[str], str]) -> list[str]:
        """Each once, and by the name that it has here: a link to a post can be spelt in many ways."""
        known = {identify(post.url): source for source, post in self.posts.items() if post.url}
        known |= {identify(source): source for source in self.posts}
        return list(dict.fromkeys(known.setdefault(identify(source), source) for source in sources))

    def after(self, turn: Turn) -> "Thread":
        """With that turn, and without the oldest: every checkpoint holds all of a thread."""
        kept = {*self.sources[-_MOST_POSTS:], *turn.request.sources}
        posts = {source: post for source, post in self.posts.items() if source in kept}
        return Thread(posts=posts, turns=[*self.turns, turn][-_MOST_TURNS:])
