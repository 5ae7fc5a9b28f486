"""`reread INPUT...`: the parent graph decides what to do."""

import os
from pathlib import Path
from typing import Any

import click

from reread.cli.common import Command, model_flags, output_flags, source_flags, switch, writing_flags
from reread.cli.console import progress_shown
from reread.cli.output import choose_format, refuse_overwriting, show


@click.command("auto", cls=Command, hidden=True)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@output_flags("html")
@writing_flags
@switch("--web", "web", "Let a question be searched on the web, with Tavily.")
@source_flags
@model_flags
def command(
    inputs: tuple[str, ...], output: Path | None, format: str | None, quiet: bool, **settings: Any
) -> None:
    """Summarize one source, digest several, answer a question or solve a puzzle."""
    from reread.cli.notes import note_name
    from reread.graphs.parent import parent
    from reread.graphs.parent.graph import ParentOutput
    from reread.graphs.parent.routing import Request, decide, is_source, split_sources
    from reread.graphs.runtime import typed
    from reread.service.execution import execute
    from reread.service.services import Services

    group = (root := click.get_current_context().find_root()).command
    is_late = isinstance(group, click.Group) and inputs[0] in group.list_commands(root)
    if is_late and not os.path.isfile(inputs[0]):
        raise click.UsageError(f"Flags go after the command: `reread {inputs[0]} ...`.")
    # In a question typed without quotes, "Node.js" is a word like the others.
    is_unquoted = not all(map(is_source, inputs)) and not any(" " in word for word in inputs)
    sources = [w for w in inputs if w == "-" or os.path.isfile(w) or (is_source(w) and not is_unquoted)]
    refuse_overwriting(output, *sources)
    text = " ".join(word for word in inputs if word not in sources)
    named, rest = split_sources(text)
    foreseen = decide(Request(sources=list(dict.fromkeys(sources + named)), text=rest), has_post=False)
    is_summary = foreseen.mode == "summarize"
    format = choose_format(format, output, *["html"] * is_summary, takes_folder=is_summary)
    request = {"sources": sources, "text": text}
    with progress_shown(quiet) as on_progress:
        state = typed(ParentOutput, execute(parent, request, Services(**settings).run(), on_progress))
    result = state["summary"] or state["digest"] or state["answer"] or state["solution"]
    assert result is not None
    if output and output.is_dir() and state["summary"]:
        output /= note_name(state["summary"].article, foreseen.sources[0], format)
    show(result, format, output, quiet)
