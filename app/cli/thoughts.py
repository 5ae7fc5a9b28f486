"""What `solve` and `digest` share: showing the thoughts behind a result."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reread.cli.common import flags, output_flags
from reread.cli.output import show

if TYPE_CHECKING:
    from reread.graphs.values import Digest, Solution

thought_flags = flags(
    output_flags("mermaid"),
    click.option("--thoughts", is_flag=True, help="Also draw the thoughts, with their scores."),
)


def show_with_thoughts(
    result: Solution | Digest, thoughts: bool, format: str, output: Path | None, quiet: bool
) -> None:
    from reread.render.thoughts import render_mermaid, render_tree

    if format == "mermaid":
        result = result.but(markdown=render_mermaid(result.thoughts, result.best))
    elif thoughts:
        result = result.but(markdown=f"{result.markdown}\n{render_tree(result.thoughts, result.best)}")
    show(result, format, output, quiet)
