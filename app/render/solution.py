"""A solution as Markdown: the answer, how far it can be trusted, and the steps that led to it."""

import re

from reread.graphs.text import detect_language
from reread.graphs.values import Solution
from reread.render.wording import labels


def render_solution(solution: Solution) -> str:
    from reread.render.markdown import harmless, listed  # a summary need not wait for the parser to load

    # Only Korean has labels of its own, and telling other languages apart takes a second.
    language = detect_language(solution.problem) if re.search("[가-힣]", solution.problem) else "en"
    say, best = labels(language, "solution"), solution.thoughts[solution.best]
    blocks = [harmless(solution.answer or ""), say[solution.status]]
    if steps := [harmless(step) for step in solution.steps if step != solution.answer]:
        blocks += [f"## {say['attempt' if solution.answer is None else 'steps']}", listed(steps, start=1)]
    if best.status == "invalid":
        blocks += [say["refused"], "" if best.answer == best.text else harmless(best.answer or "")]
    return "\n\n".join(filter(None, blocks)) + "\n"
