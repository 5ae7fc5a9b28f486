"""Summaries in which every sentence is checked against the post and linked to its passage."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reread.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    """Names load on first use, so that `reread --help` need not wait a second for LangGraph."""
    if name == "__all__" or (not name.startswith("_") and name in __dir__()):
        return getattr(import_module("reread.api"), name)
    raise AttributeError(f"module 'reread' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(import_module("reread.api").__all__)
