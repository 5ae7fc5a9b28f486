"""The agent's tools, and which of them a question gets."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from langchain_core.tools import BaseTool

from reread.environment import Environment
from reread.graphs.agent.posts import Posts
from reread.graphs.runtime import Options, Shelf
from reread.graphs.text import detect_language
from reread.graphs.values import AgentStep, Article, SettingError

if TYPE_CHECKING:
    from reread.tools.web import Web
    from reread.tools.wikipedia import Wikipedia


@dataclass
class BuiltInToolbox:
    """Every run has one and few use it, so each tool is imported when it is first needed."""

    options: Options
    environment: Environment
    open_library: Callable[[], Shelf]
    extra: Sequence[BaseTool] = ()
    only_searches: bool = False

    def tools(
        self, question: str, posts: Mapping[str, Article], steps: Sequence[AgentStep]
    ) -> list[BaseTool]:
        from reread.tools.calculator import calculator
        from reread.tools.post import post_tools

        if self.only_searches:
            return [self._web.search_tool()]
        taken = {tool.name.casefold() for tool in self.extra}
        # The paper's short names go to the main source, unless a tool of the user's has one of them.
        is_crowded = bool(taken & {"search", "read", "lookup"})
        at_hand = Posts(posts, self.library)
        tools = post_tools(at_hand, steps, "Post" if is_crowded else "") if at_hand else []
        if self.options.web or not at_hand:
            language = detect_language(question, self.options.language or "en")
            tools += self._wikipedia.tools(language, steps, "Wikipedia" if at_hand or is_crowded else "")
        if self.options.web:
            tools += [self._web.search_tool(), self._web.page_tool(question)]
        return [*(tool for tool in [*tools, calculator] if tool.name.casefold() not in taken), *self.extra]

    def search_only(self) -> BuiltInToolbox:
        return replace(self, only_searches=True)

    @cached_property
    def library(self) -> Shelf | None:
        return self.open_library() if self.options.library and not self.only_searches else None

    @cached_property
    def _wikipedia(self) -> Wikipedia:
        from reread.tools.wikipedia import Wikipedia

        return Wikipedia(self.environment)

    @cached_property
    def _web(self) -> Web:
        from reread.tools.web import Web

        return Web(self.options, self.environment)


def open_toolbox(
    options: Options,
    environment: Environment,
    open_library: Callable[[], Shelf],
    extra: Sequence[BaseTool] = (),
) -> BuiltInToolbox:
    """The tools of one run. `extra` are the user's own."""
    if not isinstance(extra, Sequence) or not all(isinstance(tool, BaseTool) for tool in extra):
        raise SettingError("tools must be a list of LangChain tools. Decorate a function with @tool.")
    names = [tool.name for tool in extra]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise SettingError(f"Two tools are called {twice!r}. Give each its own name.")
    return BuiltInToolbox(options, environment, open_library, extra)
