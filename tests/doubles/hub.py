"""Hugging Face's file protocol, serving folders as models."""

import hashlib

from tests.doubles.server import Server


class Hub(Server):
    """Serves `{name: folder}`. As publishers do, it keeps a folder's `model.onnx` under `onnx/`."""

    def __init__(self, models):
        super().__init__()
        self.models = models

    @property
    def downloads(self):
        return [request.path for request in self.requests if request.command == "GET"]

    def answer(self, request):
        name, _, wanted = request.path[1:].partition("/resolve/main/")
        if name not in self.models:
            return request.send("", 404, {"X-Error-Code": "RepoNotFound"})
        file = self.models[name] / wanted.removeprefix("onnx/")
        if wanted == "model.onnx" or not file.is_file():
            return request.send("", 404, {"X-Error-Code": "EntryNotFound"})
        body = file.read_bytes()
        headers = {"X-Repo-Commit": "0" * 40, "ETag": f'"{hashlib.sha1(body).hexdigest()}"'}
        return request.send(body, headers=headers)
