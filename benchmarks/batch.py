"""Peak memory of one offline command on many pages: `python -m benchmarks.batch` (Unix)."""

import os
import tempfile
from pathlib import Path

from benchmarks.data import print_table
from benchmarks.startup import run
from tests.posts import article, page, prose


def peak_megabytes(count: int) -> float:
    """Every page has words of its own, which is the worst case for what is remembered about words."""
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{number}.html" for number in range(count)]
        for name in names:
            post = article(*(prose(5, f"{name} {paragraph}") for paragraph in range(10)))
            Path(folder, name).write_text(page(post))
        Path(folder, "list.txt").write_text("\n".join(names))
        command = ["-m", "reread", "summarize", "--from", "list.txt", "-o", "notes", "--model", "offline"]
        return run(command, folder, dict(os.environ))[2]


if __name__ == "__main__":
    peaks = {count: peak_megabytes(count) for count in (250, 1000)}
    print_table(
        ["Pages", "Peak MB", "Ratio"], [[n, round(peak), peak / peaks[250]] for n, peak in peaks.items()]
    )
