import json
from pathlib import Path

from click.testing import CliRunner

from reread.cli import cli
from tests.doubles.gemini import Gemini
from tests.doubles.provider import BAD_KEY, Status
from tests.doubles.tavily import Tavily
from tests.doubles.wikipedia import Wikipedia


def doctor(*arguments, **variables):
    return CliRunner().invoke(cli, ["doctor", *arguments], env=variables, catch_exceptions=False)


def details(result):
    return {check["name"]: check["detail"] for check in json.loads(result.stdout)["checks"]}


def test_no_setting_shows_a_password(monkeypatch):
    monkeypatch.setenv("REREAD_CONTACT", "https://ann:hunter22@blog.example/about?token=hunter22")
    assert "contact=https://blog.example/about" in details(doctor("--format", "json"))["settings"]
    assert "hunter22" not in doctor().output


def test_with_nothing_set_it_says_how_to_get_a_written_summary(tmp_path):
    result = doctor("--format", "json")
    found = details(result)
    assert (result.exit_code, list(found)) == (
        0,
        ["version", "writer", "judge", "keys", "settings", "extras", "cache"],
    )
    assert found["writer"].startswith("offline")
    assert "GOOGLE_API_KEY" in found["writer"]
    assert "openai" in found["extras"].partition("not installed")[0]
    assert str(tmp_path) in found["cache"]


def test_it_names_keys_without_showing_or_using_them():
    Path(".env").write_text("TAVILY_API_KEY=tvly-0123456789")
    with Gemini("ready") as server:
        result = doctor(GEMINI_API_KEY="key-0123456789", GOOGLE_GEMINI_BASE_URL=server.url)
    assert "gemini-3.8-flash, then gemini-3.5-flash-lite" in result.stdout
    assert "GEMINI_API_KEY from the environment, TAVILY_API_KEY from .env" in result.stdout
    assert ("0123456789" in result.output, server.calls) == (False, 0)


def test_problems_are_lines_and_exit_1():
    Path("cache").write_text("A file is in the way.")
    result = doctor("--model", "gemini", "--quiet")
    writer, cache = result.stdout.splitlines()
    assert (result.exit_code, "Set GOOGLE_API_KEY" in writer, "REREAD_CACHE_DIR" in cache) == (1, True, True)


def test_live_makes_one_call_to_each_service():
    hit = {"title": "A", "url": "https://example.com/", "content": "B"}
    with (
        Gemini("ready") as gemini,
        Tavily([hit]) as tavily,
        Wikipedia({"Wikipedia": "An encyclopedia."}) as wiki,
    ):
        variables = gemini.variables | {
            "TAVILY_API_KEY": "tvly-key",
            "REREAD_TAVILY_BASE_URL": tavily.url,
            "REREAD_WIKIPEDIA_URL": wiki.api,
        }
        assert doctor("--live", **variables).exit_code == 0
        assert [len(server.requests) for server in (gemini, tavily, wiki)] == [2, 1, 1]

        gemini.reply, tavily.status = [None, None, BAD_KEY, Status(503)], 401
        result = doctor("--live", "--quiet", **variables)
    first, second, search = result.stdout.splitlines()
    assert (result.exit_code, gemini.calls) == (1, 4)
    assert ("refused the API key" in first, "503" in second, "TAVILY_API_KEY" in search) == (True, True, True)


def test_it_shows_the_settings_in_effect_and_a_misspelt_one():
    Path(".env").write_text("REREAD_WORDS=50\nGEMINI_API_KEY=key-0123456789\nREREAD_TOKEN=for-the-server")
    result = doctor("--format", "json", REREAD_TAVILY_BASE_URL="http://me:hunter2@127.0.0.1:1/?key=hunter2")
    assert "words=50" in details(result)["settings"]
    assert "GEMINI_API_KEY from .env" in details(result)["keys"]
    assert (result.exit_code, "hunter2" in result.output, "key-0123" in result.output) == (0, False, False)

    result = doctor("--quiet", REREAD_LANGAUGE="ko")
    assert (result.exit_code, "Did you mean REREAD_LANGUAGE?" in result.stdout) == (1, True)
