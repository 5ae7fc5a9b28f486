"""Tools over the posts that the question is about. They reach no network."""

import re
from collections.abc import Sequence

from langchain_core.tools import BaseTool, tool

from reread.graphs.agent.calls import Observation
from reread.graphs.agent.passages import best_stretch
from reread.graphs.agent.posts import Posts
from reread.graphs.text import clip, estimate_tokens, one_line, split_sentences
from reread.graphs.values import AgentStep, Article, Block, RereadError, post_of
from reread.prompts import prompt
from reread.tools.lookup import next_match

_RESULTS, _RESULTS_OF_SEVERAL = 4, 6
_RESULT_TOKENS = 300
_SECTION_TOKENS = 1500
_KEY = re.compile(r"(?i)\W*((?:p|lib)\d+)")


def post_tools(posts: Posts, steps: Sequence[AgentStep], suffix: str) -> list[BaseTool]:
    def described(name: str) -> str:
        has_library = posts.library is not None
        return prompt("agent/post_tools", name, only=posts.only, named=posts.named, library=has_library)

    def showing(passages: Sequence[tuple[Block, str]], label: str = "") -> Observation:
        lines = []
        for key in dict.fromkeys(post_of(block.id) for block, _ in passages):
            lines += [f"[{key}] Title: {clip(one_line(posts.article(key).title), 40)}"] if key else []
            lines += [f"[{block.id}] {passage}" for block, passage in passages if post_of(block.id) == key]
        sources = [posts.source(block) for block, _ in passages]
        return Observation(text=" ".join([label, "\n".join(lines)]).strip(), sources=sources)

    @tool(f"Search{suffix}", description=described("search"))
    def search(query: str) -> Observation:
        within = posts
        if (start := _KEY.match(query)) and (key := start[1].lower()) in posts.named:
            within, query = Posts({key: posts.named[key]}), query[start.end() :]
        if blocks := within.search(query, _RESULTS if posts.only else _RESULTS_OF_SEVERAL):
            return showing([(block, best_stretch(block.text, query, _RESULT_TOKENS)) for block in blocks])
        if posts.only:
            return Observation(text=f"Nothing in the post matches. Its language is {posts.only.language!r}.")
        return Observation(text="Nothing matches. Try other keywords, or those of another language.")

    @tool(f"Read{suffix}", description=described("read"))
    def read(block: str) -> Observation:
        start = None if posts.only else _KEY.match(block)
        key, rest = (start[1].lower(), block[start.end() :]) if start else ("", block)
        article, number = posts.article(key), re.search(r"\d+", rest)
        if not (first := article.by_id.get(f"{key}b{number[0] if number else 0}")):
            raise RereadError(f"There is no such block. The ids run from {key}b1 to {article.blocks[-1].id}.")
        return showing([(each, each.text or f"({each.kind})") for each in _section(article, first)])

    @tool(f"Lookup{suffix}", description=described("lookup"))
    def lookup(keyword: str) -> Observation:
        blocks = [block for article in posts.named.values() for block in article.blocks]
        found = [(block, sentence) for block in blocks for sentence in split_sentences(block.text)]
        label, position = next_match(keyword, [sentence for _, sentence in found], steps, lookup.name)
        return showing([] if position is None else [found[position]], label)

    key = "" if posts.only else "p2" if posts.named else "lib4"
    search.metadata = {"example": prompt("agent/example_post", search=search.name, read=read.name, key=key)}
    return [search, read, lookup] if posts.named else [search, read]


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
