"""`reread solve`"""

from pathlib import Path
from typing import Any

import click

import reread
from reread.cli.common import Command, Decorator, model_flags, number
from reread.cli.console import progress_shown
from reread.cli.inputs import contents
from reread.cli.output import choose_format, refuse_overwriting
from reread.cli.thoughts import show_with_thoughts, thought_flags

_TASKS = ("game24", "writing", "crosswords", "outline", "problem")


def _choice(flag: str, choices: str, help: str) -> Decorator:
    return click.option(flag, type=click.Choice(choices.split()), help=help)


@click.command("solve", cls=Command)
@click.argument("task")
@click.argument("problem", nargs=-1, metavar="PROBLEM...")
@_choice("--preset", "frugal paper", "paper can cost hundreds of calls. Default: frugal.")
@_choice("--strategy", "bfs dfs direct cot cot-sc", "How to search, or a baseline with no search.")
@_choice("--generate", "propose sample", "Several next steps in one call, or one a call.")
@_choice("--evaluate", "value vote", "Rate each candidate, or choose the best.")
@_choice("--select", "greedy sample", "Keep the best, or draw by score.")
@number("--breadth", "Candidates kept in a level, or children kept for a state.")
@number("--samples", "Calls that generate the next steps of a state.")
@number("--evaluations", "Ratings of each candidate, or votes in each level.")
@number("--max-depth", "The most steps to an answer.")
@number("--max-expansions", "The most states to expand.")
@number("--seed", "Seeds the draws and the voters' order. Default: 0.")
@thought_flags
@model_flags
def command(
    task: str,
    problem: tuple[str, ...],
    thoughts: bool,
    output: Path | None,
    format: str | None,
    quiet: bool,
    **settings: Any,
) -> None:
    """Search a tree of thoughts for the answer to a problem.

    \b
    TASK        PROBLEM (or - for standard input)
    game24      four numbers to make 24 from
    writing     the sentences that a passage's paragraphs must end with
    crosswords  the ten clues of a 5x5 grid, one a line or separated by |
    outline     a post to outline: a URL or a file
    problem     anything else, in words

    Settings left out come from the task's preset. Exits with 3 if no answer is found.
    """
    if task not in _TASKS or not problem:
        raise click.UsageError(
            f"Give a task ({', '.join(_TASKS)}) and then the problem, as in `reread solve game24 4 9 10 13`."
        )
    format = choose_format(format, output, "mermaid")
    text = " ".join(problem)
    if task == "outline":
        refuse_overwriting(output, text)
    given = contents(text) if text == "-" and task != "outline" else text
    with progress_shown(quiet) as on_event:
        solution = reread.solve(task, given, on_event=on_event, **settings)
    show_with_thoughts(solution, thoughts, format, output, quiet)
