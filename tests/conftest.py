import os
import shutil
import socket

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

PREFIXES = ("REREAD_", "GOOGLE_", "GEMINI_", "OPENAI_", "ANTHROPIC_", "TAVILY_", "OLLAMA_", "LANGSMITH_")


@pytest.fixture(scope="session")
def closed_port():
    """The address of a port that we hold and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path, tmp_path_factory, closed_port):
    """No key, `.env`, config, cache or proxy of the developer's, and no service but those a test starts."""
    if request.node.get_closest_marker("live"):
        return
    for name in list(os.environ):
        if name.startswith(PREFIXES) or name.upper().endswith("_PROXY") or name == "LANGCHAIN_TRACING_V2":
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REREAD_CACHE_DIR", str(tmp_path / "cache"))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("home")))
    for name in (
        "GOOGLE_GEMINI_BASE_URL",
        "OPENAI_BASE_URL",
        "ANTHROPIC_BASE_URL",
        "OLLAMA_HOST",
        "HF_ENDPOINT",
        "REREAD_TAVILY_BASE_URL",
        "REREAD_WIKIPEDIA_URL",
    ):
        monkeypatch.setenv(name, closed_port)


@pytest.fixture(autouse=True)
def own_library(isolated, monkeypatch, tmp_path_factory):
    """Also for a live test, and on a system that has no XDG folders."""
    monkeypatch.setenv("REREAD_DATA_DIR", str(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="module")
def browser():
    """Chromium, which can reach this machine alone."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    hosts = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic", hosts]
        )
