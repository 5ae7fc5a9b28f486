"""How much is read. Each limit is far above a real post, and past it a source is refused."""

from dataclasses import dataclass

from reread.graphs.values import RereadError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    @property
    def error(self) -> RereadError:
        return RereadError(
            f"The source is over the limit of {self.most:,} {self.unit}. "
            "Save the part you want as a file, and read that."
        )

    def enforce(self, amount: int) -> None:
        if amount > self.most:
            raise self.error


BYTES = Limit(25_000_000, "bytes")
CHARACTERS = Limit(3_000_000, "characters of text")
ELEMENTS = Limit(300_000, "HTML elements")
LINES = Limit(100_000, "lines")
DEPTH = Limit(250, "levels of nesting")
MARKDOWN_DEPTH = Limit(40, "levels of nesting in Markdown")
ATTRIBUTES = Limit(500, "attributes on one element")
CELLS = Limit(100_000, "table cells")
PARTS = Limit(10_000, "parts or cells in one file")
FEEDS = Limit(1_000, "feeds in one OPML list")
PAGES = Limit(1_000, "PDF pages")
PAGE_BYTES = Limit(5_000_000, "bytes on one PDF page")


def enforce_on_text(text: str) -> None:
    CHARACTERS.enforce(len(text))
    LINES.enforce(text.count("\n"))
