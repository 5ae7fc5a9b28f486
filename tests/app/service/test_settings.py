from pathlib import Path

import pytest

import reread
from reread.environment import Environment, variable_names
from reread.service.settings import load_settings
from tests.posts import ROOT


def test_arguments_beat_variables_beat_dotenv(monkeypatch):
    Path(".env").write_text("REREAD_WORDS=10\nREREAD_PARALLEL=2\nREREAD_DEPTH=quick\nGOOGLE_API_KEY=old\n")
    monkeypatch.setenv("REREAD_WORDS", "20")
    monkeypatch.setenv("REREAD_PARALLEL", "3")
    monkeypatch.setenv("GEMINI_API_KEY", "new")
    options, environment = load_settings(words=30)
    assert (options.words, options.parallel, options.depth) == (30, 3, "quick")
    assert environment.google_api_key.get_secret_value() == "new"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_dotenv_as_windows_saves_it(encoding):
    Path(".env").write_bytes('GOOGLE_API_KEY = "abc"\r\n# 메모\r\nREREAD_WORDS=50\r\n'.encode(encoding))
    options, environment = load_settings()
    assert (options.words, environment.google_api_key.get_secret_value()) == (50, "abc")


def test_a_bad_value_names_its_variable(monkeypatch):
    monkeypatch.setenv("REREAD_WORDS", "many")
    with pytest.raises(reread.RereadError, match="REREAD_WORDS"):
        load_settings()


def test_the_example_file_lists_every_variable_and_sets_none():
    example = (ROOT / ".env.example").read_text()
    settings = [*reread.Options.model_fields, *Environment.model_fields]
    assert [name for s in settings for name in variable_names(s) if f"{name}=" not in example] == []
    before = load_settings()
    Path(".env").write_text(example)
    assert load_settings() == before
