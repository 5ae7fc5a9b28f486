import asyncio
import json
from dataclasses import replace

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt

from reread import workflows
from reread.graphs.agent import agent
from reread.graphs.values import RereadError, SettingError
from tests.doubles.critic import opinions
from tests.doubles.scripted import Scripted
from tests.runs import events, open_run

THREAD = {"configurable": {"thread_id": "1"}}


@pytest.fixture
def threaded():
    return agent.builder.compile(checkpointer=InMemorySaver())


def test_the_loop_is_drawn():
    edges = {(edge.source, edge.target): edge.conditional for edge in agent.get_graph().edges}
    assert (edges["think", "act"], edges["act", "observe"], edges["observe", "think"]) == (True, False, True)


@pytest.mark.parametrize("question", ["", " \n", None])
def test_an_empty_question_is_refused(question):
    with pytest.raises(SettingError, match="question"):
        agent.invoke({"question": question}, context=open_run())


def test_steps_are_reported_under_asyncio(post):
    run = open_run(model=Scripted(reply=["Thought: Look.\nAction: Read[b3]", "Finish[a hovercraft]"]))
    asyncio.run(agent.ainvoke({"question": "What runs in winter?", "article": post}, context=run))
    assert [event.message for event in events(run).of("stage")] == [
        "Thought 1: Look.",
        "Action 1: Read[b3]",
        f"Observation 1: [b3] {post.blocks[2].text}",
        "Action 2: Finish[a hovercraft]",
    ]


def test_a_follow_up_keeps_the_post_and_the_exchange_and_nothing_else(post, tmp_path):
    model = Scripted(
        reply=["Lookup[ferry]", "Finish[at 7]", opinions, "Lookup[ferry]", "Finish[40 minutes]", opinions]
    )
    threaded = workflows.agent.builder.compile(checkpointer=InMemorySaver())
    (file := tmp_path / "ferry.md").write_text(post.markdown)
    threaded.invoke(
        {"question": "When does it leave?", "source": str(file)}, THREAD, context={"model": model}
    )
    file.unlink()
    state = threaded.invoke({"question": "And for how long?"}, THREAD, context={"model": model})
    assert "Q: When does it leave?\nA: at 7" in model.prompts[3]
    assert "When does it leave?\nIts answer: at 7\nAnd for how long?" in model.prompts[5]
    assert [(step["turn"], step["repeated"]) for step in state["answer"]["steps"]] == [(1, False), (2, False)]
    assert state["answer"]["steps"][0]["observation"].startswith("(Result 1 / 2)")
    assert state.keys() == {"answer", "final_doc", "article"}
    json.dumps(threaded.get_state(THREAD).values)


def test_a_new_source_replaces_the_post_and_a_bad_one_is_forgotten(threaded, post):
    def read(source):
        if source == "missing":
            raise RereadError("No such file.")
        return post.but(title=source)

    def title(**request):
        run = replace(open_run(), read=read)
        return threaded.invoke({"question": "Dogs?", **request}, THREAD, context=run)["article"]["title"]

    assert title(source="unread", article=post) == post.title
    assert title(source="second") == "second"
    with pytest.raises(RereadError):
        title(source="missing")
    assert title() == "second"


def test_a_tool_may_ask_a_person_and_the_run_resumes_where_it_was(threaded, wiki):
    @tool
    def confirm(what: str) -> str:
        """Ask a person."""
        return interrupt(what)

    actions = [("Search", "title", "Danube"), ("Lookup", "keyword", "barges"), ("confirm", "what", "Go on?")]
    calls = [{"name": name, "args": {key: value}, "id": name} for name, key, value in actions]
    model = Scripted(
        reply=[AIMessage("", tool_calls=calls), "Lookup[barges]", "Barges are slow."], tools=True
    )
    paused = threaded.invoke({"question": "Barges?"}, THREAD, context=open_run(model=model, tools=[confirm]))
    assert paused["__interrupt__"][0].value == "Go on?"
    state = threaded.invoke(Command(resume="Yes."), THREAD, context=open_run(model=model, tools=[confirm]))
    observations = [step["observation"] for step in state["answer"]["steps"]]
    assert observations[1:4] == ["(Result 1 / 2) Barges use it.", "Yes.", "(Result 2 / 2) Barges are slow."]
