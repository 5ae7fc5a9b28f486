"""Finding the part of a text that bears on a query, and keeping it to a size."""

from bisect import bisect_right

from reread.graphs.answer import Source
from reread.graphs.article import Article, Block
from reread.graphs.language import estimate_tokens, split_sentences
from reread.graphs.terms import Index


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


def excerpt(text: str, query: str, tokens: int) -> str:
    """`text` if it fits in `tokens`, or else as much as does, from where it matches `query` best."""
    if estimate_tokens(text) <= tokens:
        return text
    start = text.find(best_sentence(text, query))
    return ("… " if start else "") + clip(text[start:], tokens)


def clip(text: str, tokens: int) -> str:
    """The start of `text`, within `tokens` and not ending inside a word or a number."""
    fits = bisect_right(
        range(min(len(text), 4 * tokens) + 1), tokens, key=lambda n: estimate_tokens(text[:n])
    )
    if fits > len(text):
        return text
    kept = text[: fits - 1]
    space = kept.rfind(" ", max(0, len(kept) - 30))
    return f"{kept[:space] if space > 0 else kept} …"


def storable(text: str) -> str:
    """`text` without the lone surrogates that undecodable bytes leave, which JSON cannot hold."""
    return text.encode(errors="replace").decode().strip()


def as_source(article: Article, block: Block) -> Source:
    return Source(id=block.id, title=article.title, url=article.url, page=block.page, text=block.text)
