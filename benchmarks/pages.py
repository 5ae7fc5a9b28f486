"""Every stored page through the offline summarizer: each must give a summary or a clear refusal.

python -m benchmarks.pages --data DIR
"""

import argparse
import gzip
import sys
import traceback
from collections import Counter
from pathlib import Path

import reread
from benchmarks.data import print_table, rows
from reread.sources.formats import read_bytes


def outcome(data: Path, row: dict) -> str:
    try:
        article = read_bytes(gzip.decompress((data / row["html"]).read_bytes()), url=row["url"] or "")
        reread.summarize(article, model="offline")
    except reread.RereadError as refusal:
        print(f"{row['id']}: {refusal}", file=sys.stderr)
        return "refused"
    except Exception:
        print(f"{row['id']}: {traceback.format_exc()}", file=sys.stderr)
        return "crashed"
    return "summarized"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    tables = sorted(table.name.removesuffix(".jsonl.gz") for table in data.glob("pages/*.jsonl.gz"))
    counts = Counter(outcome(data, row) for table in tables for row in rows(data, f"pages/{table}"))
    kinds = ["summarized", "refused", "crashed"]
    print_table(["pages", *kinds], [[counts.total(), *(counts[kind] for kind in kinds)]])
    sys.exit(bool(counts["crashed"]))


if __name__ == "__main__":
    main()
