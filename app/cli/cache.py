"""`reread cache`"""

import json

import click

from reread.cli.common import Command


@click.command("cache", cls=Command)
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
@click.option("--format", type=click.Choice(["md", "json"]), help="Default: md.")
def command(action: str, format: str | None) -> None:
    """Show or clear the stored model replies.

    They make a repeated run free, and let an interrupted one continue. REREAD_CACHE_DIR moves them.
    """
    from reread.graphs.text import printable
    from reread.models.cache import MAX_BYTES, Cache
    from reread.service.settings import load_settings

    cache = Cache(load_settings()[1].cache_dir)
    if action == "clear":
        cache.clear()
    counts = cache.counts()
    if format == "json":
        facts = {"format_version": 1, "path": str(cache.path), "bytes": cache.size, "replies": counts}
        click.echo(json.dumps(facts, indent=2))
    elif action == "clear":
        click.echo(f"Cleared {cache.path}")
    else:
        click.echo(cache.path)
        click.echo(f"Replies: {sum(counts.values()):,} ({cache.size / 1e6:.1f} of {MAX_BYTES / 1e6:.0f} MB)")
        for model, count in counts.items():
            click.echo(f"- {printable(model)}: {count:,}")
