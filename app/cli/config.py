"""`reread config`"""

import sys

import click

import reread
from reread.cli.command import Command
from reread.cli.console import say, shown


@click.group("config")
def command() -> None:
    """Keep keys and settings for every folder.

    Flags, variables and ./.env win over them. A NAME is a setting, such as model, words or google_api_key.
    """


@command.command("set", cls=Command, context_settings={"ignore_unknown_options": True})
@click.argument("name")
@click.argument("words", nargs=-1, metavar="[VALUE]")
def set_(name: str, words: tuple[str, ...]) -> None:
    """Store a setting. An empty VALUE, '', removes it.

    Leave out the VALUE of a key: it is asked for without being shown, or read from a pipe.
    """
    config, (name, equals, attached) = reread.Config(), name.partition("=")
    name, values = config.setting(name), [attached, *words] if equals else words
    if len(values) > 1:
        raise click.UsageError("Give one VALUE. Put quotes around one that has spaces.")
    is_key = name.endswith("_api_key")
    value: str | bytes
    if values:
        value = values[0]
    elif sys.stdin.isatty():
        value = click.prompt(name, hide_input=is_key, err=True)
    elif not (value := sys.stdin.buffer.read()).strip():
        raise click.UsageError(f"No value came on standard input. To remove {name}, give '' as its value.")
    config.set(name, value)
    say(f"{'Saved' if value.strip() else 'Removed'} {name} in {config.path}")
    if is_key and values and value:
        say(
            "Warning: your shell's history now holds the key. Leave the value out to be asked for it.",
            "yellow",
        )


@command.command("get", cls=Command)
@click.argument("name", required=False)
def get(name: str | None) -> None:
    """Print a stored setting, or all. A key is never printed."""
    config = reread.Config()
    values = config.get()
    if name is None:
        if not values:
            say("Nothing is stored. `reread doctor` shows what is in effect.")
        for setting, value in values.items():
            click.echo(f"{setting} = {shown(value)}")
    elif (setting := config.setting(name)) in values:
        click.echo(shown(values[setting]))
    else:
        raise reread.RereadError(
            f"{setting} is not set in {config.path}. `reread doctor` shows what is in effect."
        )


@command.command("path", cls=Command)
def path() -> None:
    """Print where the file is."""
    click.echo(reread.Config().path)
