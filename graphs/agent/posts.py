"""The posts that a question may draw on: those that were named with it, and those in the library."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from reread.graphs.agent.passages import as_source, best_blocks
from reread.graphs.runtime import Shelf
from reread.graphs.values import Article, Block, RereadError, Source, post_of


@dataclass(frozen=True)
class Posts:
    """Each has a key, which starts the ids of its blocks: `p2b7` is in the second post that was named, and
    `lib31b7` in the library's post 31. A post that is alone needs none, so its key is empty."""

    named: Mapping[str, Article]
    library: Shelf | None = None
    _loaded: dict[str, Article] = field(default_factory=dict, init=False)
    """From the library. Each block that is shown asks for its post."""

    def __bool__(self) -> bool:
        return bool(self.named) or self.library is not None

    @property
    def only(self) -> Article | None:
        return self.named.get("")

    def article(self, key: str) -> Article:
        if key in self.named:
            return self.named[key]
        if self.library is None or not re.fullmatch(r"lib\d{1,15}", key):
            raise RereadError("There is no such post. Use an id that you were shown.")
        if key not in self._loaded:
            self._loaded[key] = keyed(key, self.library.article(int(key.removeprefix("lib"))))
        return self._loaded[key]

    def numbered(self, numbers: Collection[int], is_alone: bool) -> "Posts":
        """Those that a question keeps to, where -1 is the last.

        A conversation hands down only the posts that were asked about, and their numbers may then be others.
        """
        if not numbers:
            return self
        if is_alone or 1 < len(numbers) == len(self.named):
            return Posts(self.named)
        keys = [f"p{number}" for number in numbers] + ([*self.named][-1:] if -1 in numbers else [])
        return Posts({key: post for key, post in self.named.items() if key in keys})

    def source(self, block: Block) -> Source:
        return as_source(self.article(post_of(block.id)), block)

    def behind(self, sources: Sequence[Source]) -> dict[str, Article]:
        """The named posts, and those of the library that these sources are from."""
        keys = [*self.named, *(source.post for source in sources if source.is_block)]
        return {key: self.article(key) for key in dict.fromkeys(keys)}

    def search(self, query: str, limit: int) -> list[Block]:
        """Scores cannot be compared between the named posts and the library, so the two take turns."""
        turns = zip_longest(best_blocks(list(self.named.values()), query, limit), self._saved(query, limit))
        return list(filter(None, chain.from_iterable(turns)))[:limit]

    def _saved(self, query: str, limit: int) -> list[Block]:
        found = [] if self.library is None else self.library.passages(query, limit)
        blocks = [self.article(f"lib{post}").by_id[f"lib{post}{block}"] for post, block in found]
        # A post that was named is often saved too.
        shown = {block.text for article in self.named.values() for block in article.blocks}
        return [block for block in blocks if block.text not in shown]


def keyed(key: str, article: Article) -> Article:
    """The post as one of several. Its title becomes a heading over all of it, to tell whose a passage is."""
    title = Block(id="b0", kind="heading", text=article.title, markdown="")
    return article.but(blocks=[block.but(id=key + block.id) for block in [title, *article.blocks]])
