"""The Tree of Thoughts: a search over the steps that a model proposes."""

from reread.graphs.search.graph import search

__all__ = ["search"]
