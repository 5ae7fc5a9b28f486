"""What the commands share: their flags, and turning a failure into one line.

A flag has no default here. Left out, it is None, and the environment or `Options` decides.
"""

from collections.abc import Callable
from typing import Any

import click

import reread
from reread.cli.console import say
from reread.cli.output import destination

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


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
            say(f"Error: {error}", "red")
            raise SystemExit(2 if isinstance(error, reread.SettingError) else 1) from None


def _commands_with(flag: str, root: click.Context) -> list[str]:
    if not isinstance(group := root.command, click.Group):
        return []
    commands = filter(None, (group.get_command(root, name) for name in group.list_commands(root)))
    return [
        f"`reread {each.name}`"
        for each in commands
        if any(flag in p.opts and not getattr(p, "hidden", False) for p in each.params)
    ]


def flags(*decorators: Decorator) -> Decorator:
    """Several options as one decorator."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def hiding(*settings: str) -> Callable[[click.Command], click.Command]:
    """For flags that do nothing in a command, and that scripts may still pass."""

    def decorate(command: click.Command) -> click.Command:
        for parameter in command.params:
            if isinstance(parameter, click.Option) and parameter.name in settings:
                parameter.hidden = True
        return command

    return decorate


def switch(flag: str, setting: str, help: str, value: bool = True) -> Decorator:
    """A flag that sets `setting` to `value`, and otherwise leaves it unset."""
    return click.option(
        flag, setting, is_flag=True, callback=lambda _, __, on: value if on else None, help=help
    )


def number(flag: str, help: str) -> Decorator:
    """`Options` checks its range."""
    return click.option(flag, type=int, metavar="N", help=help)


def output_flags(*formats: str) -> Decorator:
    """`output`, `format` and `quiet`, for `show`."""
    return flags(
        click.option("-o", "--output", type=destination, metavar="PATH", help="Save the result here."),
        click.option("--format", type=click.Choice(["md", *formats, "json"]), help="Default: by -o, or md."),
        click.option("-q", "--quiet", is_flag=True, help="Show no progress or usage."),
    )


LIMITS = ("concurrency", "rpm", "max_calls", "max_tokens")

model_flags = flags(
    click.option(
        "-m",
        "--model",
        metavar="NAME",
        help="offline, gemini-NAME or PROVIDER:NAME; a,b tries them in order as quotas run out.",
    ),
    click.option("--base-url", metavar="URL", help="The address of the model's server."),
    number("--context-tokens", "The size of the model's context."),
    number("--concurrency", "Model calls in flight at once."),
    click.option("--rpm", type=float, metavar="N", help="Model calls a minute."),
    number("--max-calls", "Stop after N model calls, with the best result so far."),
    number("--max-tokens", "Stop after N tokens, with the best result so far."),
    switch("--no-cache", "cache", "Neither reuse nor store the model's replies.", value=False),
)

source_flags = flags(
    click.option(
        "--via", type=click.Choice(["direct", "tavily"]), help="tavily has Tavily extract the page."
    ),
    click.option("--loader", metavar="NAME", help="Read with this langchain-community loader."),
)

judge_flag = click.option(
    "--judge", type=click.Choice(["rules", "nli"]), help="nli adds an entailment model."
)

writing_flags = flags(
    number("--words", "The most words. Default: about a sixth of the post."),
    click.option("--language", metavar="CODE", help="Write in this language, such as ko."),
    click.option(
        "--depth",
        type=click.Choice(["quick", "standard", "deep"]),
        help="quick: one call and the rules. deep: search over outlines first.",
    ),
    number("--max-revision", "The most revisions of a draft. Default: 1."),
    switch("--no-citations", "citations", "Leave out the links to passages.", value=False),
    judge_flag,
)

listing_flags = flags(
    click.option("--from", "listing", metavar="LIST", help="A file of sources, one a line, or a feed."),
    number("--limit", "Take only the first N of the list or feed."),
)
