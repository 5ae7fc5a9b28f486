"""Simulated latency and tokens: `python -m benchmarks.latency [against_plain|speed|growth|overlap]`.

The real Gemini client calls a loopback double that takes 0.6 s plus 150 output tokens a second, and counts
four bytes as a token. A schema counts as input, and JSON as output. Nothing here measures a model.
"""

import argparse
import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx
from langchain_google_genai import ChatGoogleGenerativeAI

import reread
from benchmarks.data import print_table
from benchmarks.latency_post import make_post
from benchmarks.latency_rivals import published, replying_with, single_call
from reread.graphs.values import Summary, prose_words
from reread.workflows import summarizer
from tests.doubles.gemini import Gemini
from tests.doubles.provider import count_tokens
from tests.doubles.server import Site
from tests.doubles.writer import Careless, Faithful

DELAY, SPEED = 0.6, 150
MODEL = "gemini-3.8-flash"


def summarize(server: Gemini, url: str, **settings: object) -> Summary:
    with tempfile.TemporaryDirectory() as empty_cache:
        summary = reread.summarize(url, model=MODEL, cache_dir=empty_cache, **server.settings, **settings)
    if problems := summary.shortfalls + summary.warnings:
        sys.exit(f"The run was not a clean one: {problems}")
    return summary


def texts(summary: Summary) -> list[str]:
    """Each section's heading and sentences, with the TL;DR in the first."""
    sections = [" ".join([s.heading, *(claim.text for claim in s.claims)]) for s in summary.sections]
    return [" ".join([*(claim.text for claim in summary.tldr), sections[0]]), *sections[1:]]


class Measured(NamedTuple):
    seconds: float
    calls: int
    read: int
    written: int
    words: int


def against_plain() -> None:
    """The default summary of a 4,000-word post, beside one plain streamed call that writes the same text."""
    with Site({"/post": make_post(4000, doubled=True)}) as site, Gemini(Faithful()) as server:
        url, lines = f"{site.url}/post", []
        text = "\n\n".join(texts(summarize(server, url)))
        model = ChatGoogleGenerativeAI(model=MODEL, api_key="test-key", base_url=server.url, vertexai=False)

        def plain() -> Iterator[bool]:
            return (
                bool(piece.text) for piece in model.stream(f"Summarize this.\n\n{reread.read(url).markdown}")
            )

        def ours() -> Iterator[bool]:
            events = reread.stream(url, model=MODEL, cache=False, **server.settings)
            return (event.kind == "text" for event in events)

        base = streamed(server, text, plain)
        for name, writer in {"Clean": Faithful(), "One fix": Careless(1), "Eight fixes": Careless()}.items():
            run = streamed(server, writer, ours)
            lines.append([name, server.calls, *(f"{own / base[key]:.2f}×" for key, own in run.items())])
    print_table(
        ["Draft", "Calls", *base], [["One plain call", 1, *(f"{v:,.5g}" for v in base.values())], *lines]
    )


def streamed(server: Gemini, reply: object, contender: Callable[[], Iterator[bool]]) -> dict[str, float]:
    """Medians of three runs. The contender yields whether each thing that comes has words for a reader."""
    server.reply, server.delay, server.speed = reply, 0, float("inf")
    list(contender())  # warms the imports
    server.delay, server.speed, runs = DELAY, SPEED, []
    for _ in range(3):
        server.requests.clear()
        server.prompts.clear()
        server.input_tokens, began = 0, time.perf_counter()
        times = [time.perf_counter() - began for has_words in contender() if has_words]
        runs.append((times[0], time.perf_counter() - began))
    prefix = os.path.commonprefix(server.prompts)  # noqa: RUF071
    shared = count_tokens(prefix) if server.prompts[1:] else 0
    outside = server.input_tokens - server.calls * shared
    return {
        "First words": round(median(first for first, _ in runs), 2),
        "Finished": round(median(last for _, last in runs), 2),
        "Tokens in, outside the shared prefix": outside,
        "With the prefix once": outside + shared,
        "In all": server.input_tokens,
    }


def measure(server: Gemini, reply: object, contender: Callable[[], str]) -> Measured:
    """One run, after another without latency has warmed the imports."""
    server.reply, server.delay, server.speed = reply, 0, float("inf")
    contender()
    server.delay, server.speed = DELAY, SPEED
    server.requests.clear()
    server.input_tokens = server.output_tokens = 0
    began = time.perf_counter()
    words = len(contender().split())
    return Measured(
        time.perf_counter() - began, server.calls, server.input_tokens, server.output_tokens, words
    )


def speed() -> None:
    """A 4,000-word post in eight sections, on a page twice its size, with one revision allowed."""
    with Site({"/post": make_post(4000, doubled=True)}) as site, Gemini(Faithful()) as server:
        url = f"{site.url}/post"
        reference = summarize(server, url, parallel=8)
        if len(reference.sections) != 8 or abs(prose_words(reference.article.body) - 4000) > 200:
            sys.exit("The page was not read as eight sections of 4,000 words in all.")
        rivals = replying_with(texts(reference))
        model = ChatGoogleGenerativeAI(model=MODEL, api_key="test-key", base_url=server.url, vertexai=False)

        def ours(writer: Faithful, **settings: object) -> Measured:
            return measure(server, writer, lambda: " ".join(texts(summarize(server, url, **settings))))

        base = measure(server, rivals, lambda: published(model, url))
        results = {
            "The published design": base,
            "One plain call": measure(server, rivals, lambda: single_call(model, url)),
            "Default, a fix in every section": ours(Careless()),
            "Default, clean drafts": ours(Faithful()),
            "`--parallel 8`, a fix in every section": ours(Careless(), parallel=8),
            "`--parallel 8`, clean drafts": ours(Faithful(), parallel=8),
            "`--depth quick`": ours(Faithful(), depth="quick"),
        }
    print_table(
        ["Contender", "Simulated seconds", "Speed-up", "Calls", "Tokens in", "Tokens out", "Summary words"],
        [
            [
                name,
                f"{run.seconds:.1f}",
                f"{base.seconds / run.seconds:.2f}×",
                run.calls,
                f"{run.read:,} ({run.read / base.read:.0%})",
                f"{run.written:,}",
                run.words,
            ]
            for name, run in results.items()
        ],
    )


def growth() -> None:
    """Tokens against the length of the post, with a fix in every section."""
    lines = []
    for words in (3000, 6000, 12_500, 25_000, 50_000):
        with Site({"/post": make_post(words, words // 500)}) as site, Gemini(Careless()) as server:
            summarize(server, f"{site.url}/post")
        tokens = server.input_tokens + server.output_tokens
        lines.append(
            [words, server.calls, server.input_tokens, server.output_tokens, f"{tokens / words:.1f}"]
        )
    print_table(["Words", "Calls", "Tokens in", "Tokens out", "Tokens a word"], lines)


def overlap() -> None:
    """The most calls in flight with sixteen parts, under each way of running the graph."""
    context = {"model": MODEL, "parallel": 16, "concurrency": 16, "cache": False}
    with Site({"/post": make_post(8000, 16)}) as site, Gemini(Faithful(), delay=3) as server:
        os.environ.update(server.variables, REREAD_ALLOW_LOCAL="1")
        request, lines = {"url": f"{site.url}/post"}, []
        for name, run in {
            "invoke": lambda: summarizer.invoke(request, context=context),
            "ainvoke": lambda: asyncio.run(summarizer.ainvoke(request, context=context)),
            "langgraph dev": lambda: _through_server(request, context),
        }.items():
            server.peak = 0
            run()
            lines.append([name, server.peak])
    print_table(["Run by", "Calls in flight"], lines)


def _through_server(request: dict, context: dict) -> None:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    quiet = {
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        "LANGSMITH_TRACING": "false",
    }
    command = [
        sys.executable,
        "-m",
        "langgraph_cli",
        "dev",
        "--no-browser",
        "--no-reload",
        "--port",
        str(port),
    ]
    with tempfile.TemporaryDirectory() as folder:
        config = {"dependencies": ["."], "graphs": {"summarizer": "reread.workflows:summarizer"}}
        Path(folder, "langgraph.json").write_text(json.dumps(config))
        with subprocess.Popen(
            command, cwd=folder, env=os.environ | quiet, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT
        ) as process:
            try:
                patient = httpx.HTTPTransport(retries=9)  # it backs off until the server listens
                with httpx.Client(transport=patient, timeout=120) as client:
                    body = {"assistant_id": "summarizer", "input": request, "context": context}
                    if (
                        "final_doc"
                        not in (reply := client.post(f"http://127.0.0.1:{port}/runs/wait", json=body)).json()
                    ):
                        sys.exit(f"The server's run failed: {reply.text}")
            finally:
                process.terminate()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (against_plain, speed, growth, overlap)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=list(parts), help="default: all")
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else parts:
        parts[name]()
        print()
