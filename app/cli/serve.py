"""`reread serve`"""

import os
import signal
import threading
from typing import Any

import click

from reread.cli import flags
from reread.cli.command import Command
from reread.cli.console import say


@click.command("serve", cls=Command)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 7323. 0 takes any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@flags.saving
@flags.depth
@flags.judge
@flags.critic
@flags.web
@flags.library
@flags.source
@flags.model
def command(port: int | None, no_browser: bool, **settings: Any) -> None:
    """Read in the browser, each sentence beside its passage.

    It serves a page to this machine alone, until Ctrl-C. The address that it prints has the token that opens
    your library and spends your model's calls. Limits such as --max-calls hold for each message.
    """
    import webbrowser

    from reread.web import PageServer

    server = PageServer(settings, port)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with server:
            click.echo(server.address)
            say("reread is at that address. Ctrl-C stops it.", "bright_black")
            if not no_browser:  # a browser that runs in the terminal does not return
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.wait()
    except KeyboardInterrupt:
        os._exit(0)  # or Python would wait for a stopped run's last fetch
