"""Finding the part of a text that bears on a query, and keeping it to a size."""

from collections.abc import Iterator, Sequence

from reread.graphs.text import Index, clip, estimate_tokens, split_sentences
from reread.graphs.values import Article, Block, Source, post_of


def best_blocks(articles: Sequence[Article], query: str, limit: int) -> list[Block]:
    """The blocks that match `query`, best first, except that each post's best comes before any's second."""
    blocks = [each for article in articles for each in under_headings(article)]
    ranked = [blocks[at][0] for at in Index(text for _, text in blocks).search(query, len(blocks))]
    bests = {post_of(block.id): block.id for block in reversed(ranked)}.values()
    return sorted(ranked, key=lambda block: block.id not in bests)[:limit]


def under_headings(article: Article) -> Iterator[tuple[Block, str]]:
    """Each block, with the text that it is found by: a heading counts as part of each block under it."""
    heading = ""
    for block in article.body:
        if block.kind == "heading":
            heading = block.text
        elif block.text:
            yield block, f"{heading}\n{block.text}"


def best_sentence(text: str, query: str) -> str:
    """The sentence of `text` that matches `query` best, or else its first."""
    sentences = split_sentences(text) or (text,)
    return sentences[next(iter(Index(sentences).search(query, 1)), 0)]


def best_stretch(text: str, query: str, tokens: int) -> str:
    """`text` if it fits in `tokens`, or else as much as does, from where it matches `query` best."""
    if estimate_tokens(text) <= tokens:
        return text
    start = text.find(best_sentence(text, query))
    return ("… " if start else "") + clip(text[start:], tokens)


def as_source(article: Article, block: Block) -> Source:
    url = block.url or article.url
    return Source(
        id=block.id,
        title=article.title,
        url=url,
        page=block.page,
        text=block.text,
        is_code=block.kind == "code",
    )
