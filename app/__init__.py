"""Summaries in which every sentence is checked against the post and linked to its passage."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reread.api import (
        Answer,
        Article,
        Block,
        Claim,
        Digest,
        Options,
        Preset,
        Report,
        RereadError,
        Solution,
        Step,
        Summary,
        Task,
        ask,
        check,
        digest,
        read,
        solve,
        summarize,
    )  # fmt: skip

__all__ = [
    "Answer", "Article", "Block", "Claim", "Digest", "Options", "Preset", "Report", "RereadError", "Solution",
    "Step", "Summary", "Task", "ask", "check", "digest", "read", "solve", "summarize",
]  # fmt: skip


def __getattr__(name: str) -> object:
    """Names load on first use, so that `reread --help` need not wait a second for LangGraph."""
    if name not in __all__:
        raise AttributeError(f"module 'reread' has no attribute {name!r}")
    return getattr(import_module("reread.api"), name)


def __dir__() -> list[str]:
    return __all__
