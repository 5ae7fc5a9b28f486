"""`reread solve`"""

from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import progress_shown
from reread.cli.inputs import contents
from reread.cli.output import Output

_TASKS = ("game24", "writing", "crosswords", "outline", "problem")


@click.command("solve", cls=Command)
@click.argument("task")
@click.argument("problem", nargs=-1, metavar="PROBLEM...")
@flags.choice("--preset", "frugal paper", "paper can cost hundreds of calls. Default: frugal.")
@flags.choice("--strategy", "bfs dfs direct cot cot-sc", "How to search, or a baseline with no search.")
@flags.choice("--generate", "propose sample", "Several next steps in one call, or one a call.")
@flags.choice("--evaluate", "value vote", "Rate each candidate, or choose the best.")
@flags.choice("--select", "greedy sample", "Keep the best, or draw by score.")
@flags.number("--breadth", "Candidates kept in a level, or children kept for a state.")
@flags.number("--samples", "Calls that generate the next steps of a state.")
@flags.number("--evaluations", "Ratings of each candidate, or votes in each level.")
@flags.number("--max-depth", "The most steps to an answer.")
@flags.number("--max-expansions", "The most states to expand.")
@flags.number("--seed", "Seeds the draws and the voters' order. Default: 0.")
@flags.output("mermaid")
@flags.model
def command(task: str, problem: tuple[str, ...], output: Output, **settings: Any) -> None:
    """Search a tree of thoughts for the answer to a problem.

    \b
    TASK        PROBLEM (or - for standard input)
    game24      four numbers to make 24 from
    writing     the sentences that a passage's paragraphs must end with
    crosswords  the ten clues of a 5x5 grid, one a line or separated by |
    outline     a post to outline: a URL or a file
    problem     anything else, in words (at most six calls by default)

    Settings left out come from the task's preset. Exits with 3 if no answer is found.
    """
    if task not in _TASKS or not problem:
        raise click.UsageError(
            f"Give a task ({', '.join(_TASKS)}) and then the problem, as in `reread solve game24 4 9 10 13`."
        )
    text = " ".join(problem)
    output.prepare(text if task == "outline" else None)
    given = contents(text) if text == "-" and task != "outline" else text
    with progress_shown(output.quiet) as on_event:
        solution = reread.solve(task, given, on_event=on_event, **settings)
    output.show(solution)
