"""Time and memory of whole commands, against importing LangGraph: `python -m benchmarks.startup` (Unix)."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.data import print_table
from benchmarks.latency_post import make_post

ROUNDS = 7
COMMANDS = {
    "import langgraph.graph": ["-c", "import langgraph.graph"],
    "reread summarize, offline, a 5,000-word page": [
        "-m",
        "reread",
        "summarize",
        "post.html",
        "-m",
        "offline",
    ],
    "reread --help": ["-m", "reread", "--help"],
}
HEAVY = ("langgraph", "langchain", "google", "openai", "anthropic", "ollama", "tavily", "reread.graphs")


def run(arguments: list[str], folder: str, variables: dict[str, str]) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=variables,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, process.returncode, used = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed.")
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "post.html").write_text(make_post(5000))
        # Every contender gets compiled bytecode, as after `pip install`; the first round writes it.
        variables = os.environ | {"PYTHONPYCACHEPREFIX": f"{folder}/bytecode", "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [
            [run(command, folder, variables) for command in COMMANDS.values()] for _ in range(ROUNDS + 1)
        ]
        traced = [sys.executable, "-X", "importtime", *COMMANDS["reread --help"]]
        imports = subprocess.run(traced, cwd=folder, capture_output=True, text=True, check=True).stderr
    medians = [[*map(statistics.median, zip(*runs, strict=True))] for runs in zip(*rounds[1:], strict=True)]
    base_seconds, base_cpu, _ = medians[0]
    print_table(
        ["Command", "Seconds", "Ratio", "CPU seconds", "Ratio", "Peak MB"],
        [
            [
                name,
                f"{wall:.2f}",
                f"{wall / base_seconds:.2f}×",
                f"{cpu:.2f}",
                f"{cpu / base_cpu:.2f}×",
                round(mb),
            ]
            for name, (wall, cpu, mb) in zip(COMMANDS, medians, strict=True)
        ],
    )
    heavy = [name for line in imports.splitlines() if (name := line.split("|")[-1].strip()).startswith(HEAVY)]
    print(f"\nGraphs and providers that --help imports: {', '.join(heavy) or 'none'}")


if __name__ == "__main__":
    main()
