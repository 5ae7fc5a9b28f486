"""`--review`: the outline waits on the terminal to be accepted or edited."""

import re
import sys
from contextlib import redirect_stdout
from typing import Any

import click

from reread.cli.console import say, shown

_KEYS = ("start", "heading", "point", "words")
_HELP = (
    "# One section a line: first block | heading | main point | words. The post's blocks are listed below."
)


def review_outline(request: dict[str, Any]) -> object:
    """The answer to the summarizer's interrupt."""
    if problem := request.get("problem"):
        say(problem, "red")
    fields = [
        [section[key] for key in _KEYS if section.get(key) is not None] for section in request["sections"]
    ]
    lines = [shown(" | ".join(map(str, own))) for own in fields]
    for number, section in enumerate(request["sections"], 1):
        length = {None: "", 0: " (left out)"}.get(words := section.get("words"), f" ({words} words)")
        say(f"{number}. " + ": ".join(filter(None, [section["heading"], section["point"]])) + length)
    with redirect_stdout(sys.stderr):  # standard output is for the summary alone
        answer = click.prompt("Write this outline? (yes, edit, no)", "yes", value_proc=_answer, err=True)
    if answer == "no":
        raise click.Abort
    blocks = [shown(f"# {block} {opening}") for block, opening in request["blocks"].items()]
    edited = click.edit("\n".join([_HELP, *lines, "", *blocks, ""])) if answer == "edit" else None
    if edited is None:
        return "accept" if answer == "yes" else review_outline(request)
    rows = [re.split(r"\s*\|\s*", line.strip(), maxsplit=3) for line in edited.splitlines()]
    return [
        {"heading": ""} | {key: value for key, value in zip(_KEYS, row, strict=False) if value}
        for row in rows
        if row[0] and not row[0].startswith("#")
    ]


def _answer(typed: str) -> str:
    for answer in ("yes", "edit", "no"):
        if typed.strip() and answer.startswith(typed.strip().lower()):
            return answer
    raise click.UsageError("Type y, e or n.")
