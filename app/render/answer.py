"""An answer as Markdown: its sentences with their citations, then the sources."""

from reread.graphs.answer import Answer
from reread.render.text import escape


def render_answer(answer: Answer) -> str:
    return escape(answer.text)
