"""Tools over the post that the question is about. They do no I/O."""

import re
from collections.abc import Sequence

from langchain_core.tools import BaseTool, tool

from reread.graphs.agent.calls import Observation
from reread.graphs.agent.passages import as_source, best_blocks, best_stretch
from reread.graphs.text import estimate_tokens, split_sentences
from reread.graphs.values import AgentStep, Article, Block, RereadError
from reread.prompts import prompt
from reread.tools.lookup import next_match

_RESULTS = 4
_RESULT_TOKENS = 300
_SECTION_TOKENS = 1500


def post_tools(article: Article, steps: Sequence[AgentStep], suffix: str) -> list[BaseTool]:
    def showing(passages: Sequence[tuple[Block, str]], label: str = "") -> Observation:
        text = "\n".join(f"[{block.id}] {passage}" for block, passage in passages)
        sources = [as_source(article, block) for block, _ in passages]
        return Observation(text=f"{label} {text}".strip(), sources=sources)

    @tool(f"Search{suffix}")
    def search(query: str) -> Observation:
        """Find the blocks of the post that match some keywords, which must be in the post's language."""
        if blocks := best_blocks(article, query, _RESULTS):
            return showing([(block, best_stretch(block.text, query, _RESULT_TOKENS)) for block in blocks])
        return Observation(text=f"Nothing in the post matches. Its language is {article.language!r}.")

    @tool(f"Read{suffix}")
    def read(block: str) -> Observation:
        """Read one block of the post by its id, such as b12. A heading's id gives its section."""
        number = re.search(r"\d+", block)
        first = article.by_id.get(f"b{number[0]}") if number else None
        if not first:
            raise RereadError(f"There is no such block. The ids run from b1 to b{len(article.blocks)}.")
        return showing([(each, each.text or f"({each.kind})") for each in _section(article, first)])

    @tool(f"Lookup{suffix}")
    def lookup(keyword: str) -> Observation:
        """Give the next sentence of the post that contains the keyword."""
        found = [(block, sentence) for block in article.blocks for sentence in split_sentences(block.text)]
        label, position = next_match(keyword, [sentence for _, sentence in found], steps, lookup.name)
        return showing([] if position is None else [found[position]], label)

    search.metadata = {"example": prompt("agent/example_post", search=search.name, read=read.name)}
    return [search, read, lookup]


def _section(article: Article, first: Block) -> list[Block]:
    """`first`, and after a heading as much of its section as fits."""
    blocks, size = [first], 0
    for block in article.blocks[article.blocks.index(first) + 1 :] if first.kind == "heading" else []:
        size += estimate_tokens(block.text)
        is_next_section = block.kind == "heading" and block.level <= first.level
        if is_next_section or (size > _SECTION_TOKENS and len(blocks) > 1):
            break
        blocks.append(block)
    return blocks
