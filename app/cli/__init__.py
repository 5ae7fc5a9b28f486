"""The `reread` command. It parses, calls the public API and shows what comes back."""

import difflib
import gc
import io
import os
import signal
import sys
from importlib import import_module

import click

from reread.cli.stdout import guard_stdout

_SECTIONS = {
    "Commands": ["summarize", "serve", "chat", "ask", "check", "digest", "library"],
    "More commands": ["read", "solve", "mcp"],
    "Setting up": ["config", "doctor", "cache"],
}
_COMMANDS = [name for names in _SECTIONS.values() for name in names]
_MEANT = {name: name for name in _COMMANDS} | {
    "summary": "summarize",
    "help": "--help",
    "version": "--version",
}


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in (*_COMMANDS, "auto"):
            return None
        command: click.Command = import_module(f"reread.cli.{name}").command
        return command

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _SECTIONS.items():
            commands = filter(None, (self.get_command(context, name) for name in names))
            with formatter.section(heading):
                formatter.write_dl([(f"{each.name:9}", each.get_short_help_str(66)) for each in commands])
        click.Command.format_options(self, context, formatter)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Anything but a command goes to the parent graph, unless it looks like a mistyped one."""
        if args and args[0] not in (*_COMMANDS, "-h", "--help", "--version"):
            close = difflib.get_close_matches(args[0], _MEANT, n=1, cutoff=0.78)
            if close and args[0].isalpha() and not os.path.exists(args[0]):
                meant = _MEANT[close[0]]
                raise click.UsageError(f"No such command {args[0]!r}. Did you mean {meant!r}?", context)
            args = ["auto", *args]
        return super().parse_args(context, args)

    def resolve_command(
        self, context: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(context, args)
        return "" if name == "auto" else name, command, rest


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="`reread COMMAND --help` has each command's flags. "
    "Exit status: 0 done, 1 failed, 2 wrong usage, 3 done with a shortfall that the output names.",
)
@click.version_option(package_name="reread", prog_name="reread")
def cli() -> None:
    """Summaries in which every sentence is checked against the post and linked to its passage.

    \b
      reread URL                          a summary; a file works too
      reread URL --language ko -o notes/  in Korean, saved as a note
      reread URL "a question?"            an answer from that post
      reread URL URL ...                  a digest of several
      reread serve                        all of it in the browser
      reread config set google_api_key    let Gemini write

    With no key or --model, a summary is the post's own sentences.
    """


def main() -> None:
    guard_stdout()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # also into a pipe on Windows
    signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(20_000)  # or start-up is spent scanning what the imports made, over and over
    # trafilatura would import this, with NumPy, for every page. `detect_language` can still load it.
    sys.modules.setdefault("py3langid", None)  # type: ignore[arg-type]
    cli(prog_name="reread")


def _interrupt(*_: object) -> None:
    """Leave at once: finished calls are in the cache, and waiting for the rest would feel like a hang."""
    cursor = b"\x1b[?25h\n" if os.isatty(2) else b""  # a spinner hides it
    os.write(2, cursor + b"Stopped. With the cache on, the same command continues from here.\n")
    os._exit(130)
