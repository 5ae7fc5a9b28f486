"""What `solve` and `digest` share: showing the thoughts behind a result."""

from __future__ import annotations

from pathlib import Path

import click

import reread
from reread.cli.common import flags, output_flags
from reread.cli.output import show

thought_flags = flags(
    output_flags("mermaid"),
    click.option("--thoughts", is_flag=True, help="Also draw the thoughts, with their scores."),
)


def show_with_thoughts(
    result: reread.Solution | reread.Digest, thoughts: bool, format: str, output: Path | None, quiet: bool
) -> None:
    if thoughts:
        result = result.but(markdown=f"{result.markdown}\n{reread.dumps(result, 'tree')}")
    show(result, format, output, quiet)
