"""What a run has met outlives its process. Each `process` here is a new one, on the same checkpoints."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.doubles.gemini import Gemini
from tests.doubles.provider import STALL
from tests.doubles.writer import Careless, Faithful, stage
from tests.posts import ENGLISH, long_article

SCRIPT = """
import json, sys
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from reread import workflows

name, request, context, pause = json.loads(sys.argv[1])
with SqliteSaver.from_conn_string("threads.sqlite3") as saver:
    graph = getattr(workflows, name).builder.compile(checkpointer=saver, interrupt_before=pause)
    request = Command(resume=request) if request == "accept" else request
    config = {"configurable": {"thread_id": "1"}}
    output = graph.invoke(request, config, context={"cache": False, **context}, durability="sync")
print(json.dumps(output.get("summary")))
"""


def process(server, name, request, pause=(), **context):
    command = [sys.executable, "-c", SCRIPT, json.dumps([name, request, context, list(pause)])]
    return subprocess.Popen(command, env=os.environ | server.variables, stdout=subprocess.PIPE)


def summary_of(*arguments, **keywords):
    running = process(*arguments, **keywords)
    printed, _ = running.communicate()
    assert running.returncode == 0
    return json.loads(printed)


@pytest.fixture
def post():
    Path("post.md").write_text(long_article(4).markdown)
    return "post.md"


class PlansBadly(Careless):
    def plan(self, prompt):
        return {"tldr": [], "sections": ["b999 | Nowhere | 50"]}


@pytest.mark.parametrize("name", ["summarizer", "parent"])
def test_warnings_usage_and_the_budget_go_on_from_before(name, post):
    with Gemini(PlansBadly()) as gemini:
        assert summary_of(gemini, name, {"url": post}, review_plan=True, max_calls=3) is None
        assert gemini.calls == 1
        summary = summary_of(gemini, name, "accept", max_calls=3)
    assert gemini.calls == summary["usage"]["calls"] == 3
    assert summary["usage"]["input_tokens"] == gemini.input_tokens
    assert sum("The outline follows the post's own structure" in note for note in summary["warnings"]) == 1
    assert "--max-calls 3" in summary["shortfalls"][0]


def test_parts_that_were_killed_under_way_share_one_budget(post):
    all_written, writer = threading.Barrier(4), Faithful()

    def stalling(prompt):
        if stage(prompt) != "critique":
            return writer(prompt)
        all_written.wait(60)
        return STALL

    with Gemini(stalling) as first:
        running = process(first, "summarizer", {"url": post}, parallel=3, max_calls=6)
        all_written.wait(60)
        running.kill()
        running.communicate()
    with Gemini(writer) as second:
        summary = summary_of(second, "summarizer", None, max_calls=4)
    assert [*map(stage, second.prompts)] == ["critique"]
    assert summary["usage"]["calls"] == 4


def test_a_summary_asked_for_in_korean_stays_so():
    with Gemini(Faithful()) as gemini:
        assert (
            summary_of(gemini, "parent", {"text": f"Summarize {ENGLISH} in Korean"}, ["summarizer"]) is None
        )
        assert summary_of(gemini, "parent", None)["language"] == "ko"
    assert all("Korean" in prompt for prompt in gemini.prompts)
