"""The graph that routes a request to one of the others."""

from reread.graphs.parent.graph import parent

__all__ = ["parent"]
