"""Every format is read into an extraction, and every extraction becomes an `Article` in the same way."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from urllib.parse import unquote

from reread.graphs.text import detect_language, one_line, printable
from reread.graphs.values import Article, Block, RereadError
from reread.sources.dates import iso_date
from reread.sources.surroundings import compare


@dataclass
class Extraction:
    """Blocks that have no ids yet, and what the source says about itself."""

    blocks: list[Block]
    title: str = ""
    author: str = ""
    date: str = ""
    language: str = ""
    tags: list[str] = field(default_factory=list)
    """Each may hold several, with commas."""
    warnings: list[str] = field(default_factory=list)
    page_text: str = ""
    """All the text of the web page that shows the blocks, if there is one."""

    def finish(self, *, url: str = "", file: str = "") -> Article:
        title, blocks = self._split_title()
        if not any(block.text or block.kind == "figure" for block in blocks):
            if any("~~" in block.markdown for block in blocks):
                raise RereadError(
                    "All of the source's text is struck out, so it counts as taken back. "
                    "To read it anyway, save a copy without the strikethrough."
                )
            raise RereadError("The source has no text to read. Check that it holds the post itself.")
        prose = " ".join(block.text for block in blocks[:300] if block.is_prose or block.kind == "heading")
        declared = re.match(r"[a-z]{2}\b", self.language.lower().replace("_", "-"))
        name = PurePath(file).stem or unquote(url).rstrip("/").rpartition("/")[2]
        tags = dict.fromkeys(filter(None, (one_line(tag)[:100] for tag in ",".join(self.tags).split(","))))
        repeats, seams = compare(blocks, self.page_text) if url and self.page_text else ([], [])
        return Article(
            title=(one_line(title) or one_line(name) or "Untitled")[:300],
            url=printable(url),
            file=printable(file),
            author=one_line(self.author)[:300],
            date=iso_date(self.date),
            # Themes ship with `lang="en"` whatever is written in them, so the text has the last word.
            language=detect_language(prose[:6000] or title, declared[0] if declared else "en"),
            tags=list(tags)[:30],
            blocks=[block.but(id=f"b{number}") for number, block in enumerate(blocks, 1)],
            warnings=self.warnings,
            repeats=repeats,
            seams=seams,
        )

    def _split_title(self) -> tuple[str, list[Block]]:
        """The title, and the blocks without the one that repeats it."""
        levels = [block.level for block in self.blocks if block.kind == "heading"]
        for index, block in enumerate(self.blocks[:4]):
            if self.title:
                words, known = _words(block.text), _words(self.title)
                # Sites word the headline a little differently for search engines.
                is_headline = block.level == 1 and 2 * len(words & known) > len(words)
                is_title = block.kind in ("heading", "paragraph") and words == known
                is_title = is_title or (is_headline and levels.count(1) == 1)
            else:
                is_top = block.level == 1 or (block.level and block.level < min(levels[1:], default=0))
                is_title = bool(is_top) and not any(before.is_prose for before in self.blocks[:index])
            if is_title:
                return self.title or block.text, self.blocks[:index] + self.blocks[index + 1 :]
        return self.title, self.blocks


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
