import pytest
from langgraph.checkpoint.memory import InMemorySaver

import reread
from reread.graphs.parent.mentions import is_source, split_sources
from reread.graphs.parent.request import Request
from reread.graphs.parent.routing import decide
from reread.graphs.parent.thread import Thread
from reread.workflows import parent
from tests.doubles.scripted import Scripted
from tests.doubles.server import Site
from tests.posts import ENGLISH, KOREAN, page

THREAD = {"configurable": {"thread_id": "1"}}
A, B = "https://a.example/x_(y)", "https://b.example/2"


@pytest.mark.parametrize(
    ("text", "mode", "sources"),
    [
        (A, "summarize", [A]),
        (f"Could you summarize this post? ({A})", "summarize", [A]),
        (f"[a post]({A}) 요약해줘", "summarize", [A]),
        (f"Briefly summarize this blog post: {A}", "summarize", [A]),
        (f"{B}를 요약 부탁해", "summarize", [B]),
        ("notes.mdd", "summarize", ["notes.mdd"]),
        (f"Compare {A} {B}", "digest", [A, B]),
        ("What is robots.txt?", "ask", []),
        ("Is Node.js/Deno faster than Go?", "ask", []),
        (f"{A} and {B}", "digest", [A, B]),
        (f"{A} {B} Does jitter help?", "ask", [A, B]),
        (f"Could you compare {A} and {B}?", "digest", [A, B]),
        (f"{A} Is the post in Korean?", "ask", [A]),
        (f"{A} Can I use it?", "ask", [A]),
        (f"{A} in 60 words?", "summarize", [A]),
        (r"""compare "my post.md" with ~/a\ b.pdf""", "digest", ["my post.md", "~/a b.pdf"]),
        (f"What does {A} say about jitter?", "ask", [A]),
        ("What is Node.js", "ask", []),
        ("세종대왕은 언제 태어났나요", "ask", []),
        ("4 9 10 13", "solve", []),
        ("Make 24 from 4, 9, 10 and 13.", "solve", []),
        ("Plan a week of meals for two", "solve", []),
        ("three jugs and eight litres", None, []),
    ],
)
def test_plain_rules_route(text, mode, sources):
    found, rest = split_sources(text)
    request = decide(Request(sources=found, text=rest), Thread())
    assert (request.mode, request.sources) == (mode, sources)


@pytest.mark.parametrize(
    ("argument", "expected"),
    [("my notes.md", True), ("posts/a", True), ("-", True), ("Is it Node.js?", False), ("3/4", False)],
)
def test_tells_a_source_from_other_arguments(argument, expected):
    assert is_source(argument) is expected


def test_a_mistyped_file_is_an_error_and_no_model_hears_of_it():
    model = Scripted(reply=[])
    with pytest.raises(reread.RereadError, match=r"retrys\.md"):
        parent.invoke({"text": "retrys.md"}, context={"model": model})
    assert model.prompts == []


def test_the_model_is_asked_only_when_rules_cannot_tell_and_the_state_says_why():
    model = Scripted(reply=[{"mode": "ask", "reason": "It wants a fact."}, "Answer: Paris"])
    output = parent.invoke({"text": "capital of France"}, context={"model": model, "method": "standard"})
    assert output["request"]["reason"] == "The model chose: It wants a fact."
    assert "Paris" in output["answer"]["text"]


def test_a_language_asked_for_in_words_is_not_ignored():
    with pytest.raises(reread.RereadError, match="cannot translate into Korean"):
        parent.invoke({"text": f"{ENGLISH} 한국어로 요약해줘"})


@pytest.mark.parametrize("wrong", [{"url": ["x"]}, {"text": 5}, {"sources": "x"}])
def test_an_input_of_the_wrong_type_is_named(wrong):
    with pytest.raises(reread.RereadError, match=f"Invalid `{next(iter(wrong))}`"):
        parent.invoke(wrong)


def test_an_explicit_mode_wins():
    output = parent.invoke({"url": ENGLISH, "mode": "digest"})
    assert output["digest"]
    assert output["summary"] is None


def test_a_chat_gets_its_summary_and_follow_ups_without_a_second_fetch():
    chat = parent.builder.compile(checkpointer=InMemorySaver())
    with Site({"/post": page(reread.read(ENGLISH))}) as site:
        first = chat.invoke({"messages": [("user", f"{site.url}/post")]}, THREAD)
        second = chat.invoke({"messages": [("user", "How long is an idempotency key remembered?")]}, THREAD)
    assert first["messages"][-1].text == first["summary"]["markdown"]
    assert [message.type for message in second["messages"]] == ["human", "ai", "human", "ai"]
    assert "24 hours" in second["messages"][-1].text
    assert len(site.requests) == 1
    assert second["summary"] == first["summary"]


def test_a_question_keeps_the_summary_only_while_it_is_about_that_post():
    graph = parent.builder.compile(checkpointer=InMemorySaver())
    summary = graph.invoke({"url": ENGLISH}, THREAD)["summary"]
    assert graph.invoke({"url": ENGLISH, "question": "What is jitter?"}, THREAD)["summary"] == summary
    assert graph.invoke({"url": KOREAN, "question": "캐시는 언제 만료되나요?"}, THREAD)["summary"] is None


def test_a_second_request_on_a_thread_carries_nothing_stale_even_after_a_failure():
    graph = parent.builder.compile(checkpointer=InMemorySaver())
    graph.invoke({"url": ENGLISH, "question": "What is jitter?"}, THREAD)
    with pytest.raises(reread.RereadError, match="Unknown mode"):
        graph.invoke({"sources": [ENGLISH, KOREAN], "mode": "nonsense"}, THREAD)
    with pytest.raises(reread.RereadError, match=r"missing\.md"):
        graph.invoke({"url": "missing.md"}, THREAD)
    output = graph.invoke({"url": KOREAN}, THREAD)
    assert output["final_doc"] == reread.summarize(KOREAN).markdown
    assert output["answer"] is None
