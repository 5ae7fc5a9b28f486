"""A solution as Markdown: the answer, how far it can be trusted, and the steps that led to it."""

import re

from reread.graphs.values import Solution
from reread.render.text import escape

_VERDICTS = {
    "solved": "**Solved.** The answer passed the task's check.",
    "unverified": "**Unverified.** This is the model's answer; no check can confirm it.",
    "unsolved": "**Unsolved.** No acceptable answer was found.",
}


def render_solution(solution: Solution) -> str:
    best = solution.thoughts[solution.best]
    blocks = [_lines(solution.answer or ""), _VERDICTS[solution.status]]
    if steps := [step for step in solution.steps if step != solution.answer]:
        blocks.append("## Steps" if solution.answer is not None else "## The attempt that came furthest")
        blocks.append("\n".join(f"{number}. {_line(step)}" for number, step in enumerate(steps, 1)))
    if best.status == "invalid":
        answer = "" if best.answer == best.text else f": {_line(best.answer or '')}"
        blocks.append(f"Its answer fails the check{answer or '.'}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _lines(text: str) -> str:
    """A passage keeps its paragraphs, and a grid its rows."""
    paragraphs = [paragraph.splitlines() for paragraph in re.split(r"\n\s*\n", text.strip())]
    return "\n\n".join("  \n".join(map(_line, lines)) for lines in paragraphs)


def _line(text: str) -> str:
    """A star between spaces starts no emphasis, so arithmetic can stay as it was written."""
    return escape(text).replace(" \\* ", " * ")
