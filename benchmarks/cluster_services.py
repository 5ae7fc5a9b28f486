"""PostgreSQL, Redis and Aegra workers on loopback, as deploy/ configures them, in a folder of their own."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psycopg
import redis

DEPLOY = Path(__file__).parent.parent / "deploy"
# Workers inherit nothing else, so that no key, proxy or tracing of the caller's reaches them.
INHERITED = {name: os.environ[name] for name in ("PATH", "LANG", "LD_LIBRARY_PATH") if name in os.environ}


@dataclass
class Worker:
    process: subprocess.Popen
    url: str
    log: Path

    def is_up(self) -> bool:
        return httpx.get(f"{self.url}/live", trust_env=False).is_success


class Services:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder, self.token = folder, secrets.token_hex(24)
        self.database = self._postgres(stack)
        self.variables = {
            **INHERITED,
            "DATABASE_URL": self.database,
            "REDIS_URL": self._redis(stack),
            "REREAD_TOKEN": self.token,
            "AEGRA_CONFIG": str(DEPLOY / "aegra.json"),
        }
        self._run([Path(sys.executable).parent / "aegra", "db", "upgrade"], env=self.variables)

    @contextmanager
    def starting(self, **variables: str) -> Iterator[Worker]:
        """A worker that may yet refuse to start. Its cache is its own, as on another machine."""
        port = free_port()
        command = [sys.executable, "-m", "uvicorn", "aegra_api.main:app", "--env-file", DEPLOY / "worker.env"]
        variables = {**self.variables, "REREAD_CACHE_DIR": str(self.folder / f"cache-{port}"), **variables}
        log = self.folder / f"worker-{port}.log"
        with self._daemon(
            [*command, "--host", "127.0.0.1", "--port", str(port)], log, env=variables
        ) as process:
            yield Worker(process, f"http://127.0.0.1:{port}", log)

    @contextmanager
    def worker(self, **variables: str) -> Iterator[Worker]:
        with self.starting(**variables) as worker:
            wait_for(worker.is_up, worker.process, worker.log)
            yield worker

    def query(self, statement: str, *values: object) -> list[tuple]:
        with psycopg.connect(self.database) as connection:
            return connection.execute(statement, values).fetchall()

    def _postgres(self, stack: ExitStack) -> str:
        data, password, port = self.folder / "postgres", self.folder / "password", free_port()
        data.mkdir()
        password.write_text(self.token)
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            self.folder.chmod(0o711)
            shutil.chown(data, user)
        self._run(
            [
                program("initdb"),
                "-D",
                data,
                "-U",
                "reread",
                "-E",
                "UTF8",
                "-A",
                "password",
                "--pwfile",
                password,
            ],
            user=user,
            env=INHERITED,
        )
        password.unlink()
        command, log = (
            [program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", ""],
            self.folder / "postgres.log",
        )
        process = stack.enter_context(self._daemon(command, log, user=user, env=INHERITED))
        url = f"postgresql://reread:{self.token}@127.0.0.1:{port}/postgres"
        wait_for(lambda: psycopg.connect(url).close() is None, process, log)
        return url

    def _redis(self, stack: ExitStack) -> str:
        port, log = free_port(), self.folder / "redis.log"
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        process = stack.enter_context(self._daemon(command, log))
        url = f"redis://127.0.0.1:{port}/0"
        wait_for(redis.from_url(url).ping, process, log)
        return url

    def _run(self, command: list, **how) -> None:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **how)
        if done.returncode:
            sys.exit(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}")

    @contextmanager
    def _daemon(self, command: list, log: Path, **how) -> Iterator[subprocess.Popen]:
        with log.open("w") as output:
            process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output, **how)
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def program(name: str) -> str:
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    return str(found or sys.exit(f"{name} is not on the PATH. Install PostgreSQL and Redis first."))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(
    is_ready: Callable[[], object], process: subprocess.Popen, log: Path, seconds: float = 180
) -> None:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        try:
            if is_ready():
                return
        except (httpx.TransportError, psycopg.OperationalError, redis.ConnectionError):
            pass
        time.sleep(0.2)
    sys.exit(f"Gave up waiting. The end of {log.name}:\n{log.read_text()[-3000:]}")
