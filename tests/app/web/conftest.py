import os
import threading
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from reread.web import PageServer
from tests.doubles.gemini import Gemini
from tests.doubles.writer import Faithful, stage

expect.set_options(timeout=60_000)  # only a failure waits this long


@pytest.fixture
def serve():
    """Starts a server as the command does."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(PageServer({"defaults": {"save": True}, **settings}, 0))


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def gemini(monkeypatch):
    """A model whose critique waits while `may_judge` is clear."""
    may_judge = threading.Event()

    def reply(prompt):
        if stage(prompt) == "critique":
            may_judge.wait()
        return model.writer(prompt)

    with Gemini(reply) as model:
        model.may_judge, model.writer = may_judge, Faithful()
        may_judge.set()
        monkeypatch.setenv("GOOGLE_API_KEY", "the-secret-key")
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", model.url)
        monkeypatch.setenv("REREAD_MODEL", "gemini-3.8-flash")
        yield model
        may_judge.set()


@pytest.fixture
def visit(browser):
    """Opens the page. A script error, or anything that the policy had to block, fails the test."""
    complaints = []

    def watch(page):
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda said: "Content Security" in said.text and complaints.append(said.text))

    def visit(server, width=1280, **emulated):
        viewport = {"width": width, "height": 800}
        context = browser.new_context(viewport=viewport, reduced_motion="reduce", **emulated)
        context.set_default_timeout(60_000)
        context.on("page", watch)
        page = context.new_page()
        page.goto(server.address)
        expect(page.locator("#home")).to_be_visible()
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def look():
    """A state has no serious fault for axe-core and fits the window. SCREENSHOTS=folder keeps its picture."""

    def look(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}.png")
        violations = Axe().run(page).response["violations"]
        serious = [found for found in violations if found["impact"] in ("serious", "critical")]
        assert [(found["id"], found["nodes"][0]["html"]) for found in serious] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return look
