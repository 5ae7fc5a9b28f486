"""`reread ask`"""

import os
import re
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import progress_shown
from reread.cli.output import Output


@click.command("ask", cls=Command)
@click.argument("question", nargs=-1, required=True, metavar="QUESTION")
@click.option(
    "-s",
    "--source",
    "sources",
    multiple=True,
    metavar="SOURCE",
    help="A post to ask about: a URL, a file or -. Repeat it for several.",
)
@flags.switch("--library", "library", "Search the posts that you have saved.")
@flags.switch("--web", "web", "Also search the web with Tavily, and read pages.")
@flags.number("--max-steps", "The most turns the agent may take. Default: 8.")
@flags.choice(
    "--method",
    "react act standard cot cot-sc react-cot-sc cot-sc-react",
    "standard, cot and cot-sc answer from memory; the last two back off. Default: react.",
)
@flags.number("--samples", "How many answers vote in cot-sc. Default: 5.")
@flags.choice(
    "--protocol", "auto native text", "How tools are called. Default: natively where the model can."
)
@click.option("--language", metavar="CODE", help="Answer in this language. Default: the question's.")
@flags.output()
@flags.judge
@flags.critic
@flags.source
@flags.model
def command(question: tuple[str, ...], sources: tuple[str, ...], output: Output, **settings: Any) -> None:
    """Answer a question from posts, your library or Wikipedia.

    With --source or --library and without --web, no tool leaves this machine. Exits with 3 if no answer is
    found or a sentence of it is unsupported.
    """
    if "" in sources:  # an unset shell variable must not send a private question to Wikipedia
        raise click.UsageError("--source is empty. Give a web address or a file.")
    if not sources and (post := next(filter(_is_post, question), None)):
        raise click.UsageError(f"To ask about {post}, put --source before it.")
    output.prepare(*sources)
    with progress_shown(output.quiet, steps=True) as on_event:
        answer = reread.ask(" ".join(question), sources or None, on_event=on_event, **settings)
    output.show(answer)


def _is_post(argument: str) -> bool:
    """A bare word is part of the question, even if some file has that name."""
    is_file = os.path.isfile(argument) and not argument.isalnum()
    return is_file or bool(re.fullmatch(r"\s*\S+://\S+\s*", argument))
