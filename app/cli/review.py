"""`--review`: the outline waits on the terminal to be accepted or edited."""

import re
import sys
from contextlib import redirect_stdout
from typing import Any

import click

from reread.cli.console import say, shown

_HELP = "# One section a line: first block | heading | main point. The post's blocks are listed below."


def review_outline(request: dict[str, Any]) -> object:
    """The answer to the summarizer's interrupt."""
    if problem := request.get("problem"):
        say(problem, "red")
    lines = [shown(f"{s['start']} | {s['heading']} | {s['point']}") for s in request["sections"]]
    for number, section in enumerate(request["sections"], 1):
        say(f"{number}. " + ": ".join(filter(None, [section["heading"], section["point"]])))
    with redirect_stdout(sys.stderr):  # standard output is for the summary alone
        answer = click.prompt("Write this outline? (yes, edit, no)", "yes", value_proc=_answer, err=True)
    if answer == "no":
        raise click.Abort
    blocks = [shown(f"# {block} {opening}") for block, opening in request["blocks"].items()]
    edited = click.edit("\n".join([_HELP, *lines, "", *blocks, ""])) if answer == "edit" else None
    if edited is None:
        return "accept" if answer == "yes" else review_outline(request)
    rows = [re.split(r"\s*\|\s*", line.strip(), maxsplit=2) for line in edited.splitlines()]
    return [
        dict(zip(("start", "heading", "point"), [*row, "", ""], strict=False))
        for row in rows
        if row[0] and not row[0].startswith("#")
    ]


def _answer(typed: str) -> str:
    for answer in ("yes", "edit", "no"):
        if typed.strip() and answer.startswith(typed.strip().lower()):
            return answer
    raise click.UsageError("Type y, e or n.")
