"""Every graph under each fault, through the real Gemini client; and the command, stopped and resumed.

What each provider's faults mean to a single call is tested in `tests/app/models`.
"""

import asyncio
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner
from langchain_core.messages import AIMessage

import reread
from benchmarks.latency_post import make_post
from reread.cli import cli
from reread.graphs.values import RereadError
from reread.models import gateway
from reread.workflows import parent, summarizer
from tests.doubles.gemini import OVERLOADED, Gemini
from tests.doubles.provider import (
    BAD_KEY,
    BLOCKED,
    CUT_OFF,
    DROP,
    EMPTY,
    MALFORMED,
    OVERFLOW,
    QUOTA,
    STALL,
    Status,
)
from tests.doubles.thinker import player_of_24
from tests.doubles.writer import Careless, Faithful, asked, stage

POST = str(Path(__file__).parents[1] / "examples" / "retries.md")
FLASH, LITE = "gemini-3.8-flash", "gemini-3.5-flash-lite"
COMMANDS = {
    "summarizer": ["summarize", POST],
    "agent": ["ask", "What is jitter for?", "--source", POST],
    "search": ["solve", "game24", "4 9 10 13"],
    "merge": ["digest", POST, "other.html"],
    "parent": [POST],
}
every_graph = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


def capable(prompt):
    """Does well at every graph's prompts."""
    if stage(prompt):
        return Careless()(prompt)
    if "Arrange them into one digest" in prompt:
        return {
            "same": [],
            "conflicts": [],
            "overview": [],
            "own": [],
        }
    if "Answer the question" not in prompt:
        return player_of_24().reply(prompt)
    if found := re.search(r"\[(b\d+)\] (?:\(\w+\) )?(.*?\.)", prompt.rpartition("What is jitter for?")[2]):
        return f"{found[2]} [{found[1]}]"
    return AIMessage("", tool_calls=[{"name": "Search", "args": {"query": "jitter"}, "id": "call_1"}])


@pytest.fixture(scope="module")
def listening():
    with Gemini(None) as server:  # one address, so that one client serves all the tests
        yield server


@pytest.fixture
def server(listening, isolated, monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_BACKOFF", 0.001)
    for name, value in listening.variables.items():
        monkeypatch.setenv(name, value)
    Path("other.html").write_text(make_post(200, 2))
    listening.reply, listening.quotas, listening.troubles = capable, {}, {}
    for record in (listening.requests, listening.prompts, listening.accepted):
        record.clear()
    return listening


@pytest.fixture
def default_ctrl_c():
    """A shell starts its background jobs with Ctrl-C ignored."""
    if os.name == "nt" or threading.current_thread() is not threading.main_thread():
        pytest.skip("needs POSIX signals and the main thread")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


def run(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


@every_graph
def test_passing_faults_change_nothing_but_the_count_of_calls(server, command, monkeypatch):
    monkeypatch.setenv("REREAD_MODEL", FLASH)
    clean = run(*command, "--no-cache")
    assert clean.exit_code == 0, clean.output
    needed = server.calls
    faults = [Status(429, wait=0.01), Status(500), Status(503), DROP, BLOCKED, EMPTY, CUT_OFF]
    faults += [] if command[0] == "ask" else [MALFORMED]  # the agent's replies are not JSON
    count = len(faults)
    server.reply = lambda prompt: faults.pop() if faults else capable(prompt)
    troubled = run(*command, "--no-cache")
    assert (troubled.exit_code, troubled.stdout) == (0, clean.stdout)
    assert server.calls == 2 * needed + count


@every_graph
def test_a_repeated_run_makes_no_call(server, command):
    first, calls = run(*command), server.calls
    assert (run(*command).stdout, server.calls) == (first.stdout, calls)


@every_graph
@pytest.mark.parametrize(
    ("fault", "words"), [(BAD_KEY, "GOOGLE_API_KEY"), (Status(401), "API key"), (Status(404), "retired")]
)
def test_a_bad_key_or_model_ends_the_run_at_once(server, command, fault, words):
    server.reply = fault
    result = run(*command, "--concurrency", "1", "--quiet")
    assert (result.exit_code, result.stdout, server.calls) == (1, "", 2 if words == "retired" else 1)
    assert re.fullmatch(f"Error: .*{words}.*\n", result.stderr)


@every_graph
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Status(400), "rejected"),
        (Status(503), "503"),
        (OVERFLOW, "--context-tokens"),
        (BLOCKED, "blocked"),
        (CUT_OFF, "cut off"),
        (STALL, "in time"),
    ],
)
def test_a_run_in_which_no_call_succeeds_fails_with_the_cause(server, command, fault, words, monkeypatch):
    if fault is STALL:
        monkeypatch.setenv("REREAD_TIMEOUT", "0.02")
    server.reply = fault
    result = run(*command, "--quiet")
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.fullmatch(f"Error: .*{words}.*\n", result.stderr)


@every_graph
def test_a_spent_quota_takes_the_next_model(server, command):
    server.quotas = {FLASH: (99, 1)}
    result = run(*command)
    assert result.exit_code == 0
    assert f"so {LITE} took over" in result.stderr
    assert f"{FLASH}, {LITE}" in result.stderr


@pytest.mark.parametrize(
    "command",
    [*COMMANDS.values(), ["summarize", POST, "other.html", "--parallel", "3", "-o", "notes"]],
    ids=[*COMMANDS, "batch"],
)
def test_an_overloaded_model_costs_two_requests_a_run(server, command):
    server.troubles = {FLASH: OVERLOADED}
    result = run(*command)
    assert (result.exit_code, server.models.count(FLASH)) == (0, 2)
    assert "took over" in " ".join(result.stderr.split())


@every_graph
def test_the_last_quota_is_a_stop_that_the_next_day_resumes(server, command):
    whole = run(*command, "--no-cache")
    needed = len(server.accepted.pop(FLASH))
    server.quotas = {FLASH: (99, 1), LITE: (99, 0)}
    stopped = run(*command, "--quiet")
    # A digest still shows the post that was summarized in time.
    assert (stopped.exit_code, bool(stopped.stdout)) == ((3, True) if command[0] == "digest" else (1, False))
    assert re.search("quota.*continues from the cache", stopped.stderr)
    server.quotas = {}
    assert (run(*command).stdout, len(server.accepted[FLASH])) == (whole.stdout, needed)


@every_graph
def test_a_budget_ends_with_the_best_so_far_and_exit_3(server, command):
    result = run(*command, "--max-calls", "1")
    assert (result.exit_code, server.calls) == (3, 1)
    assert result.stdout
    assert "--max-calls 1" in result.stderr


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_part_that_cannot_be_written_is_quoted_or_left_as_a_gap(server, language):
    def reply(prompt):
        return (
            OVERFLOW
            if stage(prompt) == "write" and {"tldr", "s1"}.isdisjoint(asked(prompt))
            else Faithful()(prompt)
        )

    server.reply = reply
    summary = reread.summarize(POST, parallel=2, language=language)
    failed = [section for section in summary.sections if section.fell_back]
    assert 0 < len(failed) < len(summary.sections)
    assert all(claim.quoted for section in failed for claim in section.claims)
    assert all(bool(section.claims) == (language == "en") for section in failed)
    assert "--context-tokens" in " ".join(summary.shortfalls)


def test_the_public_graphs_raise_the_cause(server):
    server.reply = QUOTA
    with pytest.raises(RereadError, match="quota"):
        summarizer.invoke({"url": POST})
    with pytest.raises(RereadError, match="quota"):
        asyncio.run(parent.ainvoke({"url": POST}))


def test_ctrl_c_in_a_script_ends_the_waits_and_starts_no_call(server, default_ctrl_c):
    def interrupt(_):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return STALL

    server.reply = [capable, interrupt, capable]
    with pytest.raises(KeyboardInterrupt):
        reread.summarize(POST, parallel=3, concurrency=1)
    assert server.calls == 2


@pytest.mark.parametrize(("signal_name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_an_interrupted_command_repeats_only_the_call_in_flight(server, default_ctrl_c, signal_name, status):
    command = ["summarize", POST, "--parallel", "3", "--concurrency", "1", "-o", "note.md"]
    in_flight = threading.Event()
    server.reply = [capable, capable, lambda _: in_flight.set() or STALL, capable]
    with subprocess.Popen([sys.executable, "-m", "reread", *command], stderr=subprocess.DEVNULL) as process:
        try:
            assert in_flight.wait(120)
            process.send_signal(getattr(signal, signal_name))
            assert process.wait(30) == status
        finally:
            process.kill()
    assert (server.calls, Path("note.md").exists()) == (3, False)

    assert run(*command).exit_code == 0
    assert {prompt for prompt in server.prompts if server.prompts.count(prompt) > 1} == {server.prompts[2]}
