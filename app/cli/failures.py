"""Turning a failure or a misplaced flag into one line."""

from typing import Any

import click

import reread
from reread.cli.console import say


class _Context(click.Context):
    @property
    def command_path(self) -> str:
        return super().command_path.rstrip()  # the bare command has no name


class Command(click.Command):
    """A command whose failures end in one line and exit 1, or exit 2 if a setting was wrong."""

    context_class = _Context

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
