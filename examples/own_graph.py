"""Use the summarizer as a node in a graph of your own: python examples/own_graph.py URL"""

import sys

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from reread.workflows import summarizer


class Newsletter(TypedDict):
    url: str  # the summarizer reads this,
    title: str  # writes these two,
    final_doc: str
    email: str  # and leaves the rest alone


def compose(state: Newsletter) -> dict[str, str]:
    return {"email": f"Subject: Worth reading: {state['title']}\n\n{state['final_doc']}"}


newsletter = (
    StateGraph(Newsletter)
    .add_node("summarize", summarizer)
    .add_node(compose)
    .add_edge(START, "summarize")
    .add_edge("summarize", "compose")
    .compile()
)

url = sys.argv[1] if len(sys.argv) > 1 else "examples/retries.md"
print(newsletter.invoke({"url": url}, context={"words": 80, "citations": False})["email"])
