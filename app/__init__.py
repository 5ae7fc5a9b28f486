"""Summaries in which every sentence is checked against the post and linked to its passage."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reread.api import ask, check, digest, read, solve, summarize
    from reread.graphs.answer import Answer
    from reread.graphs.article import Article, Block
    from reread.graphs.errors import RereadError
    from reread.graphs.options import Options
    from reread.graphs.summary import Claim, Report, Summary

__all__ = [
    "Answer", "Article", "Block", "Claim", "Options", "Report", "RereadError", "Summary",
    "ask", "check", "digest", "read", "solve", "summarize",
]  # fmt: skip

_HOMES = {
    "Answer": "graphs.answer",
    "Article": "graphs.article",
    "Block": "graphs.article",
    "Claim": "graphs.summary",
    "Options": "graphs.options",
    "Report": "graphs.summary",
    "RereadError": "graphs.errors",
    "Summary": "graphs.summary",
}


def __getattr__(name: str) -> object:
    """Names load on first use, so that `reread --help` need not wait a second for LangGraph."""
    if name not in __all__:
        raise AttributeError(f"module 'reread' has no attribute {name!r}")
    return getattr(import_module(f"reread.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
