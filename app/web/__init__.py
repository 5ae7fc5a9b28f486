"""The page that `reread serve` offers: a thin front end on the service layer.

`guard` decides who may ask, and `routes` what can be asked. `messages` reads a form, `attempts` runs what it
asks for, `desk` holds those runs, and `updates` tells the browser how they are going.
"""

import secrets
import socket
import threading
from collections.abc import Mapping
from typing import Any, Self

import uvicorn

from reread.graphs.values import RereadError
from reread.web.desk import Desk
from reread.web.guard import Guard
from reread.web.routes import application

_USUAL_PORT = 7323


class PageServer:
    """It listens from the start, and answers inside `with`."""

    def __init__(self, settings: Mapping[str, Any], port: int | None = None) -> None:
        self._desk, self._socket = Desk(settings), _listening(_USUAL_PORT if port is None else port)
        self.origin, self.token = f"http://127.0.0.1:{self._socket.getsockname()[1]}", secrets.token_urlsafe()
        app = Guard(application(self._desk), self.token)
        # An access log would hold the token.
        config = uvicorn.Config(app, access_log=False, log_level="error", proxy_headers=False, ws="none")
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[self._socket]], daemon=True)

    @property
    def address(self) -> str:
        return f"{self.origin}/?token={self.token}"

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def wait(self) -> None:
        while self._thread.is_alive():  # on Windows, Ctrl-C does not end a wait that has no timeout
            self._thread.join(0.5)
        raise RereadError("The page's server has failed. Please report it, with what it printed.")

    def __exit__(self, *_: object) -> None:
        self._desk.stop_all()
        self._server.should_exit = True
        self._thread.join(2)


def _listening(port: int) -> socket.socket:
    try:
        listening = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise RereadError(
            f"Cannot listen on port {port}: {cause}. If `reread serve` is already running, use the address "
            "that it printed. Otherwise choose another --port."
        ) from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small events wait for each other
    return listening
