import os
import select
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

import reread
from reread.cli import cli
from tests.doubles.gemini import Gemini
from tests.doubles.provider import STALL
from tests.doubles.server import Site
from tests.posts import ENGLISH, KOREAN, page


def chat(*arguments, says=(), code=0):
    result = CliRunner().invoke(cli, ["chat", *arguments], input="\n".join(says), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def said():
    return [turn.said for turn in reread.Conversation.latest().turns]


def test_each_line_of_a_pipe_is_answered_as_the_functions_would():
    printed = chat(ENGLISH, says=["\ufeffin 60 words\r", "", "/quit", "longer"]).stdout
    assert printed == f"{reread.summarize(ENGLISH)}\n{reread.summarize(ENGLISH, words=60)}\n"


def test_it_continues_where_it_ended_without_the_site():
    with Site({"/post": page(reread.read(ENGLISH))}) as site:
        chat(f"{site.url}/post", says=["focusing on jitter"])
    assert "24 hours" in chat("--continue", says=["in 40 words", "How long is a key remembered?"]).stdout
    turns = reread.Conversation.latest().turns
    assert (len(turns), turns[2].request.focus, turns[2].request.words) == (4, "jitter", 40)
    assert [post.url for post in reread.Library().posts()] == [f"{site.url}/post"]


def test_an_error_costs_one_message_and_shows_in_the_status():
    result = chat(ENGLISH, says=["add missing.md", "shorter"], code=1)
    assert "missing.md" in result.stderr
    assert said() == [ENGLISH, "shorter"]


@pytest.mark.parametrize("typed", ["my post (1).md", "'my post (1).md' ", r"my\ post\ \(1\).md"])
def test_a_file_may_be_dropped_on_it(typed):
    shutil.copy(KOREAN, "my post (1).md")
    assert "(my post (1).md)" in chat(says=[typed, "/posts"]).stderr


@pytest.mark.parametrize("typed", ["/help", "/post", "/save notes.md"])
def test_an_unknown_command_shows_the_help_and_is_no_message(typed):
    assert "/posts lists" in chat(ENGLISH, says=[typed]).stderr
    assert said() == [ENGLISH]


def test_with_no_save_there_is_nothing_to_continue():
    chat(ENGLISH, "--no-save", says=["shorter"])
    assert "no saved conversation" in chat("--continue", code=1).stderr
    assert not reread.Library().path.exists()


def test_removing_a_post_removes_its_conversation():
    chat(ENGLISH, says=["shorter"])
    assert reread.Library().remove(ENGLISH).conversations == 1
    chat("--continue", code=1)


def test_a_library_that_cannot_be_written_costs_a_warning(monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("REREAD_DATA_DIR", "file")
    result = chat(ENGLISH, says=["in 60 words"])
    assert "conversation was not saved" in result.stderr
    assert str(reread.summarize(ENGLISH, words=60)) in result.stdout


def test_python_saves_only_when_asked_and_tells_pasted_posts_apart():
    conversation = reread.Conversation()
    for path in (ENGLISH, KOREAN):
        conversation.send(sources=[reread.read(path)])
    assert [post.language for post in conversation.send("compare them").articles] == ["en", "ko"]
    assert not reread.Library().path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a pseudo-terminal.")
def test_a_terminal_has_editing_history_and_a_ctrl_c_that_ends_only_the_reply():
    pytest.importorskip("readline")
    chat(ENGLISH, says=["in 60 words"])
    ours, theirs = os.openpty()
    asked = threading.Event()

    def await_prompt():
        seen = b""
        while not seen.endswith(b"> "):
            assert select.select([ours], [], [], 120)[0], seen
            seen += os.read(ours, 65536).replace(b"\x1b[?2004h", b"")
        return seen.decode()

    with Gemini(lambda _: asked.set() or STALL) as gemini:
        command = [sys.executable, "-m", "reread", "chat", "--continue"]
        variables = {**os.environ, **gemini.variables, "TERM": "xterm"}
        with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=variables) as process:
            try:
                assert "in 60 words" in await_prompt()
                os.write(ours, b"\x1b[A\x01as prose, \r")  # the last message, with words put before it
                assert asked.wait(120)
                process.send_signal(2)
                assert "Stopped." in await_prompt()
                os.write(ours, b"\x04")
                assert process.wait(120) == 0
            finally:
                process.kill()
                os.close(ours)
                os.close(theirs)
    assert "60" in gemini.prompts[0]
    assert said() == [ENGLISH, "in 60 words"]
