"""The page against the API: `python -m benchmarks.serving` (needs Chromium on PATH).

`reread serve` runs as a process of its own, and calls the double of `benchmarks.latency`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

import httpx
from playwright.sync_api import Page, sync_playwright

import reread
from benchmarks.data import print_table
from benchmarks.latency import DELAY, MODEL, SPEED
from benchmarks.latency_post import make_post
from tests.doubles.gemini import Gemini
from tests.doubles.server import Site
from tests.doubles.writer import Faithful

ROUNDS, AT_ONCE = 7, 20
_FIRST_WORDS = """() => new Promise((resolve) => {
    const began = performance.now();
    const look = () => document.querySelector("#reading:not([hidden]) .claim")
        ? resolve((performance.now() - began) / 1000) : requestAnimationFrame(look);
    document.getElementById("begin").click();
    look();
})"""


@contextmanager
def serving(model: Gemini, folder: str) -> Iterator[str]:
    command = [
        sys.executable,
        "-m",
        "reread",
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--no-cache",
        "-m",
        MODEL,
    ]
    variables = os.environ | model.variables | {"REREAD_DATA_DIR": folder}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def by_api(model: Gemini, url: str) -> float:
    began, events = time.perf_counter(), reread.stream(url, model=MODEL, cache=False, **model.settings)
    return next(iter([time.perf_counter() - began for event in events if event.kind == "text"]))


def by_page(page: Page, url: str) -> float:
    """From the press of the button to the frame that has the first sentence."""
    page.evaluate("location.hash = '/'")
    page.locator("#text").fill(url)
    seconds = page.evaluate(_FIRST_WORDS)
    page.locator("[data-does=copy]").wait_for()
    return seconds


def whole_run(address: str, url: str) -> float:
    """Its seconds, with every event read as the page would read it."""
    origin, _, token = address.partition("/?token=")
    with httpx.Client(base_url=origin, headers={"Authorization": f"Bearer {token}"}, timeout=300) as client:
        began, reading = time.perf_counter(), client.post("/api/readings", data={"text": url}).json()["id"]
        events = client.get(f"/api/readings/{reading}").text.split("\n\n")
    turn = json.loads(
        [event for event in events if event.startswith("event: turn")][-1].partition("data: ")[2]
    )
    if "markdown" not in turn or "shortfall" in turn["html"]:
        sys.exit(f"The run on {url} did not finish cleanly.")
    return time.perf_counter() - began


def main() -> None:
    posts = {f"/{seed}": make_post(4000, seed=seed, doubled=True) for seed in range(AT_ONCE)}
    with (
        Site(posts) as site,
        Gemini(Faithful(), delay=DELAY, speed=SPEED) as model,
        tempfile.TemporaryDirectory() as folder,
        serving(model, folder) as address,
    ):
        urls = [site.url + path for path in posts]
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(address)
            cold, *rounds = [(by_api(model, urls[0]), by_page(page, urls[0])) for _ in range(ROUNDS + 1)]
        alone = whole_run(address, urls[0])
        with ThreadPoolExecutor(AT_ONCE) as pool:
            together = [*pool.map(lambda url: whole_run(address, url), urls)]
        saved = len(reread.Library(data_dir=folder).posts())
    api, shown = (median(times) for times in zip(*rounds, strict=True))
    print_table(
        ["What", "Seconds", "Against", "Ratio"],
        [
            [what, f"{own:.2f}", f"{other}, {base:.2f}", f"{own / base:.2f}×"]
            for what, own, other, base in [
                ("First words on the page", shown, "the API's", api),
                ("The same, in a server's first run", cold[1], "the API's first", cold[0]),
                (f"The last of {AT_ONCE} runs at once", max(together), "one alone", alone),
            ]
        ],
    )
    print(f"\nFinished: {len(together)} of {AT_ONCE}. In the library: {saved}.")


if __name__ == "__main__":
    main()
