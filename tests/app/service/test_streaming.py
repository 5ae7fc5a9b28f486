"""`reread.stream` and `astream`, and the terminal that shows their events."""

import asyncio
import os
import re
import select
import subprocess
import sys
import threading

import pytest

import reread
from reread.models import gateway
from tests.doubles.gemini import Gemini
from tests.doubles.provider import ENDS_EARLY, STALL, Midway
from tests.doubles.scripted import Scripted
from tests.doubles.writer import Careless, Faithful, Liar, stage
from tests.posts import ENGLISH, long_article

FIRST = "A retry budget matters far more than the shape of the backoff"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_BACKOFF", 0.001)


def standing(events):
    """The sentences that a program which follows the events has in the end."""
    shown = {}
    for event in events:
        if event.kind == "text":
            shown[event.claim_id] = event.text
        elif event.kind == "removal":
            del shown[event.claim_id]
    return sorted(shown.values())


@pytest.mark.parametrize("writer", [Faithful(), Careless(), Liar()], ids=lambda one: type(one).__name__)
@pytest.mark.parametrize("settings", [{}, {"words": 40}, {"parallel": 3}, {"context_tokens": 2500}], ids=str)
def test_the_events_end_with_the_result_and_add_up_to_it(writer, settings):
    with Gemini(writer) as server:
        *events, last = reread.stream(ENGLISH, **server.settings, **settings)
    assert standing(events) == sorted(claim.text for claim in last.result.claims)
    assert [trace for trace in (*Liar.TRACES, "98,765") if trace in repr(events)] == []
    assert [event for event in events if event.kind == "result"] == []


@pytest.mark.parametrize("settings", [{}, {"words": 40}, {"parallel": 3}, {"max_calls": 1}], ids=str)
def test_the_last_event_of_each_section_is_that_section_of_the_result(settings):
    with Gemini(Careless()) as server:
        *events, last = reread.stream(long_article(4), **server.settings, **settings)
    latest = {event.number: event.section for event in events if event.kind == "section"}
    tldr, *sections = [section for _, section in sorted(latest.items()) if section.claims]
    assert (tldr.claims, sections) == (last.result.tldr, last.result.sections)


def test_a_sentence_comes_while_its_call_is_under_way_and_leaving_stops_the_run():
    with Gemini(Midway(f"{FIRST} [b1.4]. It is", STALL)) as server:
        events = reread.stream(ENGLISH, **server.settings)
        assert next(event.text for event in events if event.kind == "text") == f"{FIRST}."
        events.close()
        for thread in threading.enumerate():
            if thread.name == "reread-stream":
                thread.join(30)
                assert not thread.is_alive()
        assert server.calls == 1


def test_what_a_broken_stream_had_shown_is_taken_back():
    broken = [ENDS_EARLY(f"## s1\n{FIRST} [b1.4]. It is")]

    def reply(prompt):
        return broken.pop() if broken and stage(prompt) == "write" else Faithful()(prompt)

    with Gemini(reply) as server:
        *events, last = reread.stream(ENGLISH, **server.settings)
    assert f"{FIRST}." in [event.text for event in events if event.kind == "text"]
    assert standing(events) == sorted(claim.text for claim in last.result.claims)
    assert FIRST not in last.result.markdown
    assert not last.result.shortfalls


def test_a_stream_that_always_ends_early_is_a_fault_and_never_a_short_summary():
    with Gemini(ENDS_EARLY(f"## tldr\n{FIRST} [b1.4].\n")) as server, pytest.raises(reread.RereadError):
        list(reread.stream(ENGLISH, depth="quick", **server.settings))


def test_astream_gives_the_same_events_and_raises_a_failure():
    async def gathered(source):
        return [event async for event in reread.astream(source, model=Scripted(reply=Faithful()))]

    events = asyncio.run(gathered(ENGLISH))
    assert [e.kind for e in events] == [
        e.kind for e in reread.stream(ENGLISH, model=Scripted(reply=Faithful()))
    ]
    assert events[-1].result.claims
    with pytest.raises(reread.RereadError, match=r"missing\.md"):
        asyncio.run(gathered("missing.md"))


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_shows_sentences_before_their_verdicts_and_a_pipe_only_the_result():
    seen = threading.Event()

    def reply(prompt):
        if stage(prompt) == "critique":
            assert seen.wait(60)
        return Liar()(prompt)

    command, (screen, terminal) = [sys.executable, "-m", "reread", "summarize", ENGLISH], os.openpty()
    with Gemini(reply) as server:
        variables, shown = os.environ | server.variables | {"TERM": "xterm", "LINES": "60"}, b""
        with subprocess.Popen(command, stdout=terminal, stderr=subprocess.DEVNULL, env=variables) as process:
            while process.poll() is None or select.select([screen], [], [], 0)[0]:
                shown += os.read(screen, 65536) if select.select([screen], [], [], 0.1)[0] else b""
                if "…".encode() in shown and b"Checking" in shown:
                    seen.set()
        piped = subprocess.check_output(command, env=variables, text=True)
    os.close(screen)
    os.close(terminal)
    text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown.decode())
    assert (process.returncode, seen.is_set()) == (0, True)
    assert text.index("as possible. …") < text.index("as possible. ✓") < text.index("Written by")
    assert [trace for trace in Liar.TRACES if trace in text] == []
    assert (piped.startswith("# How retries"), piped.count("as possible.[^1]"), "\x1b" in piped) == (
        True,
        1,
        False,
    )
