"""A loopback HTTP server for the doubles to build on."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Request(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True  # or a stream's small pieces would wait for each other

    def handle_one_request(self):
        with contextlib.suppress(ConnectionError):  # clients under test hang up on purpose
            super().handle_one_request()

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        self.server.requests.append(self)
        self.server.answer(self)

    do_POST = do_HEAD = do_GET

    def json(self):
        return json.loads(self.body)

    def send(self, body, status=200, headers=None):
        """Reply with bytes, with a string as HTML, or with anything else as JSON."""
        kind = "text/html" if isinstance(body, str | bytes) else "application/json"
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def start_stream(self, kind):
        """In chunks, so that a client can tell a dropped connection from the end."""
        self.protocol_version = "HTTP/1.1"
        self.send_response(200)
        for name, value in {
            "Content-Type": kind,
            "Transfer-Encoding": "chunked",
            "Connection": "close",
        }.items():
            self.send_header(name, value)
        self.end_headers()

    def send_chunk(self, text):
        """An empty one ends the stream."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text.encode()), text.encode()))

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """Use as `with Server() as server:`. Subclasses override `answer`."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []

    def answer(self, request):
        raise NotImplementedError

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Site(Server):
    """Serves `{path: page}`. A page is a body, or a function that answers the request itself."""

    def __init__(self, pages):
        super().__init__()
        self.pages = pages

    def answer(self, request):
        page = self.pages.get(request.path)
        if callable(page):
            page(request)
        elif page is None:
            request.send("Not found", 404)
        else:
            request.send(page)
