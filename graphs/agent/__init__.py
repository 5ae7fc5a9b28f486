"""The ReAct agent: it thinks, acts and observes until it can answer."""

from reread.graphs.agent.graph import agent

__all__ = ["agent"]
