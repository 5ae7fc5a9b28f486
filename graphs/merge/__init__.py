"""The Graph of Thoughts, and the digest of several posts that it makes."""

from reread.graphs.merge.graph import merge

__all__ = ["merge"]
