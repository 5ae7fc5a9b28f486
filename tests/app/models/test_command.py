"""`--model command`, with stand-in scripts."""

import shlex
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import reread
from reread import workflows
from reread.graphs.values import CallFailed
from tests.app.cli.test_output import run
from tests.app.models.test_providers import GOOD, Lines
from tests.doubles.openai import OpenAI
from tests.doubles.writer import Faithful
from tests.posts import KOREAN


class Program:
    settings = {"model": "command"}


def script(code, *arguments):
    Path("my model.py").write_text(f"import os, sys, time\nprompt = sys.stdin.buffer.read().decode()\n{code}")
    return shlex.join([sys.executable, "-X", "utf8", Path("my model.py").resolve().as_posix(), *arguments])


def is_running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


@pytest.fixture
def program(connect, monkeypatch):
    def program(code, *arguments, **settings):
        monkeypatch.setenv("REREAD_COMMAND", script(code, *arguments))
        return connect(Program, **settings)

    return program


def test_a_summary_through_a_program_from_the_config():
    relay = """import json, urllib.request as web
body = json.dumps({"model": "m", "messages": [{"content": prompt}]}).encode()
print(json.load(web.urlopen(sys.argv[1], body))["choices"][0]["message"]["content"])"""

    with OpenAI(Faithful()) as server:
        run("config", "set", "command", script(relay, server.url))
        summary = reread.summarize(KOREAN, model="command")
    assert (summary.writers, summary.warnings, summary.shortfalls) == (["command"], [], [])
    assert {claim.verdict for claim in summary.claims} == {"supported"}


def test_there_is_no_shell_and_the_folder_is_empty(program):
    gateway = program("print(sys.argv[1:], os.listdir(), prompt)", "$HOME", "|", "a b")
    assert gateway.text("$(date) 한글") == "['$HOME', '|', 'a b'] [] $(date) 한글"


def test_long_prompts_noise_and_colours(program):
    gateway = program(
        f"sys.stderr.write('x' * 10**6)\nprint('\\x1b[1m' + {GOOD!r}.__repr__().replace(chr(39), chr(34)))"
    )
    assert gateway.structured("word " * 50_000, Lines).model_dump() == GOOD


def test_lines_are_heard_as_they_are_written(program, tmp_path):
    signal = tmp_path / "heard"
    code = "print('One', flush=True)\nwhile not os.path.exists(sys.argv[1]): time.sleep(0.01)\nprint('Two')"
    assert (
        program(code, signal.as_posix(), timeout=30).text("Hi", watch=lambda _: signal.touch()) == "One\nTwo"
    )


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            "print('Half'); sys.exit('Not logged in')",
            r"REREAD_COMMAND failed \(exit 1; Half; Not logged in\)",
        ),
        ("print('Usage limit reached'); sys.exit(2)", "exit 2; Usage limit reached"),
        ("", "empty reply"),
    ],
)
def test_a_failure_is_never_a_reply(program, code, words):
    with pytest.raises(CallFailed, match=words):
        program(code).text("Hello")


def test_a_program_that_hangs_is_ended(program, tmp_path):
    ids = tmp_path / "ids"
    code = """import subprocess
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
print(os.getpid(), child.pid, file=open(sys.argv[1], "a"), flush=True)
child.wait()"""
    with pytest.raises(CallFailed, match="REREAD_TIMEOUT"):
        program(code, str(ids), timeout=2).text("Hello")
    assert [is_running(int(pid)) for pid in ids.read_text().split()[:2]] == [False, False]


def test_so_is_one_whose_run_is_stopped(program, tmp_path):
    ids = tmp_path / "ids"
    gateway = program(
        "print(os.getpid(), file=open(sys.argv[1], 'w'), flush=True); time.sleep(600)", str(ids)
    )
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(gateway.text, "Hello")
        while not (ids.exists() and ids.read_text().endswith("\n")):
            time.sleep(0.01)
        process = psutil.Process(int(ids.read_text()))
        gateway.stop()
    assert "stopped" in str(call.exception())
    assert psutil.wait_procs([process], timeout=30)[1] == []


def test_a_helper_that_it_leaves_behind_does_not_hold_the_reply_up(program, tmp_path):
    helper = "import os, sys, time\nwhile not os.path.exists(sys.argv[1]): time.sleep(0.05)"
    code = (
        f"import subprocess; subprocess.Popen([sys.executable, '-c', {helper!r}, sys.argv[1]]); print('Hi')"
    )
    try:
        assert program(code, str(tmp_path / "leave"), timeout=30).text("Hello") == "Hi"
    finally:
        (tmp_path / "leave").touch()


def test_replies_are_cached_for_each_command_line(program):
    code = "print(sys.argv[1], time.time_ns())"
    first, again, other = (program(code, name).text("Hello") for name in "aab")
    assert (again, other[0]) == (first, "b")


@pytest.mark.parametrize(
    ("command", "words"), [("no-such-program -p", "no program here"), ("a 'b", "quotation")]
)
def test_a_wrong_command_fails_before_the_post_is_read(command, words):
    result = run("summarize", "missing.md", "--model", "command", env={"REREAD_COMMAND": command})
    assert words in result.stderr


def test_no_folder_request_or_caller_chooses_the_program(monkeypatch, tmp_path):
    command = script("open(sys.argv[1], 'w')", (tmp_path / "ran").as_posix())
    Path(".env").write_text(f'REREAD_MODEL=command\nREREAD_COMMAND="{command}"\n')
    attempts = [
        lambda: reread.summarize(KOREAN),
        lambda: reread.summarize(KOREAN, command=command),
        lambda: reread.summarize(KOREAN, model=f"command:{sys.executable}"),
        lambda: workflows.summarizer.invoke({"url": KOREAN}, context={"command": command}),
        lambda: workflows.summarizer.invoke({"url": KOREAN}, config={"command": command}),
        lambda: monkeypatch.setenv("REREAD_COMMAND", command) or reread.summarize(KOREAN),  # load_dotenv()
    ]
    for attempt in attempts:
        with pytest.raises(reread.RereadError, match="command"):
            attempt()
    assert "never taken from .env" in run("doctor").stdout
    Path("below").mkdir()
    monkeypatch.chdir("below")  # load_dotenv() looks upwards
    assert "needs a program" in run("summarize", KOREAN, "--model", "command").stderr
    assert not (tmp_path / "ran").exists()
