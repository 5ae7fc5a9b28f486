import threading

import pytest

import reread
from reread import workflows
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Careless, Faithful, Liar, changed
from tests.posts import ENGLISH, KOREAN, long_article
from tests.runs import Events


def watched(writer, source=ENGLISH, **settings):
    events = Events()
    return reread.summarize(
        source, model=writer and Scripted(reply=writer), on_event=events, **settings
    ), events


@pytest.mark.parametrize("writer", [None, Faithful(), Careless(), Liar()], ids=lambda one: type(one).__name__)
def test_each_sentence_of_the_result_was_shown_and_then_given_its_verdict(writer):
    summary, events = watched(writer)
    texts = {event.claim_id: event.text for event in events.of("text")}
    verdicts = {event.claim_id: (event.verdict, event.checked_by) for event in events.of("verdict")}
    for claim in summary.claims:
        assert (texts[claim.id], verdicts[claim.id]) == (claim.text, (claim.verdict, claim.checked_by))
    assert verdicts.keys() == texts.keys()


def test_no_event_shows_what_the_rules_refused():
    _, events = watched(Liar())
    assert events.of("text")
    assert [trace for trace in Liar.TRACES if trace in repr(events)] == []


def test_the_events_add_up_to_the_usage_and_the_shortfalls():
    summary, events = watched(Careless(), long_article(4), max_calls=3)
    assert events.usage == summary.usage.but(seconds=0)
    assert events.shortfalls == summary.shortfalls != []
    assert [event.name for event in events.of("stage")] == [
        "read",
        "plan",
        "write",
        "check",
        "revise",
        "check",
    ]


def test_a_listener_is_called_on_the_callers_thread():
    threads = set()
    reread.digest([ENGLISH, KOREAN], on_event=lambda _: threads.add(threading.current_thread()))
    assert threads == {threading.current_thread()}


def test_a_graphs_custom_stream_holds_progress_and_nothing_else():
    context = {"model": Scripted(reply=Faithful())}
    stream = workflows.summarizer.stream(
        {"url": ENGLISH}, context=context, stream_mode="custom", subgraphs=True
    )
    items = [item for _, item in stream]
    assert {"progress": "Writing"} in items
    assert all(item.keys() == {"progress"} for item in items)


def test_an_answer_and_what_a_result_falls_short_of_are_reported_too():
    events = Events()
    answer = reread.ask("What is jitter?", ENGLISH, on_event=events)
    assert [event.text for event in events.of("text")] == [claim.text for claim in answer.claims]
    summary, events = watched(changed(write=lambda _, reply: reply | {"s1": []}), words=40, depth="quick")
    assert events.shortfalls == summary.shortfalls != []
