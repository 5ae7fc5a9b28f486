import asyncio
import json
import threading

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from typing_extensions import TypedDict

import reread
from reread.graphs.summarizer.draft import length
from reread.workflows import summarizer
from tests.doubles.gemini import Gemini
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Careless, Faithful, stage
from tests.posts import ENGLISH, KOREAN, long_article

THREAD = {"configurable": {"thread_id": "1"}}


def words_of(output):
    return length(reread.Summary(**output["summary"]).claims)


@pytest.mark.parametrize(("revisions", "calls"), [(0, 3), (1, 4)])
def test_the_published_call_runs_on_the_real_gemini_client(monkeypatch, revisions, calls):
    with Gemini(Careless()) as gemini:
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", gemini.url)
        monkeypatch.setenv("GEMINI_API_KEY", "key")
        output = summarizer.invoke({"url": ENGLISH}, config={"max_revision": revisions, "on_search": False})
    assert len(gemini.requests) == output["summary"]["usage"]["calls"] == calls
    assert output["final_doc"].startswith(f"# {output['title']}\n")
    assert "Written by gemini-3.8-flash." in output["final_doc"]
    assert (len(output["figures"]), len(output["tables"]), len(output["critiques"])) == (1, 1, revisions + 1)
    assert len(output["drafts"]) == len(output["planning_steps"]) + 1
    assert "98,765" in output["drafts"][1]
    assert json.loads(json.dumps(output)) == output


def test_invoke_ainvoke_and_stream_agree():
    expected = summarizer.invoke({"url": KOREAN})["final_doc"]
    assert asyncio.run(summarizer.ainvoke({"url": KOREAN}))["final_doc"] == expected
    assert list(summarizer.stream({"url": KOREAN}))[-1]["assemble"]["final_doc"] == expected


@pytest.mark.parametrize("is_async", [False, True])
def test_parts_run_at_once_beyond_the_default_pool(tmp_path, is_async):
    together = threading.Barrier(10, timeout=20)

    def reply(prompt):
        if stage(prompt) == "write":
            together.wait()
        return Faithful()(prompt)

    (tmp_path / "long.md").write_text(long_article(10).markdown)
    context = {"model": Scripted(reply=reply), "parallel": 10, "concurrency": 10, "context_tokens": 99_999}
    call = summarizer.ainvoke if is_async else summarizer.invoke
    output = call({"url": "long.md"}, context=context)
    assert (asyncio.run(output) if is_async else output)["summary"]["shortfalls"] == []


def test_context_beats_config_beats_the_environment(monkeypatch):
    monkeypatch.setenv("REREAD_WORDS", "40")
    request = {"url": ENGLISH}
    assert words_of(summarizer.invoke(request)) <= 40
    assert 40 < words_of(summarizer.invoke(request, {"configurable": {"words": 90}})) <= 90
    assert words_of(summarizer.invoke(request, {"words": 90}, context=reread.Options(words=200))) > 90


@pytest.mark.parametrize("context", [{"wrods": 50}, {"base_url": "http://127.0.0.1:1"}, {"words": -1}])
def test_a_wrong_context_is_an_error_that_names_it(context):
    with pytest.raises(reread.RereadError, match=next(iter(context))):
        summarizer.invoke({"url": ENGLISH}, context=context)


def test_serves_as_a_node_in_a_graph_with_a_context_of_its_own():
    class State(TypedDict):
        url: str
        summary: dict

    outer = StateGraph(State).add_node("summarize", summarizer).add_edge(START, "summarize").compile()
    assert words_of(outer.invoke({"url": ENGLISH}, context={"words": 40, "user": "someone"})) <= 40


def test_a_thread_used_twice_holds_only_the_second_post():
    graph = summarizer.builder.compile(checkpointer=InMemorySaver())
    graph.invoke({"url": ENGLISH}, THREAD)
    assert graph.invoke({"url": KOREAN}, THREAD)["final_doc"] == reread.summarize(KOREAN).markdown


@pytest.mark.parametrize("served", [{"assistant_id": "a"}, {"graph_id": "g"}])
def test_a_server_request_cannot_read_a_file(tmp_path, served):
    (tmp_path / "own.md").write_text(long_article(2).markdown)
    assert summarizer.invoke({"url": "own.md"})["title"] == "A post"
    with pytest.raises(reread.RereadError, match="REREAD_ALLOW_LOCAL"):
        summarizer.invoke({"url": "own.md"}, {"configurable": served})


def test_a_resumed_run_still_knows_who_wrote_and_what_went_wrong():
    graph = summarizer.builder.compile(checkpointer=InMemorySaver(), interrupt_before=["assemble"])
    context = {"model": Scripted(reply=Faithful()), "max_calls": 2}
    graph.invoke({"url": ENGLISH}, THREAD, context=context)
    output = graph.invoke(None, THREAD, context=context)
    assert "Written by" in output["final_doc"]
    assert "--max-calls 2" in output["summary"]["shortfalls"][0]


class TestReview:
    @pytest.fixture
    def paused(self):
        graph = summarizer.builder.compile(checkpointer=InMemorySaver())
        output = graph.invoke({"url": ENGLISH}, THREAD, context={"review_plan": True})
        assert "final_doc" not in output
        return graph, output["__interrupt__"][0].value

    def test_accept(self, paused):
        output = paused[0].invoke(Command(resume="accept"), THREAD)
        assert output["final_doc"] == reread.summarize(ENGLISH).markdown

    def test_a_bad_edit_is_asked_again_and_a_good_one_is_used(self, paused):
        graph, asked = paused
        again = graph.invoke(Command(resume=[{"heading": "X", "start": "b999"}]), THREAD)
        assert "b999" in again["__interrupt__"][0].value["problem"]
        edited = [
            {**asked["sections"][0], "heading": "Trouble"},
            {**asked["sections"][3], "heading": "Cures"},
        ]
        output = graph.invoke(Command(resume=edited), THREAD)
        assert [section["heading"] for section in output["summary"]["sections"]] == ["Trouble", "Cures"]
