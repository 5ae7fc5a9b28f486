"""Searching over outlines, against the plain plan and against asking once for a better one.

Coverage, overlap and balance are the search's own measures in code, so they favour it. The agreement of an
outline's cuts with the author's headings is not among them, though the model does see those headings.
"""

import argparse
from pathlib import Path
from statistics import fmean

from langgraph.graph import START, StateGraph

from benchmarks.data import print_table, rows
from benchmarks.digests import read_page
from reread.graphs.runtime import node, plain
from reread.graphs.search.tasks.outlining import Outlining, Proposal, quality, read_sections
from reread.graphs.summarizer.planning import search_outlines
from reread.graphs.summarizer.state import SummarizerState
from reread.graphs.summarizer.writers import writer_for
from reread.graphs.values import CallFailed, prose_words
from reread.graphs.values.outline import Outline, word_budget
from tests.runs import events, open_run

SEARCH = (
    StateGraph(SummarizerState).add_node(node(search_outlines)).add_edge(START, "search_outlines").compile()
)


def unchanged(article, outline: Outline, run) -> Outline:
    return outline


def refined(article, outline: Outline, run) -> Outline:
    """One call, whose result is taken unjudged if it is an outline at all."""
    task = Outlining((article, outline))
    problem = task.prepare("", run)
    path = [task.step(problem, [], task.given(problem, [])[0])]
    try:
        reply = run.model.structured(
            f"{task.goal(problem)}\n\n{task.ask(problem, path)}", Proposal, limit=1500
        )
        return outline.but(sections=read_sections(task.step(problem, path, reply).state))
    except (CallFailed, ValueError):
        return outline


def searched(article, outline: Outline, run) -> Outline:
    state = SEARCH.invoke(plain({"article": article, "outline": outline}), context=run)
    return Outline.model_validate(state["outline"])


def on_headings(outline: Outline, article) -> float:
    cuts = [article.by_id[section.start].kind == "heading" for section in outline.sections[1:]]
    return fmean(cuts or [0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--set", default="iclr", help="a set of pages")
    parser.add_argument("--count", type=int, default=3, help="its shortest posts of 500 words or more")
    args = parser.parse_args()
    pages = sorted(rows(args.data, f"pages/{args.set}"), key=lambda row: len(row["text"]))
    articles = (read_page(args.data, row) for row in pages)
    methods = {"Plain plan": unchanged, "Refined once": refined, "Search": searched}
    results = {name: [] for name in methods}
    for article, _ in zip(
        (a for a in articles if prose_words(a.body) >= 500), range(args.count), strict=False
    ):
        for name, method in methods.items():
            run = open_run(model=args.model, base_url=args.base_url, depth="deep")
            with run.journal.recording():
                plan = writer_for(run, article, article.language).plan(word_budget(article, None))
                outline = method(article, plan, run)
            calls = events(run).usage.calls + events(run).usage.cache_hits
            results[name].append(
                [*quality(outline, article), on_headings(outline, article), outline != plan, calls]
            )
    header = ["Method", "Coverage", "Overlap", "Balance", "Cuts on headings", "Changed", "Calls"]
    print_table(header, [[name, *map(fmean, zip(*found, strict=True))] for name, found in results.items()])


if __name__ == "__main__":
    main()
