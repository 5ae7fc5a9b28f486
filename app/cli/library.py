"""`reread library`"""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import say, shown
from reread.cli.output import Output

_as_lines = flags.choice("--format", "md json", "json gives a line for each post.")


class _Search(Command):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """A word such as -Xmx is searched for, unless it is one of this command's flags."""
        own = {"--", *(flag for parameter in self.get_params(context) for flag in parameter.opts)}
        args = [f" {word}" if word[:1] == "-" and word.split("=")[0] not in own else word for word in args]
        return super().parse_args(context, args)


@click.group("library")
def command() -> None:
    """Find, show and remove what you have summarized.

    A POST is its number in `reread library list`, its address or its file. The library is one file,
    in your data folder or in REREAD_DATA_DIR.
    """


@command.command("list", cls=Command)
@flags.number("--limit", "Only the newest N.")
@_as_lines
def list_(limit: int | None, format: str | None) -> None:
    """List the saved posts, the newest last."""
    library = reread.Library()
    posts = library.posts(limit)[::-1]
    if format == "json":
        _echo_lines(posts)
    elif not posts:
        say(f"The library is empty. `reread URL` saves a post and its summary in {library.path}.")
    else:
        width = len(str(posts[-1].number))
        for post in posts:
            place = post.site or Path(post.file).name
            line = f"{post.number:>{width}}  {_dim(str(post.saved))}  {_line(post.title)}"
            click.echo(f"{line}  {_dim(_line(place))}" if place else line)


@command.command("search", cls=_Search)
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--limit", default=10, metavar="N", help="The most posts. Default: 10.")
@_as_lines
def search(words: tuple[str, ...], limit: int, format: str | None) -> None:
    """Find posts by their words, with the best passage of each."""
    hits = reread.Library().search(" ".join(words), limit)
    if not hits:
        say("No saved post has any of those words.")
    elif format == "json":
        _echo_lines(hits)
    else:
        _show_hits(hits)


@command.command("show", cls=Command)
@click.argument("post")
@click.option(
    "--summary", "which", default=1, metavar="N", help="Another of the post's summaries, from 2 on."
)
@click.option("--post", "is_whole", is_flag=True, help="The post itself, as it was last read.")
@flags.output("html")
def show(post: str, which: int, is_whole: bool, output: Output) -> None:
    """Show a post's summary."""
    library = reread.Library()
    saved = library.post(post)
    output.spare(str(library.path), saved.file)
    if is_whole:
        output.offered = ["md", "json"]
        output.prepare()
        output.show(library.article(saved.number))
        return
    output.prepare(takes_folder=True)
    summaries = library.summaries(saved.number)
    if not 1 <= which <= len(summaries):
        raise click.UsageError(f"Post {saved.number} has {_some(len(summaries), 'summary', 'summaries')}.")
    summary = summaries[which - 1]
    facts = [f"Post {saved.number}, saved {saved.saved}", ", ".join(summary.writers) or "offline"]
    if summaries[1:]:
        facts.append(f"summary {which} of {len(summaries)} (--summary N shows another)")
    if summary.article.texts != library.article(saved.number).texts:
        facts.append("the post has changed since")
    output.show(summary, about=" · ".join(facts), source=saved.file or None)


@command.command("export", cls=Command)
@click.argument("folder", type=click.Path())
@click.argument("posts", nargs=-1, metavar="[POST]...")
@click.option("--format", type=click.Choice(["md", "html", "json"]), default="md", help="Default: md.")
@click.option("--force", is_flag=True, help="Replace a note even if it was edited.")
@click.option("--template", metavar="FILE", help="Lay the notes out with this Jinja file.")
def export(folder: str, posts: tuple[str, ...], **saving: Any) -> None:
    """Write a note of each post into a folder. Notes that you edited are kept."""
    if not folder or (folder.isdecimal() and not os.path.isdir(folder)):
        raise click.UsageError("Name the folder first: `reread library export notes/ 3`.")
    notes = reread.Library().export(Path(folder).expanduser(), posts or None, **saving)
    for warning in (warning for note in notes for warning in note.warnings):
        say(f"Warning: {warning}", "yellow")
    kept = sum(note.kept for note in notes)
    done = f"Exported {_some(len(notes) - kept, 'note', 'notes')} to {folder}"
    if kept:
        done += f" · {kept} kept"
    say(done if notes else "The library is empty, so there is nothing to export.")


@command.command("remove", cls=Command)
@click.argument("posts", nargs=-1, required=True, metavar="POST...")
def remove(posts: tuple[str, ...]) -> None:
    """Erase posts, their summaries and the conversations that drew on them."""
    removed = reread.Library().remove(*posts)
    for post in removed.posts:
        summaries = _some(post.summaries, "summary", "summaries")
        say(f"Removed post {post.number}, “{post.title}”, with {summaries}.")
    if removed.conversations:
        conversations = _some(removed.conversations, "conversation", "conversations")
        say(f"Removed {conversations} that drew on {'one of them' if posts[1:] else 'it'}.")
    say("Notes stay where they are, and so do a model's replies until `reread cache clear`.", "bright_black")


def _show_hits(hits: Sequence[Any]) -> None:
    from rich.text import Text  # Rich is slow to load

    from reread.cli.terminal import open_terminal

    terminal, width = open_terminal(), max(len(str(hit.number)) for hit in hits)
    indent = " " * (width + 2)
    for hit in hits:
        click.echo(f"{hit.number:>{width}}  {click.style(_line(hit.title), bold=True)}")
        click.echo(indent + _dim(" · ".join(filter(None, [_line(hit.url or hit.file), str(hit.saved)]))))
        excerpt = Text(" · ".join(filter(None, map(_line, hit.excerpt().passage.splitlines()))))
        excerpt.highlight_words({_line(hit.passage[start:end]) for start, end in hit.marks}, "bold yellow")
        for line in excerpt.wrap(terminal, max(20, terminal.width - len(indent))):
            line.rstrip()
            terminal.print(Text(indent) + line)
        if hit is not hits[-1]:
            click.echo()


def _echo_lines(records: Sequence[Any]) -> None:
    for record in records:
        click.echo(reread.dumps(record, "jsonl"), nl=False)


def _line(text: str) -> str:
    return " ".join(shown(text).split())


def _dim(text: str) -> str:
    return click.style(text, fg="bright_black")


def _some(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
