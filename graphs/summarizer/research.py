"""The agent at work inside the summarizer: looking up what the critic asked about."""

from collections.abc import Sequence
from dataclasses import replace

from typing_extensions import TypedDict

from reread.graphs.agent.calls import perform
from reread.graphs.agent.conclusion import broken_tools, source_checker
from reread.graphs.agent.graph import agent
from reread.graphs.agent.parser import FINISH, Action
from reread.graphs.agent.passages import best_sentence
from reread.graphs.runtime import Run, progress
from reread.graphs.text import clip
from reread.graphs.values import Answer, RereadError, Source, WebResult
from reread.prompts import prompt

_QUOTE_TOKENS = 150


class Queries(TypedDict):
    queries: list[str]
    search_calls: int
    """The most model calls to spend. With none, the queries are searched for as they are."""


def research(state: Queries, run: Run) -> dict[str, list[WebResult]]:
    """Background from the web. A failed search leaves a warning and spoils nothing."""
    queries = list(dict.fromkeys(filter(None, map(str.strip, state["queries"]))))
    answer = None
    if queries and run.model and state["search_calls"] > 0:
        # It shares the run's model and budget, but an answer not found is no shortfall of the summary.
        side_run = replace(
            run,
            options=run.options.but(method="react", max_steps=state["search_calls"], language=None),
            tools=run.tools.search_only(),
            failure=lambda: None,
            shortfalls=[],
        )
        try:
            question = prompt("agent_research", queries="\n".join(queries))
            answer = Answer.model_validate(agent.invoke({"question": question}, context=side_run)["answer"])
        except RereadError as error:
            run.warnings.append(f"The web search went on without the model. {error}")
    if answer and answer.sources:
        run.warnings += broken_tools(answer.steps)
        findings = _from_answer(answer, run)
    else:
        findings = [finding for query in queries for finding in _from_search(query, run)]
    run.warnings += run.tools.warnings
    return {"background": list({(each.url, each.text): each for each in findings}.values())}


def _from_answer(answer: Answer, run: Run) -> list[WebResult]:
    """Each sentence that one page supports alone, or else a quote from each search."""
    pages = {source.id: source for source in answer.sources}
    findings = []
    for claim in answer.claims:
        for page in (pages[id_] for id_ in claim.evidence[:1]):
            if source_checker([page], claim.text, run.judge).check(claim.text).verdict == "supported":
                findings.append(WebResult(title=page.title, url=page.url, text=claim.text))
    saw_nothing_useful = not answer.text and answer.steps[-1].tool == FINISH
    if findings or saw_nothing_useful:
        return findings
    return [
        each for step in answer.steps for each in _quote([pages[id_] for id_ in step.sources], step.input)
    ]


def _from_search(query: str, run: Run) -> list[WebResult]:
    progress(f"Searching the web for {query}")
    tools = run.tools.search_only().tools(query, None, [])
    observation = perform(Action(tool=tools[0].name, input=query), tools)
    if observation.failed:
        run.warnings.append(observation.text)
    return _quote(observation.sources, query)


def _quote(results: Sequence[Source], query: str) -> list[WebResult]:
    """The best sentence of the first result, if there is a result."""
    return [
        WebResult(title=page.title, url=page.url, text=clip(best_sentence(page.text, query), _QUOTE_TOKENS))
        for page in results[:1]
    ]
