"""Any result as Markdown."""

from reread.graphs.values import Answer, Digest, Report, Result, Solution, Summary
from reread.render.answer import render_answer
from reread.render.digest import render_digest
from reread.render.report import render_report
from reread.render.solution import render_solution
from reread.render.summary import render_summary


def render_markdown(result: Result, citations: bool) -> str:
    match result:
        case Summary():
            return render_summary(result, citations)
        case Report():
            return render_report(result)
        case Answer():
            return render_answer(result, citations)
        case Solution():
            return render_solution(result)
        case Digest():
            return render_digest(result, citations)
    raise TypeError(f"{type(result).__name__} has no Markdown form")
