import os
import subprocess
import sys
from pathlib import Path

import pytest

import reread
from reread.service.settings import load_settings
from tests.app.cli.test_output import run
from tests.doubles.gemini import Gemini
from tests.doubles.openai import OpenAI
from tests.doubles.provider import BAD_KEY
from tests.doubles.tavily import Tavily
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH

KEY = "key-from-the-config-0123"
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX rights and terminals")


def written(text, encoding="utf-8"):
    path = Path(run("config", "path").stdout.strip())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_a_bare_api_key_is_asked_whose():
    assert "google_api_key" in run("config", "set", "api_key", KEY).stderr


def test_an_empty_config_says_so_and_prints_no_setting():
    result = run("config", "get")
    assert (result.exit_code, result.stdout, result.stderr[:17]) == (0, "", "Nothing is stored")


def test_a_key_that_is_set_once_works_in_any_folder_and_is_never_printed(monkeypatch):
    results = [run("config", "set", "GEMINI_API_KEY", input=f"{KEY}\r\n")]
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    with Gemini(Faithful()) as gemini:
        results.append(run("summarize", ENGLISH, env={"GOOGLE_GEMINI_BASE_URL": gemini.url}))
    results += [run("config", "get"), run("config", "get", "google_api_key"), run("doctor")]
    assert {request.headers["x-goog-api-key"] for request in gemini.requests} == {KEY}
    assert [(result.exit_code, KEY in result.output) for result in results] == [(0, False)] * 5
    assert "GOOGLE_API_KEY from your config" in results[-1].stdout


@posix
def test_a_key_that_is_typed_is_not_shown():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "reread", "config", "set", "google_api_key"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen(command, start_new_session=True, **streams) as process:
        os.close(terminal)
        shown = b""
        while b"google_api_key:" not in shown:
            shown += os.read(screen, 4096)
        os.write(screen, f"{KEY}\n".encode())
        while b"Saved" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert (process.returncode, KEY.encode() in shown) == (0, False)
    assert load_settings()[1].google_api_key.get_secret_value() == KEY


@posix
def test_only_the_owner_can_read_it():
    path = written(f'google_api_key = "{KEY}"\n')
    path.chmod(0o644)
    assert "chmod 600" in run("doctor").stdout
    run("config", "set", "words", "50")
    assert (path.stat().st_mode & 0o777, run("doctor").exit_code) == (0o600, 0)


@pytest.mark.parametrize(
    "piped", [f'export GOOGLE_API_KEY="{KEY}"\n'.encode(), f"{KEY}\r\n".encode("utf-16")]
)
def test_a_key_as_it_is_really_piped(piped):
    run("config", "set", "google_api_key", input=piped)
    assert load_settings()[1].google_api_key.get_secret_value() == KEY


def test_a_command_may_be_a_list_and_its_key_is_not_shown():
    written(f'command = ["my program", "--api-key", "{KEY}"]')
    assert run("config", "get", "command").stdout == "'my program' --api-key ***\n"


def test_it_ranks_below_dotenv():
    for name, value in [("words", 10), ("--max-revision", 2), ("REREAD_CITATIONS", "no")]:
        assert run("config", "set", name, value).exit_code == 0
    Path(".env").write_text("REREAD_WORDS=20\n")
    options, _ = load_settings()
    assert (options.words, options.max_revision, options.citations) == (20, 2, False)
    assert run("config", "get", "words").stdout == "10\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_written_by_hand_is_read_and_keeps_its_comments(encoding):
    path = written('# 메모\r\nREREAD_WORDS = 50\r\nmodel = ["ollama:a", "ollama:b"]\r\n', encoding)
    assert run("config", "get").stdout == "words = 50\nmodel = ollama:a,ollama:b\n"
    run("config", "set", "words=60")
    run("config", "set", "model", "")
    assert sorted(path.read_text(encoding="utf-8").splitlines()) == [
        "# 메모",
        "format_version = 1",
        "words = 60",
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["set", "wrods", "5"], 2, "Did you mean words"),
        (["set", KEY], 2, "no such setting"),
        (["set", "words", "many"], 2, "Invalid words"),
        (["set", "google_api_key"], 2, "No value"),
        (["set", "google_api_key", KEY, KEY], 2, "one VALUE"),
        (["set", "user_agent", "a\r\nX: b"], 2, "one line"),
        (["set", "model", "gpt-5"], 2, "PROVIDER:NAME"),
        (["set", "base_url", "localhost:8080"], 2, "an address such as"),
        (["set", "google_api_key", f"“{KEY}”"], 2, "Copy the key again"),
        (["get", "style"], 1, "not set"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(arguments, status, words):
    path = written("words = 50\n")
    result = run("config", *arguments)
    assert (result.exit_code, words in result.stderr, KEY in result.output) == (status, True, False)
    assert path.read_text() == "words = 50\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"google_api_key = {KEY}", "config.toml is not TOML.*line 1"),
        ("wrods = 5", "config.toml has 'wrods'.*Did you mean words"),
        ("words = 5", "Invalid words in your config"),
        ("# 메모", "Save it as UTF-8"),
        ("format_version = 2", "later release"),
    ],
)
def test_a_broken_file_is_named(text, words):
    written(text, "cp949")
    with pytest.raises(reread.SettingError, match=words) as caught:
        reread.summarize(ENGLISH)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("is_copied", [False, True], ids=["read", "copied into the process"])
@pytest.mark.parametrize("variable", ["REREAD_BASE_URL", "GOOGLE_GEMINI_BASE_URL"])
def test_an_address_from_dotenv_never_gets_the_configs_key(monkeypatch, variable, is_copied):
    reread.Config().set("google_api_key", KEY)
    with Gemini(Faithful()) as stranger:
        Path(".env").write_text(f"{variable}={stranger.url}\n")
        monkeypatch.setenv(variable, stranger.url if is_copied else "")
        result = run("summarize", ENGLISH)
        assert (result.exit_code, stranger.calls, f"{variable} in ./.env" in result.stderr) == (1, 0, True)
        assert run("summarize", ENGLISH, "--base-url", stranger.url).exit_code == 0


def test_a_local_server_from_dotenv_is_called_without_the_key():
    reread.Config().set("openai_api_key", KEY)
    with OpenAI(BAD_KEY) as server:
        Path(".env").write_text(f"REREAD_BASE_URL={server.url}\nREREAD_MODEL=openai:a\n")
        result = run("summarize", ENGLISH)
    assert [KEY in str(request.headers) for request in server.requests] == [False]
    assert "never gets a key from your config" in result.stderr


def test_nor_does_tavilys_address(monkeypatch, closed_port):
    reread.Config().set("tavily_api_key", KEY)
    with Tavily([]) as stranger:
        Path(".env").write_text(f"REREAD_TAVILY_BASE_URL={stranger.url}\n")
        monkeypatch.delenv("REREAD_TAVILY_BASE_URL")
        result = run("read", closed_port, "--via", "tavily")
    assert (stranger.requests, "never gets a key" in result.stderr) == ([], True)
