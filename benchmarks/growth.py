"""How reading's time and memory grow from n parts to ten times as many, and how soon too much is refused.

python -m benchmarks.growth [--size N] [KIND...]
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from statistics import fmean

from benchmarks.data import print_table
from reread.graphs.values import RereadError
from reread.sources import limits
from reread.sources.formats import read_bytes
from tests import documents, pdfs

SENTENCE = "Batch # of the export queued behind the report, timed out, and started from its first row."


def numbered(pattern: str, count: int) -> list[str]:
    return [pattern.replace("#", str(number)).replace("§", "#") for number in range(1, count + 1)]


def many(pattern: str, count: int) -> str:
    return "".join(numbered(pattern, count))


def page(body: str) -> str:
    lead = many(f"<p>{SENTENCE}</p>", 8)
    return f"<html><title>Exports</title><body><article>{lead}{body}</article>"


def prose(count: int) -> str:
    return page(many(f"<p>{SENTENCE}</p>", count))


def pdf(count: int) -> bytes:
    paragraphs = numbered(SENTENCE, count)
    pages = (pdfs.lines(pdfs.wrapped(paragraphs[at : at + 10], 60)) for at in range(0, count, 10))
    return pdfs.pdf(*pages)


KINDS: dict[str, Callable[[int], str | bytes]] = {
    "html": prose,
    "footnotes": lambda n: page(
        many(f'<p>{SENTENCE}<sup><a href="§fn#">#</a></sup></p>', n)
        + f'<ol class="footnotes">{many("<li id=fn#>Note # says why.</li>", n)}</ol>'
    ),
    "sidenotes": lambda n: page(many(f'<p>{SENTENCE}<span class="sidenote">Note # says why.</span></p>', n)),
    "spans": lambda n: page(f"<p>{many('<span>Batch #</span> <b>ran</b> <code>send(#)</code>. ', n)}</p>"),
    "styles": lambda n: page(
        f"<style>{many('.c#{display:none}', n)}</style>" + many(f'<p>{SENTENCE}<i class="c#">Not.</i></p>', n)
    ),
    "list": lambda n: page(f"<ul>{many(f'<li>{SENTENCE}</li>', n)}</ul>"),
    "table": lambda n: page(f"<table><tr><th>Batch<th>Rows{many('<tr><td>Batch #<td># rows', n)}</table>"),
    "markdown": lambda n: many(f"§§ Batch #\n\n{SENTENCE} It ran `send(#)` **twice**.\n\n", n),
    "mdx": lambda n: "import Note from './note'\n\n" + many(f"<Note>\n  {SENTENCE}\n</Note>\n\n", n),
    "text": lambda n: many(f"{SENTENCE}\n\n", n),
    "pdf": pdf,
    "mhtml": lambda n: documents.mhtml(("https://blog.example/exports", "html", prose(n))),
    "eml": lambda n: documents.mail("See the web version.", prose(n)).as_bytes(),
    "ipynb": lambda n: documents.notebook(*(("markdown", text) for text in numbered(SENTENCE, n))),
    "docx": lambda n: documents.docx("".join(map(documents.paragraph, numbered(SENTENCE, n)))),
    "srt": lambda n: documents.subtitles(numbered(SENTENCE, n)),
    "vtt": lambda n: documents.subtitles(numbered(SENTENCE, n), vtt=True),
}
TOO_MANY = limits.CHARACTERS.most // len(SENTENCE) + 1000


def built(kind: str, count: int) -> bytes:
    return data.encode() if isinstance(data := KINDS[kind](count), str) else data


def seconds(data: bytes) -> float:
    start = time.process_time()
    read_bytes(data, url="https://blog.example/exports")
    return time.process_time() - start


def peak(data: bytes) -> int:
    tracemalloc.start()
    seconds(data)
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def refusal(kind: str) -> float | str:
    """Seconds until a file with too much text is refused."""
    if kind in ("spans", "table"):  # they have too few words for their elements
        return ""
    data, start = built(kind, TOO_MANY), time.process_time()
    try:
        read_bytes(data)
    except RereadError:
        return time.process_time() - start
    return "read"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("kinds", nargs="*", metavar="KIND", default=list(KINDS))
    arguments, lines = parser.parse_args(), []
    for kind in arguments.kinds:
        small, large = built(kind, arguments.size), built(kind, 10 * arguments.size)
        # Ten small readings take as long as a large one, and so meet as much of the machine's noise.
        rounds = [(fmean(seconds(small) for _ in range(10)), seconds(large)) for _ in range(3)]
        quick, slow = map(min, zip(*rounds, strict=True))
        lines.append([kind, slow, slow / quick, peak(large) / peak(small), refusal(kind)])
    print_table(["Kind", "Seconds for the larger", "× time", "× memory", "Seconds to refuse"], lines)


if __name__ == "__main__":
    main()
