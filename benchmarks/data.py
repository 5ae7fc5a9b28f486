"""The public data sets that benchmarks read from `--data DIR`."""

import gzip
import json
from pathlib import Path


def rows(data: Path, name: str) -> list[dict]:
    """The rows of a gzipped JSON Lines table, such as `pages/aeb`."""
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def print_table(header: list[str], lines: list[list[object]]) -> None:
    for cells in (header, ["---"] * len(header), *lines):
        print("| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |")
