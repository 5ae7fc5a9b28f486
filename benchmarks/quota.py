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
from tests.doubles.gemini import FREE_KEY, Gemini
from tests.doubles.provider import BLOCKED, CUT_OFF, DROP, EMPTY, MALFORMED, STALL, Status
from tests.doubles.server import Site
from tests.doubles.writer import Careless

MINUTE = 3.0
FAULTS = [Status(429, wait=0.5), Status(500), Status(503), DROP, STALL, BLOCKED, EMPTY, CUT_OFF, MALFORMED]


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
            ],
            env=ours | server.variables | {"REREAD_CACHE_DIR": folder},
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


def random_faults(runs: int = 100, share: float = 0.2) -> None:
    """Each request fails with probability `share`, in one of nine ways. The backoff is the real one."""

    def outcome(seed: int) -> tuple[str, int, int]:
        chance, writer, faults = random.Random(seed), Careless(), []

        def reply(prompt: str) -> object:
            if chance.random() >= share:
                return writer(prompt)
            faults.append(chance.choice(FAULTS))
            return faults[-1]

        with Site({"/": make_post(1500, 4, seed)}) as site, Gemini(reply) as server:
            try:
                summary = reread.summarize(
                    site.url, model="gemini", cache=False, timeout=5, **server.settings
                )
            except RereadError:
                return "failed", server.calls, len(faults)
        ending = (
            "with a shortfall" if summary.shortfalls else "with a warning" if summary.warnings else "whole"
        )
        return ending, server.calls, len(faults)

    with ThreadPoolExecutor(8) as pool:
        endings, calls, faults = zip(*pool.map(outcome, range(runs)), strict=True)
    kinds, counts = ["whole", "with a warning", "with a shortfall", "failed"], Counter(endings)
    print_table(
        ["Summaries", "Requests", "Faults", *(kind.capitalize() for kind in kinds)],
        [[runs, sum(calls), sum(faults), *(counts[kind] for kind in kinds)]],
    )


if __name__ == "__main__":
    free_key()
    print()
    random_faults()
