"""The agent at work inside the summarizer: looking up what the critic asked about."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from reread.graphs.agent.calls import perform
from reread.graphs.agent.checks import AnswerChecker
from reread.graphs.agent.conclusion import broken_tools
from reread.graphs.agent.graph import agent
from reread.graphs.agent.parser import FINISH, Action
from reread.graphs.agent.passages import best_sentence
from reread.graphs.runtime import Facts, Run, report_stage
from reread.graphs.text import clip
from reread.graphs.values import Answer, RereadError, Source, WebResult
from reread.prompts import prompt

_QUOTE_TOKENS = 150


class Queries(Facts):
    queries: list[str]
    search_calls: int
    """The most model calls to spend. With none, the queries are searched for as they are."""


class Background(TypedDict):
    background: list[WebResult]


def research(state: Queries, run: Run) -> Background:
    """Background from the web, on what the critic asked about. A failed search spoils nothing."""
    queries = list(dict.fromkeys(filter(None, map(str.strip, state["queries"]))))
    answer = None
    if queries and run.model and state["search_calls"] > 0:
        options = {"method": "react", "max_steps": state["search_calls"], "language": None}
        question = prompt("summarizer/research", queries=queries)
        try:
            output = agent.invoke(
                {"question": question}, context=run.nested(options, tools=run.tools.search_only())
            )
            answer = Answer.model_validate(output["answer"])
        except RereadError as error:
            run.warn(f"The web search went on without the model. {error}")
    if answer and answer.sources:
        for error_text in broken_tools(answer.steps):
            run.warn(error_text)
        results = _from_answer(answer)
    else:
        results = [result for query in queries for result in _from_search(query, run)]
    return {"background": list(dict.fromkeys(results))}


def _from_answer(answer: Answer) -> list[WebResult]:
    """Each supported sentence whose figures and names are on one page, or else a quote from each search."""
    pages = {source.id: source for source in answer.sources}
    results = []
    for claim in (claim for claim in answer.claims if claim.verdict == "supported"):
        for page in (pages[id_] for id_ in claim.evidence[:1]):
            if AnswerChecker(claim.text, [page]).check(claim.text).verdict != "unsupported":
                results.append(WebResult(title=page.title, url=page.url, text=claim.text))
    saw_nothing_useful = not answer.text and answer.steps[-1].tool == FINISH
    if results or saw_nothing_useful:
        return results
    return [
        each for step in answer.steps for each in _quote([pages[id_] for id_ in step.sources], step.input)
    ]


def _from_search(query: str, run: Run) -> list[WebResult]:
    report_stage("search", f"Searching the web for {query}")
    tools = run.tools.search_only().tools(query, {}, [])
    observation = perform(Action(tool=tools[0].name, input=query), tools)
    if observation.failed:
        run.warn(observation.text)
    return _quote(observation.sources, query)


def _quote(results: Sequence[Source], query: str) -> list[WebResult]:
    """The best sentence of the first result, if there is a result."""
    return [
        WebResult(title=page.title, url=page.url, text=clip(best_sentence(page.text, query), _QUOTE_TOKENS))
        for page in results[:1]
    ]
