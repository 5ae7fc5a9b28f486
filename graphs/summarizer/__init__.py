"""The plan-execute-reflect summarizer."""

from reread.graphs.summarizer.graph import summarizer

__all__ = ["summarizer"]
