"""A summary on the terminal while it is written. The finished one then takes its place."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, Group
from rich.live import Live
from rich.segment import Segment
from rich.spinner import Spinner
from rich.text import Text

import reread
from reread.cli.console import shown
from reread.cli.terminal import open_terminal

if TYPE_CHECKING:
    from reread.graphs.values import Claim, Element, Listener, Section

_SIGNS = {"waiting": ("…", "dim"), "supported": ("✓", "green"), "doubtful": ("?", "yellow")}


class Growing:
    """The sections so far, or their end if they are taller than the screen, above what is being done."""

    def __init__(self) -> None:
        self.sections: dict[tuple[int, int], Section] = {}
        self.spinner = Spinner("dots", "Starting")

    def update(self, event: reread.Event) -> None:
        if event.kind == "section":
            # A new dict, since another thread draws.
            self.sections = {**self.sections, (event.number, event.piece): event.section}
        elif event.kind == "stage":
            self.spinner.update(text=Text(shown(event.message), no_wrap=True, overflow="ellipsis"))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment | Spinner]:
        texts = [line for _, section in sorted(self.sections.items()) for line in _lines(section)]
        for line in console.render_lines(Group(*texts), options.reset_height(), pad=False)[
            2 - console.height :
        ]:
            yield from (*line, Segment.line())
        yield self.spinner


@contextmanager
def summary_shown() -> Iterator[Listener]:
    growing = Growing()
    with Live(growing, console=open_terminal(), transient=True, refresh_per_second=20):
        yield growing.update


def _lines(section: Section) -> Iterator[Text]:
    if section.heading:
        yield Text(shown(section.heading), "bold underline")
    for element in (element for element in section.layout if element.kind != "material"):
        yield from _element(element, [_sentence(claim) for claim in section.claims_in(element)])
    if section.claims:
        yield Text()


def _element(element: Element, sentences: list[Text]) -> list[Text]:
    if element.kind == "table":
        return [Text(shown(" │ ".join(element.header)), "bold"), *sentences]
    marker = f"{element.number}. " if element.number else "• " * (element.kind == "item")
    return [Text("  " * element.depth + marker) + Text(" ").join(sentences)]


def _sentence(claim: Claim) -> Text:
    """Only the rules have passed a sentence that is waiting."""
    is_settled = claim.quoted or claim.checked_by != ["rules"]
    text = Text(shown(" │ ".join(claim.cells) or claim.text))
    text.highlight_words(claim.bold, "bold")
    return Text.assemble(text, " ", _SIGNS[claim.verdict if is_settled else "waiting"])
