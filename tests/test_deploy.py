"""What deploy/ does without Aegra. `python -m benchmarks.cluster` tries it on real workers."""

import asyncio
import json
import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from langgraph_sdk import Auth

from reread import workflows
from tests.doubles.server import Site

DEPLOY = Path(__file__).parent.parent / "deploy"
TOKEN = "0123456789abcdef"


def load(name):
    return runpy.run_path(str(DEPLOY / name))


def load_entry(monkeypatch, auth):
    """The entry file, under an Aegra that has loaded `auth`."""
    middleware = SimpleNamespace(get_auth_instance=lambda: auth)
    monkeypatch.setitem(sys.modules, "aegra_api.core.auth_middleware", middleware)
    monkeypatch.setenv("REREAD_SERVED", "0")
    return load("entry.py")


@pytest.mark.parametrize("headers", [{}, {"x-api-key": ""}, {"x-api-key": TOKEN[:-1]}, {"x-api-key": "열쇠"}])
def test_only_the_token_is_let_in(monkeypatch, headers):
    monkeypatch.setenv("REREAD_TOKEN", TOKEN)
    authenticate = load("auth.py")["authenticate"]
    assert asyncio.run(authenticate({"x-api-key": TOKEN}))["identity"]
    with pytest.raises(Auth.exceptions.HTTPException) as refusal:
        asyncio.run(authenticate(headers))
    assert refusal.value.status_code == 401


def test_a_short_token_is_refused(monkeypatch):
    monkeypatch.setenv("REREAD_TOKEN", "secret")
    with pytest.raises(RuntimeError, match="REREAD_TOKEN"):
        load("auth.py")


def test_a_worker_without_authentication_does_not_start(monkeypatch):
    with pytest.raises(RuntimeError, match="Authentication did not load"):
        load_entry(monkeypatch, None)


def test_a_worker_serves_every_graph_and_trusts_no_request(monkeypatch):
    entry = load_entry(monkeypatch, Auth())
    graphs = json.loads((DEPLOY / "aegra.json").read_text())["graphs"]
    served = {name: entry[path.removeprefix("./entry.py:")] for name, path in graphs.items()}
    assert served == {name: getattr(workflows, name) for name in workflows.__all__}
    assert os.environ["REREAD_SERVED"] == "1"


def submit(server, *more, urls="https://example.com/post\n"):
    arguments = ["-", "-o", "notes", f"--token={TOKEN}", f"--server={server}", "--patience=0", *more]
    return CliRunner().invoke(load("submit.py")["main"], arguments, input=urls)


def test_submitting_says_when_no_worker_answers(closed_port):
    result = submit(closed_port)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "No worker answers" in result.stderr


def test_submitting_says_when_the_token_is_wrong():
    with Site({"/threads": lambda request: request.send({"message": "Wrong token."}, 401)}) as server:
        result = submit(server.url)
    assert (result.exit_code, len(server.requests)) == (1, 1)
    assert "Wrong token." in result.stderr


@pytest.mark.parametrize("options", ["{", "[]", '{"wrods": 100}', '{"words": 1}'])
def test_wrong_options_are_refused_before_anything_is_sent(closed_port, options):
    result = submit(closed_port, "--options", options)
    assert result.exit_code == 2
    assert "--options" in result.stderr


def test_an_empty_list_is_wrong_usage(closed_port):
    assert submit(closed_port, urls="# nothing yet\n").exit_code == 2


def test_notes_have_safe_and_distinct_names():
    urls = ["https://example.com/../a?x=1", "https://example.com/글", "https://example.com/책", "x" * 999]
    names = set(map(load("submit.py")["note_name"], urls))
    assert len(names) == len(urls)
    assert all(len(name) < 100 and Path(name).name == name for name in names)
