"""The ReAct agent: it thinks, acts and observes until it can answer."""

from reread.graphs.agent.graph import agent
from reread.graphs.agent.state import AgentInput, AgentOutput

__all__ = ["AgentInput", "AgentOutput", "agent"]
