from dataclasses import FrozenInstanceError

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from langgraph.types import Command
from pydantic import BaseModel

import reread
from reread import workflows
from reread.graphs.runtime import report
from reread.graphs.values import Usage, UsageEvent
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH, article, prose
from tests.runs import open_run

THREAD = {"configurable": {"thread_id": "1"}}


def test_a_run_is_frozen_and_a_nested_one_leaves_it_as_it_was():
    run = open_run(model=Scripted(reply=""), words=50)
    with pytest.raises(FrozenInstanceError):
        run.subject = "A post"
    inner = run.nested({"depth": "quick"}, subject="A post")
    assert (inner.options.words, inner.options.depth, run.options.depth) == (50, "quick", "standard")
    assert (inner.model, inner.journal) == (run.model, run.journal)


def test_a_digest_keeps_a_language_that_no_request_could_name():
    posts = [article(prose(12, seed), title=f"Post {seed}", language="cs") for seed in (1, 2)]
    arrangement = {"same": [], "conflicts": [], "overview": [], "own": []}
    model = Scripted(reply=lambda prompt: arrangement if "<sentences>" in prompt else Faithful()(prompt))
    digest = reread.digest(posts, model=model)
    assert (digest.language, digest.shortfalls) == ("cs", [])


@pytest.mark.parametrize("name", workflows.__all__)
def test_the_facts_are_no_part_of_a_public_input(name):
    graph = getattr(workflows, name)
    assert not {"ledger", "asked_language"} & {*graph.builder.input_schema.__annotations__}
    assert "ledger" not in str(graph.get_input_jsonschema())


@pytest.mark.filterwarnings("ignore:.*beta")
def test_a_graph_serves_as_a_tool():
    tool = workflows.summarizer.as_tool(name="summarize", description="Summarize a post.")
    assert tool.invoke({"url": ENGLISH})["final_doc"] == reread.summarize(ENGLISH).markdown


def test_a_graph_and_the_functions_serve_in_a_graph_that_has_a_ledger_of_its_own():
    class Books(BaseModel):
        url: str
        ledger: list[str]
        final_doc: str = ""

    def verify(state):
        return {"ledger": [*state.ledger, reread.check(state.final_doc, state.url).claims[0].verdict]}

    graph = StateGraph(Books).add_sequence([("summarize", workflows.summarizer), ("verify", verify)])
    books = graph.set_entry_point("summarize").compile(InMemorySaver())
    assert books.invoke({"url": ENGLISH, "ledger": ["mine"]}, THREAD)["ledger"] == ["mine", "supported"]


def test_a_request_cannot_bring_facts_of_its_own():
    entry = {"journal": "x", "seconds": 1, "event": {"kind": "warning", "message": "Made up."}}
    request = {"url": ENGLISH, "ledger": {"x": entry}, "asked_language": "ko"}
    summary = workflows.summarizer.invoke(request)["summary"]
    assert (summary["warnings"], summary["language"]) == ([], "en")


class Request(BaseModel):
    url: str


@pytest.mark.parametrize(
    ("name", "again"),
    [
        ("parent", {"url": ENGLISH}),
        ("summarizer", Request(url=ENGLISH)),
        ("summarizer", Command(update={"url": ENGLISH}, goto="load")),
    ],
)
def test_the_next_request_on_a_thread_has_a_ledger_of_its_own(name, again):
    graph, model = getattr(workflows, name).builder.compile(InMemorySaver()), Scripted(reply=Faithful())
    assert graph.invoke({"url": ENGLISH}, THREAD, context={"model": model, "max_calls": 1})["summary"][
        "shortfalls"
    ]
    summary = graph.invoke(again, THREAD, context={"model": model, "depth": "quick", "max_calls": 1})[
        "summary"
    ]
    assert (summary["usage"]["calls"], summary["shortfalls"]) == (1, [])


def test_a_run_that_failed_on_an_option_resumes_with_another():
    graph = workflows.summarizer.builder.compile(InMemorySaver())
    with pytest.raises(reread.RereadError, match="cannot translate"):
        graph.invoke({"url": ENGLISH}, THREAD, context={"language": "ko"})
    assert graph.invoke(None, THREAD, context={"language": "en"})["summary"]["language"] == "en"


@pytest.mark.parametrize("reply", [Faithful(), "Not a plan."], ids=["planned", "failed"])
def test_a_run_resumed_offline_says_that_no_model_wrote_it(reply):
    graph = workflows.summarizer.builder.compile(InMemorySaver())
    graph.invoke({"url": ENGLISH}, THREAD, context={"model": Scripted(reply=reply), "review_plan": True})
    output = graph.invoke(Command(resume="accept"), THREAD, context={"model": "offline"})
    assert "picked without a model" in output["final_doc"]
    assert output["summary"]["usage"]["calls"] > 0


def test_models_are_named_in_the_order_they_were_tried_whichever_call_ended_first():
    run = open_run(model="ollama:first,ollama:second")
    summary = reread.summarize(ENGLISH)
    with run.journal.recording():
        for name in ("ollama:second", "ollama:first"):
            report(UsageEvent(usage=Usage(models=[name], calls=1)))
        assert run.finish(summary).usage.models == ["ollama:first", "ollama:second"]
