"""`reread chat`"""

from __future__ import annotations

import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command, reported
from reread.cli.console import say
from reread.cli.output import SHORTFALL, Output

_HELP = [
    "Give a post's address or file, ask a question, or say what to change:",
    "shorter · in 60 words · in Korean · as prose · focusing on the costs · add URL · compare them",
    "/posts lists the posts. Ctrl-C stops a reply, and /quit or Ctrl-D leaves.",
    "To have a summary as a note, run `reread library export FOLDER` afterwards.",
]
_WANTS_HELP = re.compile(r"(?i)help|\?|/[a-z]+|/(?:save|export) .*")  # also a command that there is not
_QUIT = ("/quit", "/exit", "quit", "exit", "bye", "종료")


@click.command("chat", cls=Command)
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("-c", "--continue", "resumes", is_flag=True, help="Go on with the last conversation.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress or usage.")
@flags.saving
@flags.writing
@flags.web
@flags.library
@flags.source
@flags.model
def command(sources: tuple[str, ...], resumes: bool, quiet: bool, **settings: Any) -> None:
    """Talk about posts: reshape, ask, add, compare.

    It opens with a summary of the SOURCE, or a digest of several. From a pipe, each line is a message, and
    the exit status is that of the worst reply.
    """
    if "-" in sources:
        raise click.UsageError("Standard input is for your messages. Save the post to a file.")
    conversation = reread.Conversation.latest(**settings) if resumes else reread.Conversation(**settings)
    output, is_typed = Output(None, "md", quiet, ["md"]), sys.stdin.isatty()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Ctrl-C ends a reply, not the program
    if resumes and is_typed:
        _recall(conversation, output)
    statuses = [_send(conversation, output, "", sources)] if sources else []
    if is_typed and not quiet:
        _help()
    for line in _typed(conversation) if is_typed else _piped():
        if line.lower() in _QUIT:
            break
        if line.lower() == "/posts":
            _list(conversation)
        elif _WANTS_HELP.fullmatch(line):
            _help()
        elif line:
            file = _dropped_file(line)
            statuses.append(_send(conversation, output, "" if file else line, [file] if file else []))
    if not is_typed:
        raise SystemExit(next((status for status in (1, 2, SHORTFALL) if status in statuses), 0))


def _send(conversation: reread.Conversation, output: Output, text: str, sources: Sequence[str]) -> int:
    """Show the reply or the error, and give the status that a command would exit with."""
    try:
        with output.watching() as on_event:
            result = conversation.send(text, sources, on_event=on_event)
        output.deliver(result)
    except reread.RereadError as error:
        return reported(error)
    except KeyboardInterrupt:
        say("Stopped.", "yellow")
        if not sys.stdin.isatty():
            raise SystemExit(130) from None
        return 1
    finally:
        click.echo()
    return SHORTFALL if result.shortfalls else 0


def _typed(conversation: reread.Conversation) -> Iterator[str]:
    with suppress(ImportError):  # Windows has no such module, and its console edits lines itself
        import readline

        for turn in conversation.turns:
            readline.add_history(" ".join(turn.said.split()))
    while True:
        try:
            yield input("> ").strip()
        except KeyboardInterrupt:
            click.echo()
        except EOFError:
            click.echo()
            return


def _piped() -> Iterator[str]:
    """Line by line, so that another program can wait for each reply."""
    return (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer)


def _dropped_file(line: str) -> str | None:
    """A terminal quotes or escapes the name of a file that is dropped on it."""
    readings = [line]
    with suppress(ValueError):
        readings += words if len(words := shlex.split(line)) == 1 else []
    return next((name for name in readings if not name.isalnum() and os.path.isfile(name)), None)


def _recall(conversation: reread.Conversation, output: Output) -> None:
    for turn in conversation.turns[-1:]:
        say(f"> {turn.said}", "bright_black")
        output.print(turn.markdown)
    _list(conversation)


def _list(conversation: reread.Conversation) -> None:
    posts = [
        f"{n}. {post.title} ({post.url or post.file or 'text'})"
        for n, post in enumerate(conversation.posts, 1)
    ]
    for line in posts or ["No post yet."]:
        say(line)


def _help() -> None:
    for line in _HELP:
        say(line, "bright_black")
