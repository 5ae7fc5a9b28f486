"""A tree or graph of thoughts, drawn for a terminal or as Mermaid."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from reread.graphs.text import one_line
from reread.graphs.values import Thought, lineage

_WIDTH = 70
_MARKS = {"kept": "+", "open": "?", "outranked": "-", "pruned": "x", "invalid": "!", "repeated": "="}
_LEGEND = "* best path   + kept   - outranked   x pruned   ! invalid   = repeated"


def render_tree(thoughts: Sequence[Thought], best: int) -> str:
    """A section of Markdown. Where thoughts have several parents, each line names them."""
    path = {thought.id for thought in lineage(thoughts, best)}
    children = defaultdict(list)
    for thought in thoughts:
        for parent in thought.parents:
            children[parent].append(thought)

    def line(thought: Thought) -> str:
        return f"{'*' if thought.id in path else _MARKS[thought.status]} {_label(thought)}"

    def branches(parent: Thought, indent: str) -> Iterator[str]:
        for child in children[parent.id]:
            is_last = child is children[parent.id][-1]
            yield f"{indent}{'└─' if is_last else '├─'} {line(child)}"
            yield from branches(child, indent + ("   " if is_last else "│  "))

    if sum(not thought.parents for thought in thoughts) == 1:
        lines = [line(thoughts[0]), *branches(thoughts[0], "")]
    else:
        origins = [f"  ← {', '.join(f'#{n}' for n in t.parents)}" if t.parents else "" for t in thoughts]
        lines = [f"{f'#{t.id}':>4} {line(t)}{origins[t.id]}" for t in thoughts]
    # No line starts with backticks, so none can close the fence.
    return "\n".join(["## Thoughts", "", "```text", *lines, "", _LEGEND, "```", ""])


def render_mermaid(thoughts: Sequence[Thought], best: int) -> str:
    """A flowchart with the best path in bold, and the branches that were cut dotted."""
    path = {thought.id for thought in lineage(thoughts, best)}
    lines = ["flowchart LR"]
    for thought in thoughts:
        label = re.sub(
            r"[^\w ,.:/()=+…-]|_|^[-+]|^\d(?=[.)] )", lambda sign: f"#{ord(sign[0])};", _label(thought)
        )
        kind, arrow = ("best", "==>") if thought.id in path else ("kept", "-->")
        if thought.id not in path and thought.status != "kept":
            kind, arrow = "cut", f"-. {thought.status} .->"
        lines.append(f'  t{thought.id}["{label or "(empty)"}"]:::{kind}')
        lines += [f"  t{parent} {arrow} t{thought.id}" for parent in thought.parents]
    styles = ["best stroke-width:3px", "kept stroke-width:1px", "cut stroke-dasharray:4,color:#888"]
    return "\n".join([*lines, *(f"  classDef {style}" for style in styles), ""])


def _label(thought: Thought) -> str:
    score = "" if thought.score is None else f"  [{round(thought.score, 3):g}]"
    return _clipped(thought.text) + score + (f"  ({_clipped(thought.note)})" if thought.note else "")


def _clipped(text: str) -> str:
    text = one_line(text)
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
