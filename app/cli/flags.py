"""The flags that commands share. None has a default: the environment or `Options` decides."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from reread.cli.output import Output, destination

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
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


def choice(flag: str, choices: str, help: str) -> Decorator:
    return click.option(flag, type=click.Choice(choices.split()), help=help)


def output(*formats: str) -> Decorator:
    """The command gets these as one `Output`. A result that has a Mermaid form has thoughts to draw."""
    offered = ["md", *formats, "json"]

    def gathered(function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def command(path: Any, format: str | None, quiet: bool, thoughts: bool = False, **rest: Any) -> Any:
            return function(output=Output(path, format, quiet, offered, thoughts), **rest)

        return command

    thoughts = click.option("--thoughts", is_flag=True, help="Also draw the thoughts, with their scores.")
    return together(
        click.option(
            "-o", "--output", "path", type=destination, metavar="PATH", help="Save the result here."
        ),
        click.option("--format", type=click.Choice(offered), help="Default: by -o, or md."),
        click.option("-q", "--quiet", is_flag=True, help="Show no progress or usage."),
        *([thoughts] if "mermaid" in formats else []),
        gathered,
    )


LIMITS = ("concurrency", "rpm", "max_calls", "max_tokens")

model = together(
    click.option(
        "-m",
        "--model",
        metavar="NAME",
        help="offline, command, gemini-NAME or PROVIDER:NAME; in a,b the second takes over from the first.",
    ),
    click.option("--base-url", metavar="URL", help="The address of the model's server."),
    click.option(
        "--thinking",
        type=click.Choice(["low", "medium", "high", "default"]),
        metavar="LEVEL",
        help="low (if not given), medium or high; default leaves it to the provider.",
    ),
    number("--context-tokens", "The size of the model's context."),
    number("--concurrency", "Model calls in flight at once."),
    click.option("--rpm", type=float, metavar="N", help="Model calls a minute."),
    number("--max-calls", "Stop after N model calls, with the best result so far."),
    number("--max-tokens", "Stop after N tokens, with the best result so far."),
    switch("--no-cache", "cache", "Neither reuse nor store the model's replies.", value=False),
)

source = together(
    choice("--via", "direct tavily", "tavily has Tavily extract the page."),
    click.option("--loader", metavar="NAME", help="Read with this langchain-community loader."),
)

judge = choice(
    "--judge", "auto rules nli", "nli adds a local entailment model; auto does if it is downloaded."
)
critic = click.option(
    "--critic", metavar="MODEL", help="Another model to judge the sentences, named as -m is."
)
citations = switch("--no-citations", "citations", "Leave out the links to passages.", value=False)

focus = click.option("--focus", metavar="TEXT", help='What to summarize, such as "the benchmarks".')
depth = choice(
    "--depth", "quick standard deep", "quick: one call, no critic. deep: search over outlines first."
)
web = switch("--web", "web", "Let a question be searched on the web, with Tavily.")
library = switch("--library", "library", "Let a question be searched in your saved posts.")

writing = together(
    choice("--style", "notes brief prose", "notes (default): sections and lists. brief: a few points."),
    focus,
    number("--words", "The most words. Default: about a sixth of the post."),
    click.option("--language", metavar="CODE", help="Write in this language, such as ko."),
    depth,
    number("--max-revision", "The most revisions of a draft. Default: 1."),
    citations,
    judge,
    critic,
)

label = together(
    click.option("--title", metavar="TEXT", help="The title of a pasted or saved post."),
    click.option("--url", metavar="URL", help="Its address, so that citations link to the page."),
)

notes = together(
    click.option("--force", is_flag=True, help="In a folder, replace a note even if it was edited."),
    click.option("--template", metavar="FILE", help="Lay the note out with this Jinja file. Needs -o."),
    label,
)


def saving(function: Callable[..., Any]) -> Callable[..., Any]:
    """Unlike a Python call, a command saves its summaries unless this flag or the setting says otherwise."""

    @wraps(function)
    def command(**settings: Any) -> Any:
        return function(defaults={"save": True}, **settings)

    return switch("--no-save", "save", "Keep nothing in the library.", value=False)(command)


listing = together(
    click.option("--from", "listing", metavar="LIST", help="A file of sources, one a line, a feed or OPML."),
    number("--limit", "Take only the first N of a list, or the newest N of all the feeds."),
    click.option("--new", is_flag=True, help="Pass over the list's posts that are in the library."),
)
