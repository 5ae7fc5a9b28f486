"""The paper's Lookup: each use gives the next sentence that has a keyword, like Find in a browser."""

from collections.abc import Sequence

from reread.graphs.text import terms
from reread.graphs.values import AgentStep


def unquoted(text: str) -> str:
    """Models often put quotation marks around a tool's input."""
    text = text.strip()
    is_quoted = len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”", "``")
    return text[1:-1].strip() if is_quoted else text


def next_match(
    keyword: str, sentences: Sequence[str], steps: Sequence[AgentStep], tool: str
) -> tuple[str, int | None]:
    """A label and the position of the next match, after those that `tool` gave in `steps`."""
    wanted = unquoted(keyword).casefold()
    matches = [n for n, sentence in enumerate(sentences) if wanted and wanted in sentence.casefold()]
    if not matches and (stems := set(terms(wanted))):
        matches = [n for n, sentence in enumerate(sentences) if stems <= set(terms(sentence))]
    shown = sum(
        step.tool == tool and not step.failed and unquoted(step.input).casefold() == wanted for step in steps
    )
    if shown >= len(matches):
        return "No more results." if matches else "No results.", None
    return f"(Result {shown + 1} / {len(matches)})", matches[shown]
