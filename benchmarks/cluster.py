"""Several workers: nothing lost when one is killed, throughput, and what a request may not do.

Run it in the deployment's environment (docs/deployment.md). The model is a slow double, so the figures
describe the queue and the workers, not any model.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
from markdown_it import MarkdownIt

from benchmarks.cluster_services import DEPLOY, INHERITED, Services, Worker, wait_for
from benchmarks.data import print_table
from tests.doubles.gemini import Gemini
from tests.doubles.server import Site
from tests.doubles.writer import Faithful

POST = DEPLOY.parent / "examples" / "retries.md"


def posts(count: int) -> dict[str, str]:
    body = MarkdownIt("js-default").render(POST.read_text(encoding="utf-8").split("---\n", 2)[2])
    page = "<title>Post {0} on retries</title><body><article><h1>Post {0} on retries</h1>{1}</article>"
    return {f"/post-{number}": page.format(number, body) for number in range(count)}


def guards(services: Services, site: Site) -> dict[str, bool]:
    """What a worker refuses as it is shipped, without the allowance that the posts on loopback need."""
    with services.starting(REREAD_TOKEN="") as worker:
        stays_down = worker.process.wait(120) != 0 and "Authentication did not load" in worker.log.read_text()
    private = services.folder / "private.md"
    private.write_text(POST.read_text(encoding="utf-8"), encoding="utf-8")
    with services.worker() as worker:

        def ask(url: str, token: str | None = services.token) -> httpx.Response:
            request = {"assistant_id": "summarizer", "input": {"url": url}}
            headers = {"X-Api-Key": token} if token else {}
            return httpx.post(
                f"{worker.url}/runs/wait", json=request, headers=headers, timeout=60, trust_env=False
            )

        def is_refused(url: str) -> bool:
            return "REREAD_ALLOW_LOCAL" in ask(url).json().get("__error__", {}).get("message", "")

        return {
            "A worker without a token does not start": stays_down,
            "No token gives 401": ask("examples/retries.md", None).status_code == 401,
            "A wrong token gives 401": ask("examples/retries.md", "wrong").status_code == 401,
            "The right token gives a summary": "final_doc" in ask("examples/retries.md").json(),
            "A local file is refused": is_refused(str(private)) and is_refused(private.as_uri()),
            "A private address is refused": is_refused(f"{site.url}/post-0") and not site.requests,
        }


def batch(
    services: Services, site: Site, model: Gemini, workers: list[Worker], kill: bool
) -> dict[str, float]:
    """Every post through deploy/submit.py. With `kill`, the worker it talks to dies a third of the way in."""
    folder = Path(tempfile.mkdtemp(dir=services.folder))
    (folder / "urls.txt").write_text("\n".join(site.url + path for path in site.pages))
    [(since,)], fetches, calls = services.query("SELECT now()"), len(site.requests), model.calls

    def runs(condition: str) -> int:
        return services.query(f"SELECT count(*) FROM runs WHERE created_at > %s AND {condition}", since)[0][0]

    servers = [f"--server={worker.url}" for worker in workers]
    command = [sys.executable, DEPLOY / "submit.py", "urls.txt", "--output=notes", *servers]
    started, log = time.monotonic(), folder / "submit.log"
    variables = {**INHERITED, "REREAD_TOKEN": services.token}
    with log.open("w") as output:
        submit = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=output)
    try:
        if kill:
            wait_for(lambda: runs("status = 'success'") * 3 >= len(site.pages), submit, log, 1800)
            time.sleep(1.5 * model.delay)  # into the middle of the next runs
            workers[0].process.kill()
        if submit.wait(1800):
            sys.exit(f"The batch failed:\n{log.read_text()[-3000:]}")
    finally:
        submit.kill()
    seconds = time.monotonic() - started
    titles = [note.read_text(encoding="utf-8").partition("\n")[0] for note in (folder / "notes").iterdir()]
    expected = {f"# Post {number} on retries" for number in range(len(site.pages))}
    return {
        "Results": len(titles),
        "Lost": len(expected - set(titles)),
        "Doubled": runs("status = 'success'") - len(set(titles)),
        "Taken over": runs("execution_params ? '_retry_count'"),
        "Fetches": len(site.requests) - fetches,
        "Model calls": model.calls - calls,
        "Seconds": round(seconds),
        "Posts a minute": round(60 * len(titles) / seconds),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100)
    parser.add_argument("--latency", type=float, default=8.0, help="seconds that a model call takes")
    arguments = parser.parse_args()

    with ExitStack() as stack:
        services = Services(Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)
        site = stack.enter_context(Site(posts(arguments.posts)))
        model = stack.enter_context(Gemini(Faithful(), delay=arguments.latency))
        services.variables |= {"GOOGLE_GEMINI_BASE_URL": model.url, "REREAD_TAVILY_BASE_URL": site.url}
        checks = guards(services, site)

        services.variables |= {**model.variables, "REREAD_ALLOW_LOCAL": "1", "REREAD_CACHE": "0"}
        workers = [stack.enter_context(services.worker())]
        trials = {"One worker": batch(services, site, model, workers, kill=False)}
        workers.append(stack.enter_context(services.worker()))
        trials["Two workers"] = batch(services, site, model, workers, kill=False)
        trials["Two, one killed"] = killed = batch(services, site, model, workers, kill=True)

    checks["The kill caught runs under way"] = killed["Taken over"] > 0
    checks["No result is lost or doubled"] = not any(one["Lost"] or one["Doubled"] for one in trials.values())
    print(f"{arguments.posts} posts; the model is a double that takes {arguments.latency:g} s a call.\n")
    print_table(["", *killed], [[name, *figures.values()] for name, figures in trials.items()])
    print()
    print_table(["Check", "Holds"], [[name, "yes" if holds else "NO"] for name, holds in checks.items()])
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
