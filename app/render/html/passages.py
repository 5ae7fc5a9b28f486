"""Where on a page the passages are that a sentence rests on."""

import hashlib
from typing import NamedTuple

from reread.graphs.values import (
    Answer,
    Article,
    Block,
    Claim,
    Digest,
    DigestClaim,
    Report,
    Result,
    Source,
    Span,
    Summary,
    post_of,
)
from reread.render.text import escape


class ShownPassage(NamedTuple):
    place: str
    """The id of its block's element."""
    label: str
    text: str
    repeats: int
    """How often the block has the same text before it."""


class Pane:
    """The posts beside the results. Where there can be several, a post's key starts the ids of its blocks."""

    def __init__(self, *, has_keys: bool = True) -> None:
        self.posts: list[Article] = []
        self.keys: list[str] = []
        self._has_keys = has_keys

    def key_of(self, post: Article) -> str:
        """By its content, so that it holds as other posts come and go. An unknown post is added."""
        if post not in self.posts:
            self.posts.append(post)
            digest = hashlib.sha256(ascii([post.title, post.url, post.markdown]).encode()).hexdigest()
            self.keys.append(f"p{digest[:8]}-" if self._has_keys else "")
        return self.keys[self.posts.index(post)]

    def passages(self, claim: Claim, result: Result) -> list[ShownPassage]:
        """The best first."""
        match result, claim:
            case Summary(article=post) | Report(article=post), _:
                found = [(post, span) for span in claim.spans]
            case Digest(articles=posts), DigestClaim():
                found = [(posts[one.source], span) for one in claim.each for span in one.spans]
            # A link beside an unsupported answer would look like support.
            case Answer(), _ if claim.verdict != "unsupported":
                found = [self._in_sources(result, span) for span in claim.spans]
            case _:
                found = []
        is_of_several = not isinstance(result, Summary | Report)
        return [self._passage(post, span, is_of_several) for post, span in found if span.block in post.by_id]

    def _passage(self, post: Article, span: Span, is_of_several: bool) -> ShownPassage:
        # A stored summary may have a block in pieces (`b7`, `b7-2`), all shown in one.
        key, block, text = self.key_of(post), span.block.partition("-")[0], post.text_of(span)
        number = f"{self.posts.index(post) + 1}·" if is_of_several and self.posts[1:] else ""
        repeats = post.by_id[span.block].text.count(text, 0, span.start)
        return ShownPassage(key + block, number + block[1:], text, repeats)

    def _in_sources(self, answer: Answer, span: Span) -> tuple[Article, Span]:
        """In the post, if that is here. Otherwise in what the agent read of that page."""
        source = next(source for source in answer.sources if source.id == span.block)
        block = source.id.removeprefix(post_of(source.id))
        for post in self.posts if source.is_block else ():
            if post.title == source.title and block in post.by_id and post.by_id[block].text == source.text:
                return post, span.but(block=block)
        read = [other for other in answer.sources if (other.title, other.url) == (source.title, source.url)]
        return _excerpts(read, answer.language), span.but(block=f"b{read.index(source) + 1}")


def places_of(passages: list[ShownPassage]) -> dict[str, str]:
    """The label of each block."""
    return {passage.place: passage.label for passage in passages}


def _excerpts(sources: list[Source], language: str) -> Article:
    def block(number: int, source: Source) -> Block:
        markdown = "\n\n".join(map(escape, source.text.splitlines()))
        return Block(id=f"b{number}", kind="paragraph", text=source.text, markdown=markdown)

    blocks = [block(number, source) for number, source in enumerate(sources, 1)]
    return Article(title=sources[0].title, url=sources[0].url, language=language, blocks=blocks)
