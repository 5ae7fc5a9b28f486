"""Draws the compiled graphs. `python docs/diagrams.py` rewrites diagrams.md."""

from pathlib import Path

from reread.service.execution import Graph
from reread.workflows import parent

PAGE = Path(__file__).with_suffix(".md")
_INTRODUCTION = """\
# Diagrams

`python docs/diagrams.py` draws these from the compiled graphs. A dotted arrow is a choice or a fan-out. A box
with double sides runs another graph, which has its own diagram below.
"""


def page(root: Graph) -> str:
    graphs = {graph.name: graph for _, graph in [("", root), *root.get_subgraphs(recurse=True)]}
    return "\n".join([_INTRODUCTION, *(f"## {name}\n\n{_mermaid(graph)}" for name, graph in graphs.items())])


def _mermaid(graph: Graph) -> str:
    drawing, nested = graph.get_graph(), {node: inner.name for node, inner in graph.get_subgraphs()}

    def box(node: str) -> str:
        if node in nested:
            label = node if nested[node] == node else f"{node}: {nested[node]}"
            return f'{node}[["{label}"]]'
        return f'{node}(["{node[2:-2]}"])' if node.startswith("__") else f'{node}["{node}"]'

    arrows = [
        f"{edge.source} {'-.->' if edge.conditional else '-->'} {edge.target}" for edge in drawing.edges
    ]
    lines = "".join(f"    {line}\n" for line in [*map(box, drawing.nodes), *arrows])
    return f"```mermaid\nflowchart LR\n{lines}```\n"


if __name__ == "__main__":
    PAGE.write_text(page(parent), encoding="utf-8", newline="\n")
