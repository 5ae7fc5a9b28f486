"""What every command shares: help in sections, and one line for a failure or a misplaced flag."""

from typing import Any

import click

import reread
from reread.cli.console import say

_LATER = {
    "Saving": "force template title url save save_images",
    "Writing and checking": "depth max_revision citations judge critic parallel on_search review_plan",
    "Fetching": "via loader",
    "The model's calls": "base_url thinking context_tokens concurrency rpm max_calls max_tokens cache",
}
"""Flags that few people need, by the heading under which the help puts them after the others."""


class _Context(click.Context):
    @property
    def command_path(self) -> str:
        return super().command_path.rstrip()  # the bare command has no name


class Command(click.Command):
    """A command whose failures end in one line and exit 1, or exit 2 if a setting was wrong."""

    context_class = _Context

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        headings = {name: heading for heading, names in _LATER.items() for name in names.split()}
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in ["Options", *_LATER]}
        for parameter in self.get_params(context):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(context)):
                sections[headings.get(parameter.name, "Options")].append(row)
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(context, args)
        except click.NoSuchOption as error:
            if not (others := _commands_with(error.option_name, context.find_root())):
                raise
            raise click.UsageError(f"{error.option_name} goes with {' or '.join(others)}.", context) from None

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except reread.RereadError as error:
            raise SystemExit(reported(error)) from None


def reported(error: Exception) -> int:
    """Show the failure, and give its exit status."""
    say(f"Error: {error}", "red")
    return 2 if isinstance(error, reread.SettingError) else 1


def _commands_with(flag: str, root: click.Context) -> list[str]:
    if not isinstance(group := root.command, click.Group):
        return []
    commands = filter(None, (group.get_command(root, name) for name in group.list_commands(root)))
    return [
        f"`reread {each.name}`"
        for each in commands
        if any(flag in p.opts and not getattr(p, "hidden", False) for p in each.params)
    ]
