"""`reread doctor`"""

import json
from typing import Any

import click

import reread
from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import shown


@flags.hiding(*flags.LIMITS)
@click.command("doctor", cls=Command)
@click.option("--live", is_flag=True, help="Also make one real call to each configured service.")
@click.option("--download", is_flag=True, help="Fetch the local judge's models: about 2.4 GB, once.")
@click.option("--format", type=click.Choice(["md", "json"]), help="Default: md.")
@click.option("-q", "--quiet", is_flag=True, help="Show only the problems.")
@flags.critic
@flags.model
def command(live: bool, download: bool, format: str | None, quiet: bool, **settings: Any) -> None:
    """Show which models, keys, settings and extras are in effect.

    No key is printed, and without --live or --download nothing is sent anywhere. Exits with 1 if something
    is wrong.
    """
    checks = []
    for check in reread.doctor(live=live, download=download, **settings):
        checks.append(check.model_dump())
        if format != "json" and not (quiet and check.ok):
            mark = click.style("ok    ", fg="green") if check.ok else click.style("FAILED", fg="red")
            click.echo(f"{mark} {check.name:<10} {shown(check.detail)}")
    if format == "json":
        click.echo(json.dumps({"format_version": 1, "checks": checks}, indent=2))
    if not all(check["ok"] for check in checks):
        raise SystemExit(1)
