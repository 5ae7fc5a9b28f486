"""A free key's limits and random faults, from a loopback Gemini double: `python -m benchmarks.quota`."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import reread
from benchmarks.data import print_table
from benchmarks.latency_post import make_post
from reread.graphs.values import RereadError
from tests.doubles.gemini import BARE_429, DEADLINE, FREE_KEY, OVERLOADED, RECITATION, Gemini
from tests.doubles.provider import BLOCKED, CUT_OFF, DROP, EMPTY, MALFORMED, STALL, Midway, Status
from tests.doubles.server import Site
from tests.doubles.writer import Careless

MINUTE = 3.0
FLASH = "gemini-3.8-flash"
FAULTS = [Status(429, wait=0.5), BARE_429, Status(500), OVERLOADED, DEADLINE, DROP, STALL]
FAULTS += [BLOCKED, RECITATION, EMPTY, CUT_OFF, MALFORMED]
CUTS = [None, DROP, OVERLOADED]
"""How a stream may end in the middle."""


def free_key() -> None:
    """Ten posts of 9,000 words through the command, with default settings. Every section needs a fix."""
    pages = {f"/{number}": make_post(9000, 12, seed=number) for number in range(10)}
    with (
        Site(pages) as site,
        Gemini(Careless(), quotas=FREE_KEY, minute=MINUTE) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        ours = {name: value for name, value in os.environ.items() if not name.startswith("REREAD_")}
        finished = subprocess.run(
            [
                sys.executable,
                "-m",
                "reread",
                "summarize",
                *(site.url + path for path in pages),
                "-o",
                "notes",
                "--no-save",
            ],
            env=ours | server.variables | {"REREAD_CACHE_DIR": folder, "XDG_CONFIG_HOME": folder},
            cwd=folder,
            capture_output=True,
            text=True,
        )
    done = sum(json.loads(line)["status"] == "done" for line in finished.stdout.splitlines())
    accepted = [len(server.accepted[model]) for model in FREE_KEY]
    print_table(
        ["Posts done", "Exit status", *(f"Calls to {model}" for model in FREE_KEY), "Answered with 429"],
        [[f"{done} of {len(pages)}", finished.returncode, *accepted, server.calls - sum(accepted)]],
    )


def overloaded(posts: int = 100) -> None:
    """The first model refuses every request. Each post is a run, and then all are one batch."""
    pages, rows = {f"/{number}": make_post(1500, 4, number) for number in range(posts)}, []
    for name, trouble in {"503": OVERLOADED, "Bare 429": BARE_429}.items():
        with Site(pages) as site, Gemini(Careless(), troubles={FLASH: trouble}) as server:
            urls, settings = [site.url + path for path in pages], {"model": "gemini", "cache": False}
            for how, runs in {"a run each": [[url] for url in urls], "one batch": [urls]}.items():
                done, wasted = 0, []
                for sources in runs:
                    server.requests.clear()
                    outcomes = reread.summarize_all(sources, **settings, **server.settings)
                    done += sum(outcome.status == "done" for outcome in outcomes)
                    wasted.append(server.models.count(FLASH))
                rows.append([f"{name}, {how}", f"{done} of {posts}", max(wasted)])
    print_table(["First model's answer", "Posts done", "Most requests wasted in a run"], rows)


def random_faults(runs: int = 100, share: float = 0.2) -> None:
    """Each request fails with probability `share`, in one of fifteen ways. The backoff is the real one."""

    def outcome(seed: int) -> tuple[str, int, int]:
        chance, writer, faults = random.Random(seed), Careless(), []

        def reply(prompt: str) -> object:
            if chance.random() >= share:
                return writer(prompt)
            whole = str(writer(prompt))
            cuts = [Midway(whole[: chance.randrange(len(whole))], cut) for cut in CUTS]
            faults.append(chance.choice(FAULTS + cuts))
            return faults[-1]

        with Site({"/": make_post(1500, 4, seed)}) as site, Gemini(reply) as server:
            try:
                summary = reread.summarize(
                    site.url, model="gemini", cache=False, timeout=5, **server.settings
                )
            except RereadError:
                return "failed", server.calls, len(faults)
        warnings = [warning for warning in summary.warnings if "took over" not in warning]
        ending = "with a shortfall" if summary.shortfalls else "with a lost step" if warnings else "whole"
        return ending, server.calls, len(faults)

    with ThreadPoolExecutor(8) as pool:
        endings, calls, faults = zip(*pool.map(outcome, range(runs)), strict=True)
    kinds, counts = ["whole", "with a lost step", "with a shortfall", "failed"], Counter(endings)
    print_table(
        ["Summaries", "Requests", "Faults", *(kind.capitalize() for kind in kinds)],
        [[runs, sum(calls), sum(faults), *(counts[kind] for kind in kinds)]],
    )


if __name__ == "__main__":
    free_key()
    print()
    overloaded()
    print()
    random_faults()
