"""`reread ask`"""

import os
import re
from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.common import Command, judge_flag, model_flags, number, output_flags, source_flags, switch
from reread.cli.console import progress_shown
from reread.cli.output import choose_format, refuse_overwriting, show

_METHODS = ["react", "act", "standard", "cot", "cot-sc", "react-cot-sc", "cot-sc-react"]


@click.command("ask", cls=Command)
@click.argument("question", nargs=-1, required=True, metavar="QUESTION")
@click.option("-s", "--source", metavar="SOURCE", help="The post to ask about: a URL, a file or -.")
@switch("--web", "web", "Also search the web with Tavily, and read pages.")
@number("--max-steps", "The most turns the agent may take. Default: 8.")
@click.option(
    "--method",
    type=click.Choice(_METHODS),
    help="standard, cot and cot-sc answer from memory; the last two back off. Default: react.",
)
@number("--samples", "How many answers vote in cot-sc. Default: 5.")
@click.option(
    "--protocol",
    type=click.Choice(["auto", "native", "text"]),
    help="Call tools natively or as Action: lines. Default: natively where the model can.",
)
@click.option("--language", metavar="CODE", help="Answer in this language. Default: the question's.")
@output_flags()
@judge_flag
@source_flags
@model_flags
def command(
    question: tuple[str, ...],
    source: str | None,
    output: Path | None,
    format: str | None,
    quiet: bool,
    **settings: Any,
) -> None:
    """Answer a question from a post or from Wikipedia.

    With --source and without --web, no tool leaves this machine. Exits with 3 if no answer is found or a
    sentence of it is unsupported.
    """
    if source == "":  # an unset shell variable must not send a private question to Wikipedia
        raise click.UsageError("--source is empty. Give a web address or a file.")
    if source is None and (post := next(filter(_is_post, question), None)):
        raise click.UsageError(f"To ask about {post}, put --source before it.")
    format = choose_format(format, output)
    refuse_overwriting(output, *filter(None, [source]))
    with progress_shown(quiet, steps=True) as on_event:
        answer = reread.ask(" ".join(question), source, on_event=on_event, **settings)
    show(answer, format, output, quiet)


def _is_post(argument: str) -> bool:
    """A bare word is part of the question, even if some file has that name."""
    return bool(re.fullmatch(r"\s*\S+://\S+\s*", argument)) or (
        os.path.isfile(argument) and not argument.isalnum()
    )
