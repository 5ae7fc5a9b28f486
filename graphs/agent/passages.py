"""Finding the part of a text that bears on a query, and keeping it to a size."""

from reread.graphs.text import Index, clip, estimate_tokens, split_sentences
from reread.graphs.values import Article, Block, Source


def best_blocks(article: Article, query: str, limit: int) -> list[Block]:
    """The blocks that match `query`, best first. A heading counts as part of each block under it."""
    blocks, texts, heading = [], [], ""
    for block in article.body:
        if block.kind == "heading":
            heading = block.text
        elif block.text:
            blocks.append(block)
            texts.append(f"{heading}\n{block.text}")
    return [blocks[position] for position in Index(texts).search(query, limit)]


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
    return Source(id=block.id, title=article.title, url=url, page=block.page, text=block.text)
