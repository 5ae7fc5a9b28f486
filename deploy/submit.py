"""Summarize a list of URLs on the workers, and save a note for each."""

import hashlib
import json
import re
import sys
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TextIO, TypeVar

import click
import httpx
from langgraph_sdk.client import SyncLangGraphClient
from pydantic import ValidationError

from reread.files import create_file
from reread.graphs.runtime import Options
from reread.graphs.text import printable

T = TypeVar("T")
FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)


class Cluster:
    """Workers share one queue and one database, so any that answers will do."""

    def __init__(self, servers: Sequence[str], token: str, patience: float) -> None:
        # A worker that waits for a run sends a byte every five seconds, so a longer silence means it is gone.
        self.clients = [
            SyncLangGraphClient(httpx.Client(base_url=server, headers={"X-Api-Key": token}, timeout=30))
            for server in servers
        ]
        self.patience = patience

    def submit(self, thread: str, url: str, options: dict[str, Any]) -> str:
        """The id of the thread's run, which is started unless it is under way or has succeeded."""

        # Looking first makes it safe to repeat this after a worker died before it could reply.
        def start(client: SyncLangGraphClient) -> str:
            client.threads.create(thread_id=thread, if_exists="do_nothing")
            for run in client.runs.list(thread):
                if run["status"] in ("pending", "running", "success"):
                    return run["run_id"]
            return client.runs.create(thread, "summarizer", input={"url": url}, context=options)["run_id"]

        return self._anywhere(start)

    def collect(self, thread: str, run: str) -> dict[str, Any]:
        return self._anywhere(lambda client: client.runs.join(thread, run))

    def _anywhere(self, request: Callable[[SyncLangGraphClient], T]) -> T:
        deadline = None
        while True:
            for _ in range(len(self.clients)):
                try:
                    return request(self.clients[0])
                except httpx.HTTPError as error:
                    cause = printable(str(error)).partition("\n")[0]
                    if isinstance(error, httpx.HTTPStatusError) and error.response.status_code < 500:
                        raise click.ClickException(f"The server refused the request: {cause}") from None
                    self.clients.append(self.clients.pop(0))
            deadline = deadline or time.monotonic() + self.patience
            if time.monotonic() >= deadline:
                raise click.ClickException(f"No worker answers ({cause}). Run this again once one does.")
            time.sleep(1)


def note_name(url: str) -> str:
    words = re.sub(r"[^a-z0-9]+", "-", url.lower().rpartition("://")[2])[-80:].strip("-")
    return f"{words}-{hashlib.sha256(url.encode()).hexdigest()[:8]}.md"


def parse_options(text: str) -> dict[str, Any]:
    """A server ignores an option that it does not know, so a typo has to be caught here."""
    try:
        return Options.model_validate_json(text).model_dump(exclude_unset=True)
    except ValidationError as error:
        problem = error.errors()[0]
        raise click.BadParameter(": ".join(map(str, [*problem["loc"], problem["msg"]]))) from None


@click.command()
@click.argument("urls", type=click.File(encoding="utf-8-sig"))
@click.option("-o", "--output", type=FOLDER, required=True, help="Where to save the notes.")
@click.option("--server", "servers", multiple=True, required=True, help="A worker's URL; repeat for more.")
@click.option("--token", envvar="REREAD_TOKEN", show_envvar=True, required=True, help="The workers' token.")
@click.option("--options", type=parse_options, default="{}", metavar="JSON", help='Such as {"words": 200}.')
@click.option("--patience", default=60.0, show_default=True, help="Seconds to wait while no worker answers.")
def main(urls: TextIO, output: Path, servers: list[str], token: str, options: Any, patience: float) -> None:
    """Summarize the posts listed in URLS, one a line.

    The same command again collects what is under way or done, and retries only what failed.
    """
    posts = [line for line in dict.fromkeys(map(str.strip, urls)) if line and not line.startswith("#")]
    if not posts:
        raise click.UsageError("The list has no URL.")
    output.mkdir(parents=True, exist_ok=True)
    cluster = Cluster(servers, token, patience)
    # A thread for each post: two runs on one thread would overwrite each other.
    batch = json.dumps([str(output.resolve()), options], sort_keys=True)
    threads = {url: str(uuid.uuid5(uuid.NAMESPACE_URL, batch + url)) for url in posts}
    runs = {url: cluster.submit(thread, url, options) for url, thread in threads.items()}

    saved = flawed = 0
    for url in posts:
        state = cluster.collect(threads[url], runs[url])
        if "final_doc" in state:
            note = output / note_name(url)
            text = state["final_doc"].encode()
            if not create_file(note, text) and note.read_bytes() != text:
                click.echo(f"{note} may have been edited, so it was kept. Delete it for a new one.", err=True)
            click.echo(note)
            saved += 1
            problems = state["summary"]["shortfalls"]
        else:
            problems = [state.get("__error__", {}).get("message", "The run was interrupted.")]
        flawed += bool(problems)
        for problem in problems:
            click.echo(printable(f"{url}: {problem}"), err=True)
    click.echo(f"{saved} of {len(posts)} posts summarized.", err=True)
    sys.exit(1 if not saved else 3 if flawed else 0)


if __name__ == "__main__":
    main()
