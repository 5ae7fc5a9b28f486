"""Searching the web with Tavily, and reading the pages that it or the model names."""

import re
from functools import cache, partial

from langchain_core.tools import BaseTool, tool

from reread.environment import Environment
from reread.graphs.agent.calls import Observation
from reread.graphs.agent.passages import best_blocks, best_stretch
from reread.graphs.runtime import Options, report_warning
from reread.graphs.text import clip
from reread.graphs.values import RereadError, Source
from reread.prompts import prompt
from reread.sources import read_source
from reread.sources.tavily import Tavily
from reread.tools.lookup import unquoted

_RESULTS = 4
_RESULT_TOKENS = 300
_KEYLESS = "Tavily was used without a key, which it allows for a few searches. Set TAVILY_API_KEY for more."
_ADDRESS = re.compile(r"(?is)[<\"']?(https?://[^\s<>\"]+?)[>\"',]*(?:\s+(.*))?")


class Web:
    def __init__(self, options: Options, environment: Environment) -> None:
        self._tavily = Tavily(environment)
        # A repeated action costs no second credit or download.
        self._search = cache(partial(self._tavily.search, limit=_RESULTS))
        # A loader is the user's choice for their own source, and would not keep to public addresses.
        plain = environment.model_copy(update={"loader": None})
        self._read = cache(partial(read_source, options=options, environment=plain, trusted=False))

    def search_tool(self) -> BaseTool:
        @tool("SearchWeb")
        def search(query: str) -> Observation:
            """Search the web, and give the title, address and an excerpt of each result."""
            if not unquoted(query):
                raise RereadError("The query is empty.")
            if self._tavily.keyless:
                report_warning(_KEYLESS)
            sources = [
                Source(title=found.title, url=found.url, text=best_stretch(found.text, query, _RESULT_TOKENS))
                for found in self._search(unquoted(query))
                if found.text.strip()
            ]
            return Observation(text="\n".join(map(_shown, sources)) or "No results.", sources=sources)

        search.metadata = {"example": prompt("agent/example_web")}
        return search

    def page_tool(self, question: str) -> BaseTool:
        @tool("ReadPage")
        def read(url: str) -> Observation:
            """Read the passages of a web page that bear on the question, or on keywords put after the URL."""
            if not (parts := _ADDRESS.fullmatch(url.strip())):
                raise RereadError("That is not an http or https address.")
            page, query = self._read(parts[1]), parts[2] or question
            opening = [block for block in page.body if block.is_prose]
            blocks = [*best_blocks([page], query, _RESULTS), *opening[:_RESULTS]]
            chosen = sorted(list(dict.fromkeys(map(page.blocks.index, blocks)))[: _RESULTS + 1])
            text = "\n".join(best_stretch(page.blocks[n].text, query, _RESULT_TOKENS) for n in chosen)
            source = Source(title=page.title, url=page.url or parts[1], text=text)
            return Observation(text="\n".join([_shown(source), *page.warnings]), sources=[source])

        return read


def _shown(source: Source) -> str:
    return f"{clip(source.title, 50)} ({source.url}): {source.text}"
