"""The SDK's own client against `reread mcp`. A process is slow to start, so tests share two."""

import json
import os
import re
import shlex
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import get_args
from urllib.parse import unquote

import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import reread
from reread.graphs.values.article import MISSING_PAGES
from reread.mcp.results import Mark
from tests.app.unreadable import FEED, UNREADABLE
from tests.doubles.critic import is_critique, opinions
from tests.doubles.gemini import Gemini
from tests.doubles.provider import BAD_KEY, Status
from tests.doubles.server import Site
from tests.doubles.writer import Faithful
from tests.posts import ENGLISH, KOREAN, ROOT, article, long_article, page, prose

RETRIES, CACHE = (Path(path).read_text(encoding="utf-8") for path in (ENGLISH, KOREAN))
ADDRESS = "https://blog.example/retries"  # only linked to
QUESTION = "How long does the payment service remember a key?"
FACT = "The payment service remembers each key for 24 hours."
COMMAND = [sys.executable, "-m", "reread", "mcp"]
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
PATIENCE = 120


def bare_environment(home, closed_port):
    """As a client gives it, and with nothing of the developer's."""
    folders = ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "REREAD_DATA_DIR", "REREAD_CACHE_DIR")
    services = ("GOOGLE_GEMINI_BASE_URL", "REREAD_WIKIPEDIA_URL", "REREAD_TAVILY_BASE_URL", "HF_ENDPOINT")
    kept = {name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    return {**kept, **dict.fromkeys(folders, str(home)), **dict.fromkeys(services, closed_port)}


class Assistant:
    def __init__(self, portal, client, home):
        self.portal, self.client, self.home, self.progress = portal, client, home, []

    def start(self, tool, **arguments):
        async def note(progress, total, message):
            heard.append((progress, message))

        self.progress = heard = []
        return self.portal.start_task_soon(
            partial(self.client.call_tool, tool, arguments, progress_callback=note)
        )

    def use(self, tool, **arguments):
        """The result's fields, which the client holds to the tool's schema, and its text."""
        result = self.start(tool, **arguments).result(PATIENCE)
        assert not result.is_error, result.content
        return result.structured_content, result.content[0].text

    def error(self, tool, **arguments):
        result = self.start(tool, **arguments).result(PATIENCE)
        assert result.is_error
        return result.content[0].text

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}


@contextmanager
def connected(home, variables, *flags, mode="auto"):
    server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], *flags], env=variables, cwd=home)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode)) as client,
    ):
        yield Assistant(portal, client, home)


@pytest.fixture(scope="module")
def keyless(tmp_path_factory, closed_port):
    """With the defaults, and a library that the user has put the Korean post in."""
    home = tmp_path_factory.mktemp("keyless")
    with connected(home, bare_environment(home, closed_port)) as assistant:
        assert assistant.use("search_library", query="jitter")[1] == "The library is empty."
        assert "library is empty" in assistant.error("ask", question=QUESTION)
        assert assistant.use("summarize", text=CACHE)[0]["post"]["saved"] == 1
        yield assistant


@pytest.fixture(scope="module")
def gemini_server():
    with Gemini(None) as server:
        yield server


@pytest.fixture
def gemini(gemini_server):
    gemini_server.reply = Faithful()
    gemini_server.prompts.clear()
    return gemini_server


@pytest.fixture(scope="module")
def with_key(tmp_path_factory, closed_port, gemini_server):
    """With local sources allowed, and on the older protocol, which starts with `initialize`."""
    home = tmp_path_factory.mktemp("with-key")
    variables = bare_environment(home, closed_port) | gemini_server.variables | {"REREAD_ALLOW_LOCAL": "1"}
    with connected(home, variables, "--no-save", "--no-cache", mode="legacy") as assistant:
        yield assistant


def sentences(summary):
    return [sentence for section in summary["sections"] for sentence in section["sentences"]]


def test_the_tools_say_what_they_touch_and_take_no_setting_of_the_owners(keyless, with_key):
    tools = keyless.tools()
    hints = {name: (t.annotations.read_only_hint, t.annotations.open_world_hint) for name, t in tools.items()}
    assert hints == {
        "read": (True, True),
        "summarize": (False, True),
        "check": (True, True),
        "ask": (True, True),
        "search_library": (True, False),
    }
    assert with_key.tools()["summarize"].annotations.read_only_hint  # it saves nothing
    assert all(tool.description and tool.output_schema for tool in tools.values())
    assert sum(len(tool.model_dump_json(exclude_none=True)) for tool in tools.values()) < 12_000
    for setting in ("model", "base_url", "data_dir", "allow_local", "google_api_key"):
        assert f"has no argument {setting!r}" in keyless.error("summarize", text=RETRIES, **{setting: "1"})


def test_a_summary_has_proof_for_each_sentence_and_not_the_post(keyless):
    summary, text = keyless.use("summarize", text=RETRIES, url=ADDRESS)
    assert [each["text"] for each in sentences(summary)] == [c.text for c in reread.summarize(ENGLISH).claims]
    for sentence in sentences(summary):
        [passage] = sentence["passages"]
        assert (sentence["verdict"], passage["text"]) == ("supported", sentence["text"])
        assert passage["link"].startswith(f"{ADDRESS}#:~:text=")
        assert all(part in text for part in (sentence["text"], sentence["reason"], passage["link"]))
    assert "picked without a model" in summary["note"] and summary["note"] in text
    assert "idempotency" in RETRIES and "idempotency" not in json.dumps(summary)


def test_check_needs_no_key_and_what_was_not_judged_does_not_look_proven(keyless):
    own = f"{FACT.replace('24', '48')} {FACT} Retrying can make outages worse by piling load on."
    report, text = keyless.use("check", summary=own, text=RETRIES, url=ADDRESS)
    wrong, close, loose = report["sentences"]
    assert (wrong["verdict"], wrong["reason"]) == (
        "unsupported",
        "It says 48 hours where the post says 24 hours.",
    )
    assert "24 hours" in wrong["passages"][0]["text"]
    assert (close["verdict"], loose["verdict"]) == ("rules_only", "not_judged")
    assert f"[rules_only] {FACT}" in text and not re.search(r"\bsupported", text + json.dumps(report))
    assert text.index("Shortfall: Unsupported") < text.index("Meaning was not judged") < text.index("- [")


def test_a_saved_post_is_found_read_asked_about_and_checked_in_korean(keyless):
    [found] = keyless.use("search_library", query="스탬피드")[0]["posts"]
    assert found["saved"] == 1 and "스탬피드" in found["passage"]
    assert keyless.use("read", saved=1)[0]["markdown"] == reread.read(KOREAN).markdown
    answer, text = keyless.use("ask", question="잠금을 적용하자 쿼리가 몇 건으로 줄었나요?")
    assert "1건으로" in text and answer["basis"] == "passages"
    assert answer["sentences"][0]["passages"][0]["post"] == {"title": found["title"], "saved": 1}
    claim = "잠금을 적용하자 만료 한 번에 실행되는 쿼리가 9,000건에서 1건으로 줄었습니다."
    [sentence] = keyless.use("check", summary=claim, saved=1)[0]["sentences"]
    assert sentence["verdict"] == "unsupported" and "원문" in sentence["reason"]
    assert keyless.use("summarize", saved=1, words=30)[0]["post"]["saved"] == 1


def test_a_models_copy_of_a_page_is_not_saved_as_that_page(keyless):
    url = "https://blog.example/whole"
    summary, text = keyless.use("summarize", text=f"# Cut short\n\n{prose(10, 7)}", url=url)
    assert sentences(summary) and "saved" not in summary["post"] and "Warning: Not saved" in text
    assert url not in [post.url for post in reread.Library(data_dir=keyless.home).posts()]


def test_a_search_says_when_it_has_more_or_nothing(keyless):
    keyless.use("summarize", text=f"# Newest\n\n{prose(30)}")
    newest, text = keyless.use("search_library", limit=1)
    assert [post["title"] for post in newest["posts"]] == ["Newest"] and "There are more" in text
    assert "No saved post" in keyless.use("search_library", query="zebra")[1]


def test_an_answer_without_a_model_says_what_it_is(keyless):
    answer, text = keyless.use("ask", question="Do zebras sleep?", text=RETRIES)
    assert (answer["basis"], answer["sentences"]) == ("none", []) and "Shortfall: Not found." in text
    _, text = keyless.use("ask", question="When was this post published?", text=RETRIES)
    assert "2026-03-09" in text.partition("- [")[2] and "from the post's details" in text


def test_a_long_post_comes_in_pages_that_lose_nothing(keyless):
    post = long_article(40).markdown
    first, text = keyless.use("read", text=post)
    assert first["pages"] > 2 and "page=2" in text
    pages = [keyless.use("read", text=post, page=number + 1) for number in range(first["pages"])]
    assert "".join(each["markdown"] for each, _ in pages) == post and "page=" not in pages[-1][1]
    assert f"The last is page {first['pages']}" in keyless.error("read", text=post, page=99)


def test_later_pages_are_of_the_text_that_the_first_was_fetched_from(with_key):
    with Site({"/": page(long_article(40))}) as site:
        first, _ = with_key.use("read", url=site.url)
        fetches = len(site.requests)
        second, _ = with_key.use("read", url=site.url, page=2)
        assert second["markdown"] != first["markdown"] and len(site.requests) == fetches
        with_key.use("read", url=site.url)
        assert len(site.requests) > fetches


def test_a_post_that_was_read_in_part_says_so_in_every_tool(keyless):
    pager = '<nav class="pagination">Page 1 of 2 <a rel="next" href="?page=2">2</a></nav></article>'
    html = page(article(*(prose(5, seed) for seed in range(9)))).replace("</article>", pager)
    asked = {"read": {}, "summarize": {}, "check": {"summary": prose(1)}, "ask": {"question": prose(1)}}
    for tool, arguments in asked.items():
        result, text = keyless.use(tool, text=html, url="https://blog.example/part", **arguments)
        assert result["warnings"][0].startswith(MISSING_PAGES) and f"Warning: {MISSING_PAGES}" in text


def test_a_model_reaches_no_file_and_no_private_address(keyless):
    with Site({"/": page(article(prose(20)))}) as site:
        asked = {"read": {}, "summarize": {}, "check": {"summary": FACT}, "ask": {"question": QUESTION}}
        for tool, arguments in asked.items():
            for url in (site.url, ENGLISH, Path(ENGLISH).as_uri()):
                error = keyless.error(tool, url=url, **arguments)
                assert "REREAD_ALLOW_LOCAL" in error and "`text`" in error and "Name it yourself" not in error
        assert "24 hours" not in keyless.use("read", text=ENGLISH)[1]
        assert site.requests == []


@pytest.mark.parametrize(("reply", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_assistant_is_advised_no_flag(with_key, reply, cause):
    with Site({"/post": reply}) as site:
        error = with_key.error("read", url=f"{site.url}/post")
    assert cause in error and "`text`" in error and "--" not in error and "Save the page" not in error


def test_the_owner_may_allow_those_but_never_standard_input(with_key):
    with Site({"/": page(article(prose(20)))}) as site:
        assert prose(20) in with_key.use("read", url=site.url)[1]
    assert "24 hours" in with_key.use("read", url=ENGLISH)[1]
    assert "Give its contents as `text`" in with_key.error("read", url="-")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("read", {}, "Give one post"),
        ("read", {"text": RETRIES, "saved": 1}, "Give one post"),
        ("read", {"saved": 404}, "no post '404'. `search_library`"),
        ("read", {"url": RETRIES}, "Give its contents as `text`"),
        ("read", {"text": ADDRESS}, "its address as `url`"),
        ("read", {"text": FEED}, "This is a feed, not a post."),
        ("read", {"text": " "}, "holds no post"),
        ("read", {"text": RETRIES, "url": "notes.md"}, "must be the post's web address"),
        ("ask", {"question": QUESTION, "source": ADDRESS}, "It takes question, url, text, saved."),
        ("ask", {"question": " ", "saved": 1}, "The question is empty"),
        ("check", {"summary": "", "saved": 1}, "no sentence to check"),
        ("check", {"saved": "one"}, "argument. `summary`: Field required. `saved`: Input should be a valid"),
        ("summarize", {"saved": 1, "words": 1}, "`words`: Input should be greater than or equal to 10."),
        ("summarize", {"saved": 1, "language": "en"}, "Set GOOGLE_API_KEY"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_gives_its_cause_in_one_line(keyless, tool, arguments, expected):
    [line] = keyless.error(tool, **arguments).splitlines()
    assert expected in line and "--from" not in line


@pytest.mark.parametrize("post", [RETRIES, CACHE], ids=["en", "ko"])
def test_a_model_writes_a_summary_with_progress(with_key, gemini, post):
    summary, _ = with_key.use("summarize", text=post, url=ADDRESS, focus="", words=120)
    assert gemini.prompts and "gemini" in summary["note"]
    for passage in (sentence["passages"][0] for sentence in sentences(summary)):
        assert unquote(passage["link"]).partition("text=")[2][:3] in post
    steps, messages = zip(*with_key.progress, strict=True)
    assert sorted(steps) == list(range(1, len(steps) + 1)) and {"Planning", "Writing"} <= set(messages)
    assert "saved" not in summary["post"] and reread.Library(data_dir=with_key.home).posts() == []


def test_a_model_answers_and_judges(with_key, gemini):
    def reply(prompt):
        return (
            opinions(prompt) if is_critique(prompt) else f"Finish[{FACT}]" if "24 hours" in prompt else search
        )

    search = "Thought 1: Look for it.\nAction 1: Search[payment key]"
    gemini.reply = reply
    for tool, arguments in ("ask", {"question": QUESTION}), ("check", {"summary": FACT}):
        result, text = with_key.use(tool, text=RETRIES, url=ADDRESS, **arguments)
        [sentence] = result["sentences"]
        assert f"[supported] {FACT}" in text and sentence["verdict"] == "supported"
        assert "24 hours" in sentence["passages"][0]["text"] and "#:~:text=" in text


def test_the_manual_configures_this_server_and_names_its_arguments(keyless):
    manual = (ROOT / "docs/mcp.md").read_text(encoding="utf-8")
    configuration = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])
    assert configuration["mcpServers"]["reread"]["args"] == COMMAND[-1:]
    names = {
        name for tool in keyless.tools().values() for name in (tool.name, *tool.input_schema["properties"])
    }
    assert {name for name in (*names, *get_args(Mark)) if f"`{name}`" not in manual} == set()


def test_a_refused_key_is_named_and_never_shown(with_key, gemini):
    key = gemini.variables["GOOGLE_API_KEY"]
    gemini.reply = lambda _: BAD_KEY
    assert "GOOGLE_API_KEY" in with_key.error("summarize", text=RETRIES)
    gemini.reply = lambda _: Status(400, f"Something is odd about {key}.")
    error = with_key.error("summarize", text=RETRIES)
    assert "Something is odd" in error and key not in error


def test_a_slow_call_holds_nothing_up_and_once_cancelled_calls_no_model(with_key, gemini):
    arrived, released, faithful = threading.Event(), threading.Event(), Faithful()

    def reply(prompt):
        if "idempotency" in prompt:
            arrived.set()
            released.wait(PATIENCE)
        return faithful(prompt)

    gemini.reply = reply
    slow = with_key.start("summarize", text=RETRIES)
    try:
        assert arrived.wait(PATIENCE)
        assert sentences(with_key.use("summarize", text=CACHE)[0]) and slow.cancel()
        with_key.use("read", text=CACHE)  # the cancellation went ahead of this
    finally:
        released.set()
    with_key.use("summarize", text=CACHE)  # as long as the cancelled one would have needed
    assert sum("idempotency" in prompt for prompt in gemini.prompts) == 1


def test_only_protocol_is_written_and_hanging_up_ends_everything(tmp_path, closed_port):
    """The model is a program that never answers, and a page never comes."""
    started, fetching, over = threading.Event(), threading.Event(), threading.Event()

    def never(event):
        return lambda _: (event.set(), over.wait(PATIENCE))

    def send(**message):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        server.stdin.flush()

    with Site({"/started": never(started), "/page": never(fetching)}) as site:
        script = f"import urllib.request as u; print('noise', flush=True); u.urlopen('{site.url}/started')"
        variables = bare_environment(tmp_path, closed_port) | {
            "REREAD_COMMAND": shlex.join([sys.executable, "-c", script]),
            "REREAD_ALLOW_LOCAL": "1",
            "PYTHONPROFILEIMPORTTIME": "1",
        }
        log, pipes = tmp_path / "log", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with log.open("w") as errors:
            server = subprocess.Popen([*COMMAND, "-m", "command"], env=variables, stderr=errors, **pipes)
        try:
            send(id=1, method="initialize", params=HELLO)
            assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "reread"
            assert "mcp.server" in log.read_text() and "langgraph" not in log.read_text()
            send(method="notifications/initialized")
            asked = {"check": {"summary": FACT, "text": RETRIES}, "read": {"url": f"{site.url}/page"}}
            for name, arguments in asked.items():
                send(id=name, method="tools/call", params={"name": name, "arguments": arguments})
            assert started.wait(PATIENCE) and fetching.wait(PATIENCE)
            [program, *_] = psutil.Process(server.pid).children()
            rest, _ = server.communicate(timeout=PATIENCE / 2)
            assert server.returncode == 0
            assert {json.loads(line)["jsonrpc"] for line in rest.splitlines()} <= {"2.0"}
            for _ in range(PATIENCE):
                if has_ended(program):
                    break
                over.wait(0.25)
            assert has_ended(program)
        finally:
            over.set()
            server.kill()


def test_a_client_that_leaves_before_its_answer_causes_no_traceback():
    unread, written = os.pipe()
    os.close(unread)
    hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO}) + "\n"
    with os.fdopen(written, "wb") as gone:
        done = subprocess.run(
            COMMAND, input=hello, stdout=gone, stderr=subprocess.PIPE, text=True, timeout=PATIENCE
        )
    assert (done.returncode, done.stderr) == (0, "")


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("arguments", [["--help"], ["summarize", ENGLISH]], ids=str)
def test_no_other_command_loads_the_sdk(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "reread", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in modules and not modules & {"mcp", "mcp_types", "reread.mcp"}
