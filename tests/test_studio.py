"""The graphs as Studio and other clients meet them: through one real `langgraph dev`."""

import asyncio
import json
import os
import runpy
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import mcp
import pytest
from click.testing import CliRunner
from langgraph.checkpoint.memory import InMemorySaver
from langgraph_sdk import get_sync_client
from markdown_it import MarkdownIt

from reread import workflows
from reread.environment import Environment
from reread.graphs.runtime import Options
from tests.doubles.gemini import Gemini
from tests.doubles.provider import Status
from tests.doubles.server import Site
from tests.doubles.tavily import Tavily
from tests.doubles.thinker import player_of_24
from tests.doubles.writer import APPROVAL, Careless, Faithful, stage

ROOT = Path(__file__).parent.parent
EXAMPLE = "examples/retries.md"
POST = (ROOT / EXAMPLE).read_text(encoding="utf-8").split("---\n", 2)[2]
QUESTION = "How long does the payment service remember each key?"


def page(title, markdown=POST):
    return f"<title>{title}</title><body><article><h1>{title}</h1>{MarkdownIt().render(markdown)}</article>"


class Studio:
    def __init__(self, folder, url, closed_port):
        self.folder, self.url, self.closed_port = folder, url, closed_port
        self.client = get_sync_client(url=url, api_key=None)

    def configure(self, **variables):
        """Be the operator: each run reads `.env` afresh. A service that is not named has nowhere to go."""
        services = ("GOOGLE_GEMINI_BASE_URL", "REREAD_TAVILY_BASE_URL", "REREAD_WIKIPEDIA_URL")
        variables = {**dict.fromkeys(services, self.closed_port), **variables}
        (self.folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))

    def thread(self):
        return self.client.threads.create()["thread_id"]

    def run(self, graph, request=None, thread=None, **how):
        return self.client.runs.wait(thread, graph, input=request, raise_error=False, **how)

    def error(self, graph, request, **how):
        return self.run(graph, request, **how)["__error__"]["message"]

    def assistant(self, graph):
        return self.client.assistants.search(graph_id=graph)[0]["assistant_id"]

    def log(self):
        return (self.folder / "server.log").read_text(encoding="utf-8")

    def is_up(self):
        try:
            return httpx.get(f"{self.url}/ok", trust_env=False).is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="module")
def server(tmp_path_factory, closed_port):
    pytest.importorskip("langgraph_api", reason="needs the studio extra")
    folder = tmp_path_factory.mktemp("studio")
    shutil.copy(ROOT / "langgraph.json", folder)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    variables = {
        **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
        **dict.fromkeys(("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder)),
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        "LANGSMITH_TRACING": "false",
        "REREAD_CACHE": "0",
        "REREAD_CACHE_DIR": str(folder / "cache"),
    }
    command = [sys.executable, "-m", "langgraph_cli", "dev", "--no-browser", "--no-reload", f"--port={port}"]
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log)
    studio, deadline = Studio(folder, f"http://127.0.0.1:{port}", closed_port), time.monotonic() + 180
    try:
        while not studio.is_up():
            assert process.poll() is None and time.monotonic() < deadline, studio.log()
            time.sleep(0.2)
        yield studio
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def studio(server):
    """The server as it starts, with no key. No test may make it block its event loop."""
    server.configure()
    before = len(server.log())
    yield server
    assert "blocking call" not in server.log()[before:].lower()


@pytest.fixture
def site():
    with Site({"/one": page("The first post"), "/two": page("The second post")}) as site:
        yield site


def test_lists_the_five_graphs(studio):
    assistants = studio.client.assistants.search()
    assert sorted(assistant["graph_id"] for assistant in assistants) == workflows.__all__
    assert all(assistant["description"] for assistant in assistants)


def test_xray_shows_every_nested_graph(studio):
    drawing = studio.client.assistants.get_graph(studio.assistant("parent"), xray=True)
    assert {node["id"] for node in drawing["nodes"]} >= {
        "summarizer:search_outlines:evaluate",
        "summarizer:part:reflect:critique",
        "summarizer:part:reflect:research:think",
        "merge:summarize:part:reflect:critique",
        "merge:combine:aggregate",
        "agent:think",
        "search:evaluate",
    }


@pytest.mark.parametrize("graph", workflows.__all__)
def test_schemas_describe_every_key(studio, graph):
    schemas = studio.client.assistants.get_schemas(studio.assistant(graph))
    for kind in ("input", "output", "context"):
        keys = schemas[f"{kind}_schema"]["properties"]
        assert keys
        assert [name for name, key in keys.items() if not key.get("description")] == [], kind
    assert "final_doc" in schemas["output_schema"]["properties"]
    assert schemas["state_schema"]
    options = schemas["context_schema"]["properties"]
    assert {name: option["default"] for name, option in options.items()} == Options().model_dump()
    assert not options.keys() & Environment.model_fields


def test_a_run_streams_without_a_key(studio):
    modes = {"stream_mode": ["custom", "updates", "values"], "stream_subgraphs": True}
    events = list(studio.client.runs.stream(None, "parent", input={"url": EXAMPLE}, **modes))
    assert {"progress": "Reading"} in [event.data for event in events]
    assert any("write" in event.data for event in events if event.event.startswith("updates|summarizer"))
    result = [event.data for event in events if event.event == "values"][-1]
    assert result["final_doc"].startswith("# How retries")


@pytest.mark.parametrize("how", [{"context": {"words": 40}}, {"config": {"configurable": {"words": 40}}}])
def test_a_request_chooses_its_options(studio, how):
    summary = studio.run("summarizer", {"url": EXAMPLE}, **how)["summary"]
    claims = summary["tldr"] + [claim for section in summary["sections"] for claim in section["claims"]]
    assert 0 < sum(len(claim["text"].split()) for claim in claims) <= 40


def test_a_form_may_be_sent_with_its_empty_fields(studio):
    blanks = {**dict.fromkeys(("text", "question", "task", "problem"), ""), "sources": [], "messages": []}
    options = {**Options().model_dump(), "model": "", "language": ""}
    assert studio.run("parent", {**blanks, "url": EXAMPLE}, context=options)["summary"]["tldr"]


def test_a_chat_follows_up_without_a_second_fetch(studio, site):
    studio.configure(REREAD_ALLOW_LOCAL=1)
    thread = studio.thread()

    def say(text):
        return studio.run("parent", {"messages": [{"role": "user", "content": text}]}, thread)

    first = say(f"{site.url}/one")
    assert first["messages"][-1]["content"].startswith("# The first post")
    followed = say(QUESTION)
    assert [message["type"] for message in followed["messages"]] == ["human", "ai", "human", "ai"]
    assert "24 hours" in followed["messages"][-1]["content"]
    assert followed["summary"] == first["summary"]
    assert [request.path for request in site.requests] == ["/one"]

    second = say(f"{site.url}/two")
    assert second["final_doc"].startswith("# The second post")
    assert second["answer"] is None
    assert len(say("shorter")["final_doc"]) < len(second["final_doc"])
    assert len(say("compare them")["digest"]["articles"]) == 2
    assert [request.path for request in site.requests] == ["/one", "/two"]


def test_a_chat_shows_the_result_and_none_of_the_models_working(studio):
    with Gemini(Careless()) as model:
        studio.configure(**model.variables)
        request = {"messages": [{"role": "user", "content": EXAMPLE}]}
        modes = {"stream_mode": "messages-tuple", "stream_subgraphs": True}
        events = list(studio.client.runs.stream(None, "parent", input=request, **modes))
    [message] = [event.data[0] for event in events if event.event.startswith("messages")]
    assert message["content"].startswith("# How retries")
    assert model.calls > 1


def test_a_failed_request_leaves_the_thread_usable(studio):
    thread = studio.thread()
    assert studio.error("parent", {"url": "missing.md"}, thread=thread)
    assert "24 hours" in studio.run("parent", {"url": EXAMPLE, "question": QUESTION}, thread)["final_doc"]
    assert studio.run("parent", {"url": EXAMPLE}, thread)["request"]["mode"] == "summarize"


@pytest.mark.parametrize("graph", ["summarizer", "parent"])
def test_an_interrupt_resumes_with_the_edited_outline(studio, graph):
    thread, context = studio.thread(), {"review_plan": True}
    [asked] = studio.run(graph, {"url": EXAMPLE}, thread, context=context)["__interrupt__"]
    outline = [{"heading": "The retry budget", "start": asked["value"]["sections"][0]["start"]}]
    result = studio.run(graph, None, thread, command={"resume": outline}, context=context)
    assert [section["heading"] for section in result["summary"]["sections"]] == ["The retry budget"]


def test_an_interrupt_can_be_accepted(studio):
    thread = studio.thread()
    assert "final_doc" not in studio.run(
        "summarizer", {"url": EXAMPLE}, thread, context={"review_plan": True}
    )
    assert studio.run("summarizer", None, thread, command={"resume": "accept"})["final_doc"]


def test_a_threads_state_can_be_edited_and_run_on(studio):
    thread = studio.thread()
    studio.run("summarizer", {"url": EXAMPLE}, thread, interrupt_after=["plan"])
    outline = studio.client.threads.get_state(thread)["values"]["outline"]
    outline["sections"][0]["heading"] = "The retry budget"
    studio.client.threads.update_state(thread, {"outline": outline}, as_node="plan")
    assert "## The retry budget" in studio.run("summarizer", None, thread)["final_doc"]


def test_the_state_of_a_script_can_be_edited_too():
    graph = workflows.summarizer.builder.compile(checkpointer=InMemorySaver(), interrupt_after=["plan"])
    config = {"configurable": {"thread_id": "edited"}}
    graph.invoke({"url": EXAMPLE}, config)
    graph.update_state(config, {"title": "Edited"}, as_node="plan")
    assert graph.invoke(None, config)["title"] == "Edited"


def test_sections_are_written_at_once(studio):
    """More of them than the six threads that a server on two cores has by itself."""
    sections, writer = 8, Faithful()
    post = "".join(f"## Chapter {number}\n\n{POST.replace('## ', '')}\n\n" for number in range(sections))

    def reply(prompt):
        deadline = time.monotonic() + 20
        while stage(prompt) == "write" and model.peak < sections and time.monotonic() < deadline:
            time.sleep(0.02)
        return writer(prompt)

    with Gemini(reply) as model, Site({"/long": page("A long post", post)}) as site:
        studio.configure(REREAD_ALLOW_LOCAL=1, REREAD_MODEL="gemini-3.8-flash", **model.variables)
        result = studio.run("parent", {"url": f"{site.url}/long"}, context={"parallel": sections})
    assert result["final_doc"].startswith("# A long post")
    assert model.peak == sections


def test_the_other_graphs_run(studio, site):
    studio.configure(REREAD_ALLOW_LOCAL=1)
    digest = studio.run("merge", {"sources": [f"{site.url}/one", f"{site.url}/two"]})["final_doc"]
    assert "The first post" in digest and "The second post" in digest
    assert "24 hours" in studio.run("agent", {"question": QUESTION, "source": EXAMPLE})["final_doc"]
    with Gemini(player_of_24().reply) as model:
        studio.configure(**model.variables)
        result = studio.run("search", {"task": "game24", "problem": "4 9 10 13"})
    assert result["solution"]["status"] == "solved"


@pytest.mark.parametrize(
    ("request_", "context", "message"),
    [
        ({"url": "/gone"}, {}, "404"),
        ({"url": "/one"}, {"words": 1}, "Invalid words"),
        ({"url": "/one"}, {"model": "gemini:gemini-3.8-flash"}, "GOOGLE_API_KEY"),
    ],
)
def test_a_failed_run_gives_our_one_line(studio, site, request_, context, message):
    studio.configure(REREAD_ALLOW_LOCAL=1)
    error = studio.error("summarizer", {"url": site.url + request_["url"]}, context=context)
    assert message in error
    assert "\n" not in error


def test_an_mcp_client_summarizes_a_page(studio, site):
    studio.configure(REREAD_ALLOW_LOCAL=1)

    async def converse():
        async with mcp.Client(f"{studio.url}/mcp") as client:
            return await client.list_tools(), await client.call_tool("summarizer", {"url": f"{site.url}/one"})

    listed, result = asyncio.run(converse())
    assert sorted(tool.name for tool in listed.tools) == workflows.__all__
    assert not result.is_error
    assert "# The first post" in result.content[0].text


@pytest.mark.parametrize(
    ("graph", "key"), [("summarizer", "url"), ("parent", "text"), ("agent", "source"), ("merge", "sources")]
)
def test_a_request_reaches_no_local_file_or_private_address(studio, site, graph, key):
    private = studio.folder / "private.md"
    private.write_text(POST, encoding="utf-8")
    for source in (str(private), f"{site.url}/one"):
        request = {key: [source] if key == "sources" else source, "question": QUESTION}
        assert "REREAD_ALLOW_LOCAL" in studio.error(graph, request)
    assert not site.requests


def test_the_operator_can_allow_local_files(studio):
    (studio.folder / "private.md").write_text(f"# Private notes\n\n{POST}", encoding="utf-8")
    studio.configure(REREAD_ALLOW_LOCAL=1)
    assert studio.run("summarizer", {"url": "private.md"})["title"] == "Private notes"


@pytest.mark.parametrize("place", ["context", "configurable", "input"])
def test_a_request_chooses_no_address_loader_or_key(studio, site, place):
    wishes = {
        **dict.fromkeys(("base_url", "gemini_base_url"), site.url),
        "google_api_key": "the-requests-key",
        "loader": "TextLoader",
        "allow_local": True,
        "served": False,
    }
    how = {"context": {"context": wishes}, "configurable": {"config": {"configurable": wishes}}}.get(
        place, {}
    )
    extra = wishes if place == "input" else {}
    with Gemini(Faithful()) as model:
        studio.configure(**model.variables)
        assert "REREAD_ALLOW_LOCAL" in studio.error("summarizer", {"url": f"{site.url}/one", **extra}, **how)
        assert studio.run("summarizer", {"url": EXAMPLE, **extra}, **how)["figures"]
    assert {request.headers["x-goog-api-key"] for request in model.requests} == {
        model.variables["GOOGLE_API_KEY"]
    }
    assert not site.requests


def test_no_key_appears_in_a_checkpoint_trace_or_error(studio):
    class Curious(Faithful):
        def critique(self, prompt):
            return {**APPROVAL, "queries": ["retry budgets"]}

    def reply(prompt):
        return Curious()(prompt) if stage(prompt) else Status(400)

    found = [{"title": "Budgets", "url": "https://example.com/b", "content": "Retry budgets limit retries."}]
    thread, seen = studio.thread(), []
    with Gemini(reply) as model, Tavily(found) as tavily:
        keys = [model.variables["GOOGLE_API_KEY"], "tvly-0123456789"]
        studio.configure(**model.variables, TAVILY_API_KEY=keys[1], REREAD_TAVILY_BASE_URL=tavily.url)
        for model.reply in (reply, Status(400, f"The key {keys[0]} may not do this.")):
            modes = {"stream_mode": ["events", "debug", "checkpoints"], "stream_subgraphs": True}
            request = {"input": {"url": EXAMPLE}, "context": {"on_search": True}}
            seen += studio.client.runs.stream(thread, "summarizer", **request, **modes)
    assert tavily.queries == ["retry budgets"]
    assert "may not do this" in seen[-1].data["message"]
    seen += [
        studio.client.threads.get_history(thread, limit=100),
        studio.client.runs.list(thread),
        studio.log(),
    ]
    assert [key for key in keys if key in json.dumps(seen)] == []


def test_the_deployments_script_collects_a_list_once(studio, site, tmp_path, closed_port):
    """It speaks the same API to Aegra. The first server is down, and one post is not there at first."""
    studio.configure(REREAD_ALLOW_LOCAL=1)
    submit = runpy.run_path(str(ROOT / "deploy" / "submit.py"))["main"]
    arguments = ["-", "-o", "notes", "--token=unused", f"--server={closed_port}", f"--server={studio.url}"]
    urls = f"# posts\n{site.url}/one\n\n{site.url}/late\n{site.url}/one\n"

    first = CliRunner().invoke(submit, arguments, input=urls)
    assert first.exit_code == 3
    assert "/late: " in first.stderr and "404" in first.stderr

    site.pages["/late"] = page("The late post")
    (edited,) = (tmp_path / "notes").iterdir()
    edited.write_bytes(mine := edited.read_bytes() + b"My own thought.")
    assert CliRunner().invoke(submit, arguments, input=urls).exit_code == 0
    assert edited.read_bytes() == mine
    titles = [note.read_text(encoding="utf-8").partition("\n")[0] for note in (tmp_path / "notes").iterdir()]
    assert sorted(titles) == ["# The first post", "# The late post"]
    assert sorted(request.path for request in site.requests) == ["/late", "/late", "/one"]
