"""`reread cache`"""

import click

import reread
from reread.cli.command import Command
from reread.cli.console import shown


@click.command("cache", cls=Command)
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.option("--format", type=click.Choice(["md", "json"]), help="Default: md.")
def command(action: str, format: str | None) -> None:
    """Show or clear the stored model replies.

    They make a repeated run free, and let an interrupted one continue. REREAD_CACHE_DIR moves them.
    """
    facts = reread.cache(clear=action == "clear")
    if format == "json":
        click.echo(reread.dumps(facts, "json"), nl=False)
    elif action == "clear":
        click.echo(f"Cleared {facts.path}")
    else:
        size = f"{facts.bytes / 1e6:.1f} of {facts.most_bytes / 1e6:.0f} MB"
        click.echo(f"{facts.path}\nReplies: {sum(facts.replies.values()):,} ({size})")
        for model, count in facts.replies.items():
            click.echo(f"- {shown(model)}: {count:,}")
