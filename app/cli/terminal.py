"""Markdown as a terminal shows it: set, wrapped, and with each citation a link to click."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from rich.console import Console, ConsoleOptions
from rich.markdown import Heading, Markdown
from rich.text import Text

_WIDEST = 100


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        yield self.text  # at the margin, where the text under it is


class Typeset(Markdown):
    elements = Markdown.elements | {"heading_open": _Heading}

    def __init__(self, markdown: str) -> None:
        super().__init__("", code_theme="ansi_dark")
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference")
        parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
        # Each footnote keeps its line.
        self.parsed = [
            *map(_as_text, parser.parse(re.sub(r"(?m)^\[\^\d+\]: .*(?=\n\[\^)", r"\g<0>  ", markdown)))
        ]


def open_terminal() -> Console:
    console = Console()
    console.width = min(console.width, _WIDEST)
    return console


def _as_text(token: Token) -> Token:
    """TeX stays as it was written, where Markdown would take its signs for emphasis and escapes."""
    if token.type.startswith("math_block"):
        return token.copy(type="fence", tag="code", info="tex", content=token.content.strip())
    if token.type.startswith("math_inline"):
        return token.copy(type="text", tag="", content=f"${token.content}$")
    return token.copy(children=token.children and [*map(_as_text, token.children)])
